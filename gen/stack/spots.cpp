#include "gen/stack/spots.h"

#include "gen/syntax/ast.h"
#include "gen/syntax/characters.h"

namespace rvm::stack {
namespace {

using namespace syntax;

Span span_at(size_t begin, size_t length) { return {static_cast<Offset>(begin), static_cast<Offset>(begin + length)}; }

// Takes in a `.`, `&.` or `::` that comes before the name on its line.
Span with_connector(Span name, std::string_view text) {
  const std::string_view before = text.substr(0, text.substr(0, name.begin).find_last_not_of(" \t") + 1);
  if (before.ends_with("&.") || before.ends_with("::")) return {static_cast<Offset>(before.size() - 2), name.end};
  return before.ends_with('.') ? Span{static_cast<Offset>(before.size() - 1), name.end} : name;
}

Span name_of_call(const syntax::Call& call, std::string_view text) {
  const Offset begin = call.name_offset;
  if (call.style == CallStyle::Index) {
    const bool has_literal_block = call.block && call.block->is<Block>();
    return {begin,
            has_literal_block ? static_cast<Offset>(text.rfind(']', call.block->span.begin) + 1) : call.span.end};
  }
  if (call.style == CallStyle::Operator) return span_at(begin, call.arguments.empty() ? 1 : call.name.size());
  if (!text.substr(begin).starts_with(call.name)) return {};  // `a.()`
  const Span name = span_at(begin, call.name.size());
  return call.receiver ? with_connector(name, text) : name;
}

Span span_of(List nodes) { return nodes.empty() ? Span{} : Span{nodes.front()->span.begin, nodes.back()->span.end}; }

Spot spot_of_assignment(const Node& target, const Node& value, const Source& source) {
  Spot spot = spot_of(target, source);
  const auto* call = node_cast<syntax::Call>(&target);
  const bool has_indices = call && call->style == CallStyle::Index;
  spot.arguments = {has_indices ? call->name_offset + 1 : value.span.begin, value.span.end};
  return spot;
}

Span name_of_definition(const Def& definition, std::string_view text) {
  const size_t after = definition.singleton ? definition.singleton->span.end : definition.span.begin + 3;
  const size_t begin = text.find(definition.name, after);
  return begin == std::string_view::npos ? Span{} : with_connector(span_at(begin, definition.name.size()), text);
}

}  // namespace

Spot spot_of(const Node& node, const Source& source) {
  const std::string_view text = source.text();
  switch (node.kind) {
    case NodeKind::Call: {
      const auto& call = node.as<syntax::Call>();
      return {name_of_call(call, text), span_of(call.arguments), {}};
    }
    case NodeKind::Assign: {
      const auto& assignment = node.as<Assign>();
      if (!assignment.target->is<syntax::Call>()) return {};
      Spot spot = spot_of_assignment(*assignment.target, *assignment.value, source);
      spot.name.end = static_cast<Offset>(text.find('=', spot.name.end) + 1);
      return spot;
    }
    case NodeKind::OperatorAssign: {
      const auto& assignment = node.as<OperatorAssign>();
      if (assignment.name == "||" || assignment.name == "&&") return {};
      if (!is_any<LocalVariable, syntax::Call, ScopedConstant>(*assignment.target)) return {};
      Spot spot = spot_of_assignment(*assignment.target, *assignment.value, source);
      spot.operation = span_at(text.find(assignment.name, assignment.target->span.end), assignment.name.size());
      return spot;
    }
    case NodeKind::Constant: return {node.span, {}, {}};
    case NodeKind::ScopedConstant: {
      const size_t length = node.as<ScopedConstant>().name.size();
      return {with_connector(span_at(node.span.end - length, length), text), {}, {}};
    }
    case NodeKind::Def: return {name_of_definition(node.as<Def>(), text), {}, {}};
    case NodeKind::Lambda: return {span_at(node.span.begin, 2), {}, {}};
    case NodeKind::Block: return {span_at(node.span.begin, text[node.span.begin] == '{' ? 1 : 2), {}, {}};
    default: return {};
  }
}

}  // namespace rvm::stack
