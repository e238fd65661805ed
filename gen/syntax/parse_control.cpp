// Conditionals, loops and jumps.
#include <fmt/core.h>
#include <algorithm>

#include "gen/syntax/parser.h"

namespace rvm::syntax {
namespace {

bool is_plain_literal(const Node& node) {
  if (const auto* array = node_cast<Array>(&node)) {
    return std::ranges::all_of(array->elements, [](const Node* element) { return is_plain_literal(*element); });
  }
  return is_number(node) || is_any<Nil, True, False, String, Symbol>(node);
}

}  // namespace

// The `elsif` clauses are chained in a loop, since a generated program may have thousands.
Node* Parser::parse_if() {
  const bool is_unless = at(Kind::Unless);
  const Span opener = token_.span;
  std::vector<If*> chain;
  do {
    const Span keyword = advance().span;
    Node* condition = parse_condition();
    expect_then();
    If* clause = make<If>(keyword, condition, parse_statements());
    if (!chain.empty()) chain.back()->else_branch = clause;
    chain.push_back(clause);
  } while (!is_unless && at(Kind::Elsif));
  if (at(Kind::Else)) {
    chain.back()->else_offset = advance().span.begin;
    chain.back()->else_branch = parse_statements();
  }
  expect_end(opener, "an `end` to close the conditional clause");
  for (If* clause : chain) clause->span.end = previous_end_;
  chain[0]->unless = is_unless;
  if (is_unless) std::swap(chain[0]->then_branch, chain[0]->else_branch);
  return chain[0];
}

Node* Parser::parse_while() {
  const Token keyword = advance();
  reserved_.do_keyword = true;
  Node* condition = parse_condition();
  expect_do();
  Node* body = parse_statements();
  expect_end(keyword.span, keyword.kind == Kind::Until ? "an `end` to close the `until` statement"
                                                       : "an `end` to close the `while` statement");
  return make<While>(since(keyword.span.begin), condition, body, keyword.kind == Kind::Until);
}

Node* Parser::parse_for() {
  const Span keyword = advance().span;
  Node* target = at(Kind::Star) ? nullptr : parse_target();
  if (!target || at(Kind::Comma)) target = parse_targets(target);
  require(Kind::In, "an `in` after the index in a `for` statement");
  advance(LexState::Begin);
  reserved_.do_keyword = true;
  Node* collection = parse_expression();
  expect_do();
  Node* body = parse_statements();
  expect_end(keyword, "an `end` to close the `for` loop");
  return make<For>(since(keyword.begin), target, collection, body);
}

Node* Parser::parse_case() {
  const Span keyword = advance().span;
  reserved_.in_keyword = true;
  Node* subject = at_terminator() || at(Kind::When) ? nullptr : parse_expression();
  reserved_.in_keyword = false;
  skip_terminators();
  const bool matches_patterns = subject && at(Kind::In);
  if (!matches_patterns && !at(Kind::When) && !at(Kind::EndOfInput)) {
    tree_.diagnostics.fail(keyword, "expected a `when` or `in` clause after `case`");
  }
  Nodes clauses;
  while (at(matches_patterns ? Kind::In : Kind::When)) {
    clauses.push_back(matches_patterns ? noted(Form::In, parse_in_clause()) : noted(Form::When, parse_when()));
  }
  Node* else_branch = parse_else();
  expect_end(keyword, "an `end` to close the `case` statement");
  if (matches_patterns) return make<CaseIn>(since(keyword.begin), subject, list(clauses), else_branch);
  return make<Case>(since(keyword.begin), subject, list(clauses), else_branch);
}

Node* Parser::parse_when() {
  const Offset begin = advance().span.begin;
  Nodes tests;
  do {
    tests.push_back(parse_splat_or_argument());
  } while (accept(Kind::Comma));
  expect_then();
  Node* body = parse_statements();
  return make<When>(since(begin), list(tests), body);
}

// Null only if there is no `else`: an empty one still counts.
Node* Parser::parse_else() {
  if (!at(Kind::Else)) return nullptr;
  const Span keyword = advance().span;
  Node* body = parse_statements();
  return body ? body : make<Nil>(keyword);
}

Node* Parser::parse_jump() {
  const Token keyword = advance();
  Node* value = nullptr;
  const bool at_modifier = at(Kind::If) || at(Kind::Unless) || at(Kind::While) || at(Kind::Until);
  if (!at_modifier && (at_operand() || at_command_argument(Allow::Command))) {
    const Offset begin = here();
    const Arguments arguments = parse_arguments(Kind::EndOfInput, Allow::Command);
    if (arguments.block) error(arguments.block->span, "block argument should not be given");
    const bool is_single = arguments.values.size() == 1 && !arguments.values[0]->is<Splat>();
    value = is_single ? arguments.values[0] : make<Array>(since(begin), arguments.values);
  }
  const Span span = since(keyword.span.begin);
  if (keyword.kind == Kind::Break) return make<Break>(span, value);
  if (keyword.kind == Kind::Next) return make<Next>(span, value);
  return make<Return>(span, value);
}

Node* Parser::parse_condition() { return to_condition(parse_expression()); }

// In a condition a range is a flip-flop, a regexp matches `$_`, and an integer in a flip-flop is compared with `$.`.
Node* Parser::to_condition(Node* node, bool in_flip_flop) {
  const Nested nested(*this);
  Diagnostics& diagnostics = tree_.diagnostics;
  const bool is_one_liner = options_.file == "-e";
  const std::string_view place = in_flip_flop ? "flip-flop" : "condition";
  // Chains of `&&` and `||` lean left, and may be far longer than the limit on nesting.
  Node** leftmost = &node;
  while ((*leftmost)->is<And>() || (*leftmost)->is<Or>()) {
    Node& logical = **leftmost;
    Node*& right = logical.is<And>() ? logical.as<And>().right : logical.as<Or>().right;
    right = to_condition(right);
    leftmost = logical.is<And>() ? &logical.as<And>().left : &logical.as<Or>().left;
  }
  Node*& operand = *leftmost;
  const Span span = operand->span;
  if (auto* parentheses = node_cast<Parentheses>(operand); parentheses && parentheses->body) {
    parentheses->body = to_condition(parentheses->body, in_flip_flop);
  } else if (auto* range = node_cast<Range>(operand); range && range->left && range->right) {
    operand = make<FlipFlop>(span, to_condition(range->left, true), to_condition(range->right, true), range->exclusive);
  } else if (operand->is<Regexp>()) {
    if (!is_one_liner) diagnostics.warn(span, fmt::format("regex literal in {}", place));
    operand = make_call(span.begin, operand, "=~", {make<GlobalVariable>(span, "$_")});
  } else if (operand->is<Integer>() && in_flip_flop) {
    if (!is_one_liner) diagnostics.warn(span, "integer literal in flip-flop");
    operand = make_call(span.begin, operand, "==", {make<GlobalVariable>(span, "$.")});
  } else if (operand->is<String>() || operand->is<InterpolatedString>() || operand->is<SourceFile>()) {
    diagnostics.warn(span, fmt::format("string literal in {}", place));
  } else if (operand->is<Symbol>() || operand->is<InterpolatedSymbol>()) {
    diagnostics.warn_if_verbose(span, fmt::format("symbol literal in {}", place));
  } else if (is_number(*operand) || operand->is<SourceEncoding>()) {
    diagnostics.warn_if_verbose(span, fmt::format("literal in {}", place));
  } else if (operand->is<Assign>() && is_plain_literal(*operand->as<Assign>().value) &&
             !operand->as<Assign>().target->is<Call>() && !operand->as<Assign>().target->is<ScopedConstant>()) {
    diagnostics.warn(span, "found '= literal' in conditional, should be ==");
  }
  return node;
}

void Parser::expect_then() {
  const bool terminated = skip_terminators();
  if (!accept(Kind::Then) && !terminated) fail_unexpected("`then` or `;` or '\\n'");
}

void Parser::expect_do() {
  if (!accept(Kind::Do) && !skip_terminators()) fail_unexpected("`do` or `;` or '\\n'");
}

}  // namespace rvm::syntax
