// The syntax tree: one plain struct for each row of nodes.def. Nodes and their text live in the tree's arena.
//
// No destructor runs, so a node holds only views, spans and pointers into that arena.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gen/syntax/source.h"

namespace rvm::syntax {

enum class NodeKind : uint8_t {
#define NODE(name, fields) name,
#include "gen/syntax/nodes.def"
};

struct Node {
  NodeKind kind;
  Span span;

  template <class T>
  bool is() const {
    return kind == T::kKind;
  }
  template <class T>
  T& as() {
    return static_cast<T&>(*this);
  }
  template <class T>
  const T& as() const {
    return static_cast<const T&>(*this);
  }
};

// The escapes in a literal that bear on its encoding.
enum class Escapes : uint8_t {
  Plain,
  HighByte,  // A byte above 127: binary if the source is US-ASCII.
  Unicode,   // A code point above 127: UTF-8 whatever the source is.
};

// How a call was written.
enum class CallStyle : uint8_t {
  Variable,     // foo
  Attribute,    // a.foo
  Parentheses,  // foo(1)
  Command,      // foo 1
  Operator,     // a + 1
  Index,        // a[1]
};

using Child = Node*;
using List = std::span<Node*>;
using Text = std::string_view;
using Names = std::span<std::string_view>;

// The local that holds a block's implicit `it`. No program can write this name.
inline constexpr Text kItParameter = "%it";

#define FIELD(type, name) type name{};
#define NODE(name, fields)                            \
  struct name : Node {                                \
    static constexpr NodeKind kKind = NodeKind::name; \
    fields                                            \
  };
#include "gen/syntax/nodes.def"

// The node as a T, or null if it is absent or of another kind.
template <class T>
T* node_cast(Node* node) {
  return node && node->is<T>() ? static_cast<T*>(node) : nullptr;
}
template <class T>
const T* node_cast(const Node* node) {
  return node && node->is<T>() ? static_cast<const T*>(node) : nullptr;
}

template <class... Types>
bool is_any(const Node& node) {
  return (node.is<Types>() || ...);
}
inline bool is_jump(const Node& node) { return is_any<Break, Next, Return, Redo, Retry>(node); }
inline bool is_number(const Node& node) { return is_any<Integer, Float, Rational, Imaginary>(node); }

// Appends the children that are present, in field order.
void append_children(const Node& node, std::vector<const Node*>& children);

// The expression inside any parentheses that hold exactly one.
const Node* without_parentheses(const Node* node);

// An indented outline of the tree, one node a line.
std::string dump(const Node& root);

// Text in double quotes, with control characters escaped.
std::string quoted(std::string_view text);

}  // namespace rvm::syntax
