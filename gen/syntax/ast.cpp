// Walks that treat every kind of node alike: listing children, and the dump.
#include "gen/syntax/ast.h"

#include <fmt/core.h>

#include <type_traits>

namespace rvm::syntax {
namespace {

constexpr std::string_view kNodeNames[] = {
#define NODE(name, fields) #name,
#include "gen/syntax/nodes.def"
};

template <class Visitor>
void visit_fields(const Node& node, Visitor visit) {
  switch (node.kind) {
#define FIELD(type, name) visit(#name, typed.name);
#define NODE(name, fields)                                \
  case NodeKind::name: {                                  \
    [[maybe_unused]] const auto& typed = node.as<name>(); \
    fields break;                                         \
  }
#include "gen/syntax/nodes.def"
  }
}

// Calls `visit` with each child that is present and the name of the field that holds it.
template <class Visitor>
void visit_children(const Node& node, Visitor visit) {
  visit_fields(node, [&]<class Field>(std::string_view name, const Field& field) {
    if constexpr (std::is_same_v<Field, Child>) {
      if (field) visit(name, *field);
    } else if constexpr (std::is_same_v<Field, List>) {
      for (const Node* child : field) visit(name, *child);
    }
  });
}

// The fields shown on a node's own line. Those at their default are left out.
std::string attribute(std::string_view, Child) { return {}; }
std::string attribute(std::string_view, List) { return {}; }
std::string attribute(std::string_view, Offset) { return {}; }
std::string attribute(std::string_view, Text text) { return " " + quoted(text); }
std::string attribute(std::string_view name, bool flag) { return flag ? fmt::format(" {}", name) : ""; }
std::string attribute(std::string_view name, int number) { return fmt::format(" {}={}", name, number); }
std::string attribute(std::string_view, double number) { return fmt::format(" {}", number); }

std::string attribute(std::string_view, Escapes escapes) {
  constexpr const char* kNames[] = {"", " high_byte", " unicode"};
  return kNames[static_cast<int>(escapes)];
}

std::string attribute(std::string_view, CallStyle style) {
  constexpr const char* kNames[] = {" variable", " attribute", " parentheses", " command", " operator", " index"};
  return kNames[static_cast<int>(style)];
}

std::string attribute(std::string_view name, Names names) {
  std::string list;
  for (const Text each : names) list.append(list.empty() ? "" : ",").append(each);
  return list.empty() ? "" : fmt::format(" {}={}", name, list);
}

void dump_node(const Node& node, size_t depth, std::string& out) {
  out += kNodeNames[static_cast<int>(node.kind)];
  visit_fields(node, [&](std::string_view name, const auto& field) { out += attribute(name, field); });
  out += '\n';
  visit_children(node, [&](std::string_view name, const Node& child) {
    out.append(2 * (depth + 1), ' ').append(name).append(": ");
    dump_node(child, depth + 1, out);
  });
}

}  // namespace

void append_children(const Node& node, std::vector<const Node*>& children) {
  visit_children(node, [&](std::string_view, const Node& child) { children.push_back(&child); });
}

const Node* without_parentheses(const Node* node) {
  while (const auto* parentheses = node_cast<Parentheses>(node)) {
    if (!parentheses->body || parentheses->body->is<Sequence>()) break;
    node = parentheses->body;
  }
  return node;
}

std::string dump(const Node& root) {
  std::string out;
  dump_node(root, 0, out);
  return out;
}

std::string quoted(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    if (c == '\n') {
      out += "\\n";
    } else if (static_cast<unsigned char>(c) < ' ' || c == '\x7f') {
      out += fmt::format("\\x{:02X}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  return out + '"';
}

}  // namespace rvm::syntax
