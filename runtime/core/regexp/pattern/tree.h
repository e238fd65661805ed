// A parsed pattern, which defines what it means for both engines.
//
// Options, named classes and case folding are all spelled out as sets and alternatives, so neither engine interprets
// them. Only a back-reference still knows whether case is ignored.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "runtime/core/regexp/pattern/code_set.h"
#include "runtime/core/regexp/pattern/options.h"
#include "runtime/object/symbol.h"

namespace rvm::pattern {

constexpr int kUnbounded = INT32_MAX;

enum class Kind : uint8_t {
  Text,         // `text`, which has `least` characters.
  Set,          // One character of `set`.
  Grapheme,     // \X
  Sequence,     // All the children.
  Alternation,  // The first child that leads to a match.
  Repeat,       // The child, `least` to `most` times.
  Capture,      // The child, as `group`.
  Atomic,       // The child's first match.
  LookAhead,    // Either kind may be `negated`.
  LookBehind,   // Its child has a fixed length.
  Absent,       // (?~child)
  Reference,    // The text of the last of `groups` that fits, or the one captured at `level` of recursion.
  Call,         // The pattern of `group`.
  Condition,    // The first child if `group` has matched, or else the second.
  Keep,         // \K
  Boundary,     // Between a character of `set` and one outside it, unless `negated`.
  LineStart,
  LineEnd,
  TextStart,
  TextEnd,
  LastLineEnd,  // \Z
  SearchStart,  // \G
};

struct Node {
  Node& child() const { return *children[0]; }
  bool may_be_empty() const { return shortest == 0; }

  Kind kind;
  bool negated = false;
  bool greedy = true;
  bool ignores_case = false;
  int least = 0;
  int most = 0;
  int group = 0;
  std::optional<int> level;
  std::vector<int> groups;
  std::string text;  // For a Call, the name that it was given, if any.
  CodeSet set;
  std::vector<Node*> children;

  // `measure` fills these in. Lengths are in characters.
  int shortest = kUnbounded;
  int longest = kUnbounded;
  int unrolled_size = 0;  // In nodes, with each counted repetition written out.
  bool has_captures = false;
};

struct NamedGroup {
  std::string name;
  std::vector<int> numbers;
};

struct Warning {
  std::string message;
  bool verbose_only;
};

// Thrown for a pattern that is not valid.
struct Malformed {
  std::string message;
};

struct Tree {
  Node& add(Kind kind, std::vector<Node*> children = {});
  bool has(Kind kind) const { return (kinds >> static_cast<int>(kind) & 1) != 0; }
  const NamedGroup* find_name(std::string_view name) const;

  EncodingId encoding;
  std::vector<Node*> groups{nullptr};  // The whole pattern, and then each Capture.
  std::vector<NamedGroup> names;       // In the order of their first appearance.
  std::vector<Warning> warnings;
  std::deque<Node> nodes;
  uint32_t kinds = 0;
};

// `source` has been through `normalise_escapes`. Raises SystemStackError if the stack cannot hold its nesting.
Tree parse(std::string_view source, EncodingId encoding, int options);

}  // namespace rvm::pattern
