// Assignment. A target is first parsed as an expression, and becomes a target when the `=` or `,` shows up.
#include <fmt/core.h>

#include "gen/syntax/parser.h"

namespace rvm::syntax {

Node* Parser::parse_assignment(Node* left, Allow allow) {
  const Offset begin = left->span.begin;
  if (left->is<MultipleTarget>() && (allow != Allow::Statement || !at(Kind::Assign))) {
    fail_unexpected("a multiple assignment to be a statement with a plain `=`");
  }
  Node* target = to_target(left);
  const Token operation = advance();
  // An assignment inside an expression counts as a use of its variable.
  const bool is_read = operation.kind != Kind::Assign || allow != Allow::Statement;
  if (const auto* local = node_cast<LocalVariable>(target); local && is_read) read_local(local->span, local->name);
  if (operation.kind == Kind::Assign) {
    Node* value = parse_assigned_value(allow, target->is<MultipleTarget>());
    return noted(Form::Assignment, make<Assign>(since(begin), target, value));
  }
  Node* value = parse_assigned_value(allow == Allow::Argument ? allow : Allow::Command, false);
  return noted(Form::Assignment, make<OperatorAssign>(since(begin), target, operation.text, value));
}

Node* Parser::parse_assigned_value(Allow allow, bool is_multiple) {
  const Offset begin = here();
  const bool allows_list = allow == Allow::Statement;
  if (!at_operand() && !(allows_list && at(Kind::Star))) fail_unexpected("an expression after `=`");
  Node* value = at(Kind::Star) ? parse_splat_or_argument() : parse_argument(allows_list ? Allow::Command : allow);
  if (allows_list && (value->is<Splat>() || at(Kind::Comma))) {
    Nodes values{value};
    while (accept(Kind::Comma)) values.push_back(parse_splat_or_argument());
    value = noted(Form::Values, make<Array>(since(begin), list(values)));
    if (!is_multiple) return value;
  }
  if (!at(Kind::Rescue)) return value;
  const bool is_command = value->is<Call>() && value->as<Call>().style == CallStyle::Command;
  if (is_multiple || (is_command && allows_list)) return parse_rescue_modifier(value, Allow::Statement);
  return parse_rescue_modifier(value, is_command ? allow : Allow::Argument);
}

// Before a `)` the targets are returned alone, as part of an enclosing list of them.
Node* Parser::parse_multiple_assignment(Node* first) {
  Node* targets = parse_targets(first ? to_target(first) : nullptr);
  if (statement_nesting_ > 1) skip_newlines();
  if (at(Kind::RightParen)) return targets;
  require(Kind::Assign, "an `=` after the targets of a multiple assignment");
  return parse_assignment(targets, Allow::Statement);
}

Node* Parser::parse_targets(Node* first) {
  const Offset begin = first ? first->span.begin : here();
  const auto at_list_end = [&] { return at(Kind::Assign) || at(Kind::In) || at(Kind::RightParen); };
  Nodes targets;
  bool has_splat = false;
  if (first) targets.push_back(first);
  while (targets.empty() || (accept(Kind::Comma) && !at_list_end())) {
    if (!at(Kind::Star)) {
      targets.push_back(parse_target());
      continue;
    }
    const Span star = advance().span;
    if (has_splat) error(star, "multiple splats in multiple assignment");
    has_splat = true;
    Node* rest = at_list_end() || at(Kind::Comma) ? nullptr : parse_target();
    targets.push_back(noted(Form::Prefixed, make<Splat>(since(star.begin), rest)));
  }
  for (const Node* target : targets) {
    const auto* call = node_cast<Call>(target->is<Splat>() ? target->as<Splat>().value : target);
    if (call && call->safe) error(target->span, "&. inside multiple assignment destination");
  }
  return noted(Form::Targets, make<MultipleTarget>(since(begin), list(targets)));
}

Node* Parser::parse_target() {
  const Nested nested(*this);
  if (at(Kind::Identifier) && token_.text == "it" && !is_one_of(lexer_.peek(), ".[&:")) {
    declare_local(token_.span, token_.text);
  }
  return to_target(parse_postfix(parse_primary(Allow::Argument), Allow::Argument));
}

Node* Parser::parse_splat_or_argument() {
  if (!at(Kind::Star)) return parse_argument();
  const Offset begin = advance().span.begin;
  Node* value = parse_argument();
  return noted(Form::Prefixed, make<Splat>(since(begin), value));
}

Node* Parser::to_target(Node* node) {
  const Text spelling = tree_.source.text(node->span);
  switch (node->kind) {
    case NodeKind::InstanceVariable:
    case NodeKind::ClassVariable:
    case NodeKind::GlobalVariable:
    case NodeKind::MultipleTarget: break;
    case NodeKind::LocalVariable: return declare_local(node->span, spelling);
    case NodeKind::Constant:
    case NodeKind::ScopedConstant:
      if (scopes_.inside_method() && !at(Kind::OperatorAssign)) error(node->span, "dynamic constant assignment");
      break;
    case NodeKind::Call:
      if (node->as<Call>().style == CallStyle::Variable) return declare_local(node->span, spelling);
      check_call_target(node->as<Call>());
      break;
    case NodeKind::Self: error(node->span, "Can't change the value of self"); break;
    case NodeKind::Nil:
    case NodeKind::True:
    case NodeKind::False:
    case NodeKind::SourceFile:
    case NodeKind::SourceEncoding: error(node->span, fmt::format("Can't assign to {}", spelling)); break;
    case NodeKind::BackReference:
    case NodeKind::NthReference: error(node->span, fmt::format("Can't set variable {}", spelling)); break;
    default:
      if (spelling == "__LINE__") tree_.diagnostics.fail(node->span, "Can't assign to __LINE__");
      tree_.diagnostics.fail(token_.span,
                             fmt::format("unexpected {}; target cannot be written", describe(token_.kind)));
  }
  return node;
}

void Parser::check_call_target(const Call& call) {
  if (call.style != CallStyle::Index) {
    const bool is_attribute = call.style == CallStyle::Attribute && call.receiver && !call.block;
    if (!is_attribute || !is_name_part(call.name.back())) tree_.diagnostics.fail(call.span, "unexpected write target");
    return;
  }
  if (call.block) {
    error(call.block->span,
          "unexpected block arg given in index assignment; blocks are not allowed in index assignment expressions");
  }
  const auto* last = call.arguments.empty() ? nullptr : node_cast<Hash>(call.arguments.back());
  if (last && last->keywords) {
    error(last->span,
          "unexpected keyword arg given in index assignment; keywords are not allowed in index assignment expressions");
  }
}

}  // namespace rvm::syntax
