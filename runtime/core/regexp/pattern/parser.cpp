// From the source of a pattern to its tree: alternatives, sequences, groups and escapes.
#include <algorithm>

#include "runtime/core/regexp/pattern/properties.h"
#include "runtime/core/regexp/pattern/quantifiers.h"
#include "runtime/core/regexp/pattern/references.h"
#include "runtime/interp/warnings.h"

namespace rvm::pattern {
namespace {

constexpr size_t kMostGroups = 32767;

constexpr std::pair<std::string_view, Kind> kEscapedNodes[] = {
    {"A", Kind::TextStart},   {"z", Kind::TextEnd}, {"Z", Kind::LastLineEnd},
    {"G", Kind::SearchStart}, {"K", Kind::Keep},    {"X", Kind::Grapheme},
};

class Parser : Reader {
 public:
  // Once any group has a name, those without do not capture.
  Parser(std::string_view source, Tree& tree, int options, bool has_names)
      : Reader(source, tree), source_(source), has_names_(has_names) {
    settings.ignores_case = (options & kIgnoreCase) != 0;
    settings.extended = (options & kExtended) != 0;
    settings.multiline = (options & kMultiline) != 0;
  }

  // False if it turns out to have captured groups that it should not.
  bool run() {
    Node& root = alternation();
    tree.groups[0] = &root;
    if (!rest.empty()) fail("unmatched close parenthesis");
    return has_names_ || tree.names.empty() || !has_plain_groups_;
  }

 private:
  std::vector<Node*> branches() {
    descend();
    std::vector<Node*> found{&sequence()};
    while (accept("|")) found.push_back(&sequence());
    --depth;
    return found;
  }

  Node& alternation() {
    std::vector<Node*> found = branches();
    return found.size() == 1 ? *found[0] : tree.add(Kind::Alternation, std::move(found));
  }

  void skip_ignored() {
    while (true) {
      if (peek() == '(' && accept("(?#")) {
        while (!accept(")")) {
          if (rest.empty()) fail("end pattern in group");
          if (next() == '\\') next();
        }
      } else if (settings.extended && peek_among(" \t\n\r\f#")) {
        const bool is_comment = next() == '#';
        while (is_comment && !rest.empty() && next() != '\n') continue;
      } else {
        return;
      }
    }
  }

  std::optional<Quantifier> quantifier() {
    skip_ignored();
    return read_quantifier(*this);
  }

  Node& sequence() {
    std::vector<Node*> items;
    std::u32string literal;
    const auto end_literal = [&] {
      if (!literal.empty()) items.push_back(&literal_node(*this, std::exchange(literal, {})));
    };
    if (quantifier()) fail("target of repeat operator is not specified");
    while (!rest.empty() && !peek_among("|)")) {
      char32_t code = 0;
      Node* node = atom(code);
      std::optional<Quantifier> wanted = quantifier();
      if (node == nullptr && !wanted) {
        literal += code;
        continue;
      }
      end_literal();
      if (node == nullptr) node = &literal_node(*this, {&code, 1});
      const int outer_depth = depth;
      for (; wanted; wanted = quantifier(), descend()) node = &repeat(*this, *node, *wanted);
      depth = outer_depth;
      items.push_back(node);
    }
    end_literal();
    return items.size() == 1 ? *items[0] : tree.add(Kind::Sequence, std::move(items));
  }

  // Null for a plain character, which is put in `code`.
  Node* atom(char32_t& code) {
    const bool is_first = rest.size() == source_.size();
    code = next();
    switch (code) {
      case '^': return &tree.add(Kind::LineStart);
      case '$': return &tree.add(Kind::LineEnd);
      case '.': return &set_node(tree, settings.multiline ? CodeSet().inverse() : CodeSet{{'\n', '\n'}}.inverse());
      case '[': return &read_class(*this);
      case '(': return &group();
      case '\\': return escape(code);
      default:
        if (code == ']' && !is_first) warn("regular expression has ']' without escape");
        return nullptr;
    }
  }

  Node* escape(char32_t& code) {
    if (Node* set = read_named_class(*this)) return set;
    for (const auto& [letter, kind] : kEscapedNodes) {
      if (accept(letter)) return &tree.add(kind);
    }
    if (peek_among("bB")) return &boundary();
    if (accept("R")) return &line_break();
    if (peek_among("kgpP")) {
      code = next();
      if (code == 'k' && peek_among("<'")) return &read_reference(*this);
      if (code == 'g' && peek_among("<'")) return &read_call(*this);
      if ((code | 0x20) == 'p') warn(fmt::format("invalid Unicode Property \\{}", static_cast<char>(code)));
      return nullptr;
    }
    if (peek_among("123456789")) {
      const std::string_view digits = rest;
      const int group = *number();
      if (group <= 9 || group < std::ssize(tree.groups)) return &numbered_reference(*this, group);
      rest = digits;
    }
    code = escaped_character();
    return nullptr;
  }

