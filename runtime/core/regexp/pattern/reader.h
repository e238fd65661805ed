// The parts of the parser: a cursor over the source, and what reads classes, folds case and checks the finished tree.
#pragma once

#include "runtime/core/encoding/text.h"
#include "runtime/core/regexp/pattern/tree.h"
#include "runtime/interp/warnings.h"

namespace rvm::pattern {

// What the options and the enclosing groups say about the text being read.
struct Settings {
  bool ignores_case = false;
  bool extended = false;
  bool multiline = false;
  bool ascii_shorthands = true;  // \w, \d and \s
  bool ascii_brackets = false;   // [[:alpha:]] and \b
  bool looks_behind = false;
};

class Reader {
 public:
  static constexpr uint32_t kEnd = UINT32_MAX;

  Reader(std::string_view source, Tree& tree) : rest(source), tree(tree) {}

  uint32_t peek() const { return rest.empty() ? kEnd : decode_character(rest, tree.encoding).code; }
  bool peek_among(std::string_view ascii) const { return peek() < 0x80 && is_among(static_cast<char>(peek()), ascii); }
  uint32_t next();
  bool accept(std::string_view ascii);
  bool looks_at(std::string_view ascii) const { return Reader(*this).accept(ascii); }
  std::optional<int> number(int base = 10, int most_digits = kUnbounded);  // Large ones become kUnbounded.
  std::string bytes_of(uint32_t code) const { return encode_code_point(code, tree.encoding); }

  // What follows a backslash, when that stands for one character.
  uint32_t escaped_character();

  [[noreturn]] static void fail(std::string message) { throw Malformed{std::move(message)}; }
  void warn(std::string message, bool verbose_only = false);
  void descend();

  std::string_view rest;
  Tree& tree;
  Settings settings;
  int depth = 0;

 private:
  uint32_t escaped_bytes(uint32_t first);
};

Node& read_class(Reader& reader);  // After its opening bracket.
// After a backslash: a class such as \d or \p{Alpha}, or null.
Node* read_named_class(Reader& reader);

Node& set_node(Tree& tree, CodeSet set);
Node& literal_node(Reader& reader, std::u32string_view codes);
// Adds the other cases of the members. Only those in `crossing` are matched across the limit of ASCII.
Node& folded_set_node(Reader& reader, CodeSet set, const CodeSet& crossing, bool negated);

// Binds calls to their groups, fills in each node's measures, and refuses what cannot be matched.
void finish_tree(Tree& tree);

}  // namespace rvm::pattern
