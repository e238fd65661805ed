// Lists of statements, their modifiers, and bodies with `rescue` and `ensure`.
#include <fmt/core.h>

#include <tuple>

#include "gen/syntax/parser.h"

namespace rvm::syntax {

bool Parser::at_statements_end() const {
  switch (token_.kind) {
    case Kind::EndOfInput:
    case Kind::End:
    case Kind::Else:
    case Kind::Elsif:
    case Kind::When:
    case Kind::In:
    case Kind::Rescue:
    case Kind::Ensure:
    case Kind::RightBrace:
    case Kind::RightParen: return true;
    default: return false;
  }
}

Node* Parser::parse_statements() {
  const Nested nested(*this, {});
  ++statement_nesting_;
  const Offset begin = here();
  Nodes statements;
  skip_terminators();
  while (!at_statements_end()) outline_ ? add_statement_or_recover(statements) : add_statement(statements);
  --statement_nesting_;
  note(Form::Statements, begin);
  return sequence(statements);
}

void Parser::add_statement(Nodes& statements) {
  statements.push_back(parse_statement());
  if (!skip_terminators() && !at_statements_end()) {
    tree_.diagnostics.fail(token_.span, fmt::format("unexpected {}, expecting end-of-input", describe(token_.kind)));
  }
}

// After an error, a new statement starts at the token that caused it, or else at the next.
void Parser::add_statement_or_recover(Nodes& statements) {
  const Offset begin = here();
  const size_t scope_depth = scopes_.depth();
  const std::pair nesting(nesting_, statement_nesting_);
  try {
    return add_statement(statements);
  } catch (const Diagnostics::Abandoned&) {
    has_recovered_ = true;
  }
  while (scopes_.depth() > scope_depth) scopes_.pop();
  std::tie(nesting_, statement_nesting_) = nesting;
  if (here() == begin || (!at_operand() && !at_statements_end())) advance();
  note(Form::Broken, begin);
  skip_terminators();
}

Node* Parser::parse_statement() {
  Node* statement = nullptr;
  switch (token_.kind) {
    case Kind::Alias: statement = noted(Form::Alias, parse_alias()); break;
    case Kind::Undef: statement = noted(Form::Undef, parse_undef()); break;
    case Kind::ProgramBegin:
    case Kind::ProgramEnd: statement = noted(Form::Hook, parse_program_hook()); break;
    default: statement = parse_expression(Allow::Statement);
  }
  while (Node* modified = parse_modifier(statement)) statement = modified;
  return statement;
}

// Null if no modifier follows.
Node* Parser::parse_modifier(Node* statement) {
  const Kind kind = token_.kind;
  if (kind == Kind::Rescue) return parse_rescue_modifier(statement, Allow::Statement);
  if (kind != Kind::If && kind != Kind::Unless && kind != Kind::While && kind != Kind::Until) return nullptr;
  advance();
  Node* condition = parse_condition();
  const Span span = since(statement->span.begin);
  note(Form::Modifier, span.begin);
  if (kind == Kind::If) return make<If>(span, condition, statement);
  if (kind == Kind::Unless) return make<If>(span, condition, nullptr, statement, true);
  const bool body_first = statement->is<Begin>() && statement->as<Begin>().keyword;
  return make<While>(span, condition, statement, kind == Kind::Until, body_first);
}

Node* Parser::parse_rescue_modifier(Node* body, Allow allow) {
  const Offset begin = advance(LexState::Begin).span.begin;
  Node* fallback = allow == Allow::Statement ? parse_expression(allow) : parse_argument(allow);
  Node* clause = make<Rescue>(since(begin), List{}, nullptr, fallback);
  return noted(Form::Modifier, make<Begin>(since(body->span.begin), body, list({clause})));
}

// Statements and the clauses that may follow them, up to the `end`.
Node* Parser::parse_body() {
  const Nested nested(*this, {});
  const Offset begin = here();
  Node* body = parse_statements();
  Nodes rescues;
  while (at(Kind::Rescue)) rescues.push_back(noted(Form::Rescue, parse_rescue()));
  if (at(Kind::Else) && rescues.empty()) {
    error(token_.span, "unexpected `else` in `begin` block; else without rescue is useless");
  }
  Node* else_branch = parse_else();
  Node* ensure = accept(Kind::Ensure) ? parse_statements() : nullptr;
  if (rescues.empty() && !ensure) return body;
  return make<Begin>(since(body ? body->span.begin : begin), body, list(rescues), else_branch, ensure);
}

Node* Parser::parse_rescue() {
  const Offset begin = advance().span.begin;
  Nodes classes;
  if (!at_terminator() && !at(Kind::Then) && !at(Kind::Arrow)) {
    do {
      classes.push_back(parse_splat_or_argument());
    } while (accept(Kind::Comma));
  }
  Node* target = accept(Kind::Arrow) ? parse_target() : nullptr;
  expect_then();
  Node* body = parse_statements();
  return make<Rescue>(since(begin), list(classes), target, body);
}

Node* Parser::parse_begin() {
  const Span keyword = advance().span;
  Node* body = parse_body();
  expect_end(keyword, "an `end` to close the `begin` statement");
  auto* block = node_cast<Begin>(body);
  if (!block || block->keyword) block = make<Begin>({}, body);
  block->span = since(keyword.begin);
  block->keyword = true;
  return block;
}

// BEGIN { } and END { }
Node* Parser::parse_program_hook() {
  const Token keyword = advance();
  const bool runs_first = keyword.kind == Kind::ProgramBegin;
  if (runs_first && statement_nesting_ > 1) error(keyword.span, "BEGIN is permitted only at toplevel");
  if (!runs_first && scopes_.inside_method()) tree_.diagnostics.warn(keyword.span, "END in method; use at_exit");
  expect(Kind::LeftBrace, fmt::format("a `{{` after `{}`", keyword.text));
  if (runs_first) --statement_nesting_;
  Node* body = parse_statements();
  if (runs_first) ++statement_nesting_;
  expect(Kind::RightBrace, fmt::format("a `}}` to close the `{}` statement", keyword.text));
  if (!runs_first) return make<AtExit>(since(keyword.span.begin), body);
  if (body) begin_blocks_.push_back(body);
  return make<Parentheses>(since(keyword.span.begin));
}

}  // namespace rvm::syntax