  Node& boundary() {
    Node& node = tree.add(Kind::Boundary);
    node.negated = next() == 'B';
    node.set = boundary_set(settings.ascii_brackets ? EncodingId::UsAscii : tree.encoding);
    return node;
  }

  Node& line_break() {
    CodeSet breaks{{'\n', '\r'}};
    if (is_unicode(tree.encoding)) breaks.add(CodeSet{{0x85, 0x85}, {0x2028, 0x2029}});
    Node& either = tree.add(Kind::Alternation, {&literal_node(*this, U"\r\n"), &set_node(tree, breaks)});
    return tree.add(Kind::Atomic, {&either});
  }

  void close_group() {
    if (!accept(")")) fail("end pattern with unmatched parenthesis");
  }

  Node& contents() {
    Node& node = alternation();
    close_group();
    return node;
  }

  Node& group() {
    if (!accept("?")) return has_names_ ? contents() : capture("");
    if (rest.empty()) fail("end pattern in group");
    if (accept(":")) return contents();
    if (accept(">")) return tree.add(Kind::Atomic, {&contents()});
    if (accept("~")) return tree.add(Kind::Absent, {&contents()});
    if (accept("(")) return condition();
    if (peek_among("=!")) {
      const bool negated = next() == '!';
      Node& node = tree.add(Kind::LookAhead, {&contents()});
      node.negated = negated;
      return node;
    }
    if (accept("<=")) return look_behind(false);
    if (accept("<!")) return look_behind(true);
    return peek_among("<'") ? capture(read_group_name(*this)) : with_options();
  }

  Node& capture(const std::string& name) {
    if (tree.groups.size() > kMostGroups) fail("too many capture groups are specified");
    Node& node = tree.add(Kind::Capture);
    node.group = static_cast<int>(tree.groups.size());
    tree.groups.push_back(&node);
    has_plain_groups_ |= name.empty();
    if (!name.empty()) {
      auto named = std::ranges::find(tree.names, name, &NamedGroup::name);
      if (named == tree.names.end()) named = tree.names.insert(named, {name, {}});
      named->numbers.push_back(node.group);
    }
    node.children = {&contents()};
    return node;
  }

  // Only its outermost alternatives may differ in length, so each of them becomes a look-behind of its own.
  Node& look_behind(bool negated) {
    const bool was_looking_behind = std::exchange(settings.looks_behind, true);
    Node& body = contents();
    settings.looks_behind = was_looking_behind;
    std::vector<Node*> choices = body.kind == Kind::Alternation ? body.children : std::vector{&body};
    for (Node*& choice : choices) {
      choice = &tree.add(Kind::LookBehind, {choice});
      choice->negated = negated;
    }
    return choices.size() == 1 ? *choices[0] : tree.add(negated ? Kind::Sequence : Kind::Alternation, choices);
  }

  Node& condition() {
    if (!peek_among("<'0123456789")) fail("invalid conditional pattern");
    Node& node = peek_among("<'") ? read_reference(*this) : numbered_reference(*this, *number());
    if (!accept(")")) fail(rest.empty() ? "end pattern in group" : "undefined group option");
    node.children = branches();
    close_group();
    if (node.children.size() > 2) fail("invalid conditional pattern");
    if (node.children.size() == 1) node.children.push_back(&tree.add(Kind::Sequence));
    node.kind = Kind::Condition;
    node.group = node.groups[0];
    return node;
  }

  void read_options() {
    for (bool on = true, is_first = true; is_first || !peek_among(":)"); is_first = false) {
      if (rest.empty()) fail("end pattern in group");
      if (!peek_among(on ? "imx-adu" : "imx-")) fail("undefined group option");
      const uint32_t letter = next();
      if (letter == '-') on = false;
      if (letter == 'i') settings.ignores_case = on;
      if (letter == 'm') settings.multiline = on;
      if (letter == 'x') settings.extended = on;
      if (letter == 'a' || letter == 'd' || letter == 'u') {
        settings.ascii_shorthands = letter != 'u';
        settings.ascii_brackets = letter == 'a';
      }
    }
  }

  // Options on their own reach to the end of the group around them, across any `|`.
  Node& with_options() {
    const Settings outer = settings;
    read_options();
    Node& node = next() == ':' ? contents() : alternation();
    settings = outer;
    return tree.add(Kind::Sequence, {&node});
  }

  std::string_view source_;
  bool has_names_;
  bool has_plain_groups_ = false;
};

}  // namespace

Tree parse(std::string_view source, EncodingId encoding, int options) {
  for (bool has_names = false;; has_names = true) {
    Tree tree;
    tree.encoding = encoding;
    if (!Parser(source, tree, options, has_names).run()) continue;
    finish_tree(tree);
    return tree;
  }
}

}  // namespace rvm::pattern
