// Operators, from `and` and `or` down to the unary ones.
#include <fmt/core.h>

#include <algorithm>

#include "gen/syntax/parser.h"

namespace rvm::syntax {
namespace {

Precedence precedence_of(TokenKind kind) {
  switch (kind) {
    case TokenKind::Question: return Precedence::Conditional;
    case TokenKind::Dot2:
    case TokenKind::Dot3: return Precedence::Range;
    case TokenKind::OrOr: return Precedence::Or;
    case TokenKind::AndAnd: return Precedence::And;
    case TokenKind::Compare:
    case TokenKind::Equal:
    case TokenKind::CaseEqual:
    case TokenKind::NotEqual:
    case TokenKind::Match:
    case TokenKind::NotMatch: return Precedence::Equality;
    case TokenKind::Less:
    case TokenKind::LessEqual:
    case TokenKind::Greater:
    case TokenKind::GreaterEqual: return Precedence::Comparison;
    case TokenKind::Pipe:
    case TokenKind::Caret: return Precedence::BitOr;
    case TokenKind::Ampersand: return Precedence::BitAnd;
    case TokenKind::ShiftLeft:
    case TokenKind::ShiftRight: return Precedence::Shift;
    case TokenKind::Plus:
    case TokenKind::Minus: return Precedence::Sum;
    case TokenKind::Star:
    case TokenKind::Slash:
    case TokenKind::Percent: return Precedence::Product;
    case TokenKind::Power: return Precedence::Power;
    default: return Precedence::None;
  }
}

Precedence tighter_than(Precedence precedence) { return static_cast<Precedence>(static_cast<int>(precedence) + 1); }

}  // namespace

Node* Parser::parse_expression(Allow allow) {
  Node* left = parse_negation(allow);
  while (at(Kind::And) || at(Kind::Or)) {
    const Token operation = advance();
    left = make_operation(left, operation, parse_negation(Allow::Command));
  }
  return left;
}

Node* Parser::parse_negation(Allow allow) {
  if (at(Kind::Not) && lexer_.peek() != '(') {
    const Nested nested(*this);
    const Offset begin = advance(LexState::Begin).span.begin;
    return noted(Form::Unary, make_not(begin, parse_negation(Allow::Command)));
  }
  if (allow == Allow::Statement && at(Kind::Star)) return parse_multiple_assignment(nullptr);
  Node* value = parse_argument(allow);
  return at(Kind::Arrow) || (at(Kind::In) && !reserved_.in_keyword) ? parse_match(value) : value;
}

Node* Parser::parse_argument(Allow allow) { return parse_binary(Precedence::Conditional, allow); }

Node* Parser::parse_binary(Precedence lowest, Allow allow) {
  const Nested nested(*this);
  Node* left = parse_unary(allow);
  return left == string_label_ ? left : parse_operators(left, lowest);
}

Node* Parser::parse_operators(Node* left, Precedence lowest) {
  for (Precedence level = precedence_of(token_.kind); level >= lowest; level = precedence_of(token_.kind)) {
    const Kind kind = token_.kind;
    if (level == Precedence::Conditional) {
      left = noted(Form::Conditional, parse_conditional(left));
    } else if (level == Precedence::Range) {
      left = parse_range(left);
    } else {
      warn_if_spaced_as_prefix(*left);
      const Token operation = advance();
      if (!at_operand()) fail_unexpected("an expression after the operator");
      left = make_operation(left, operation, parse_binary(level == Precedence::Power ? level : tighter_than(level)));
    }
    if ((level == Precedence::Equality || level == Precedence::Range) && precedence_of(token_.kind) == level) {
      tree_.diagnostics.fail(token_.span, fmt::format("unexpected {}; {} is a non-associative operator",
                                                      describe(token_.kind), describe(kind)));
    }
  }
  return left;
}

// `size -1` subtracts if `size` is a variable, and passes an argument if it is a method.
void Parser::warn_if_spaced_as_prefix(const Node& left) {
  const bool is_variable_or_literal = left.is<LocalVariable>() || left.is<Integer>() || left.is<Symbol>();
  if (!is_variable_or_literal || !token_.space_before || is_space(lexer_.peek())) return;
  std::string_view reading;
  if (at(Kind::Power) || at(Kind::Star) || at(Kind::Ampersand)) reading = "argument prefix";
  if (at(Kind::Plus) || at(Kind::Minus)) reading = "unary operator";
  if (at(Kind::ShiftLeft)) reading = "here document";
  if (at(Kind::Slash)) reading = "regexp literal";
  if (at(Kind::Percent)) reading = "string literal";
  if (reading.empty()) return;
  tree_.diagnostics.warn_if_verbose(
      token_.span,
      fmt::format("'{}' after local variable or literal is interpreted as binary operator even though it seems like {}",
                  token_.text, reading));
}

Node* Parser::parse_conditional(Node* condition) {
  advance();
  Node* then_branch = parse_argument();
  skip_newlines();
  if (at(Kind::Symbol) || at(Kind::SymbolBegin)) {
    lexer_.move_back_to(here() + 1);  // The colon was taken for the start of a symbol.
    if (outline_) outline_->extend_last(Kind::Colon, here() + 1);
  } else {
    require(Kind::Colon, "a `:` after the true expression of a ternary operator");
  }
  advance(LexState::Begin);
  Node* else_branch = parse_argument();
  return make<If>(since(condition->span.begin), to_condition(condition), then_branch, else_branch);
}

Node* Parser::parse_range(Node* left) {
  if (at(Kind::Dot3) && lexer_.peek() == '\n' && !lexer_.is_within_brackets()) {
    tree_.diagnostics.warn(token_.span, "... at EOL, should be parenthesized?");
  }
  const Token dots = advance();
  Node* right = !left || at_operand() ? parse_binary(tighter_than(Precedence::Range)) : nullptr;
  const Span span = since(left ? left->span.begin : dots.span.begin);
  return noted(Form::Range, make<Range>(span, left, right, dots.kind == Kind::Dot3));
}

Node* Parser::parse_unary(Allow allow) {
  const Offset begin = here();
  Node* operand = nullptr;
  switch (token_.kind) {
    case Kind::Bang:
      advance();
      operand = parse_binary(Precedence::Unary, allow == Allow::Argument ? allow : Allow::Command);
      return noted(Form::Unary, make_not(begin, operand));
    case Kind::Tilde: advance(); return parse_operand_of(begin, "~", Precedence::Unary);
    case Kind::Plus:
    case Kind::Minus:
      if (is_digit(lexer_.peek())) {
        operand = parse_signed_number(allow);
        break;
      }
      if (advance().kind == Kind::Plus) return parse_operand_of(begin, "+@", Precedence::Unary);
      return parse_operand_of(begin, "-@", Precedence::Power);
    case Kind::Dot2:
    case Kind::Dot3: return parse_range(nullptr);
    default:
      operand = parse_primary(allow);
      if (operand == string_label_) return operand;
      operand = parse_postfix(operand, allow);
  }
  if (at(Kind::Assign) || at(Kind::OperatorAssign)) return parse_assignment(operand, allow);
  return allow == Allow::Statement && at(Kind::Comma) ? parse_multiple_assignment(operand) : operand;
}

Node* Parser::parse_operand_of(Offset begin, Text name, Precedence lowest) {
  return noted(Form::Unary, make_call(begin, parse_binary(lowest), name, {}));
}

// The sign belongs to the literal, except that `-2 ** 2` is `-(2 ** 2)`.
Node* Parser::parse_signed_number(Allow allow) {
  const Token sign = advance();
  Offset gap = 0;
  while (lexer_.peek(gap) == ' ' || lexer_.peek(gap) == '\t') ++gap;
  if (sign.kind == Kind::Minus && lexer_.peek(gap) == '*' && lexer_.peek(gap + 1) == '*') {
    return parse_operand_of(sign.span.begin, "-@", Precedence::Power);
  }
  return parse_postfix(parse_number(sign.span.begin, sign.kind == Kind::Minus), allow);
}

// `defined?`, and `not` where it looks like a call.
Node* Parser::parse_keyword_operator() {
  const Token keyword = advance(LexState::Begin);
  Node* operand = nullptr;
  if (at_call_parenthesis() || (keyword.kind == Kind::Not && at(Kind::LeftParen))) {
    operand = parse_parentheses();
    if (operand->is<Parentheses>() && operand->as<Parentheses>().body) operand = operand->as<Parentheses>().body;
  } else {
    operand = parse_argument();
  }
  note(Form::KeywordOperator, keyword.span.begin);
  if (keyword.kind == Kind::Not) return make_not(keyword.span.begin, operand);
  return make<Defined>(since(keyword.span.begin), operand);
}

Node* Parser::make_operation(Node* left, const Token& operation, Node* right) {
  const Offset begin = left->span.begin;
  note(Form::Binary, begin);
  if (operation.kind == Kind::And || operation.kind == Kind::AndAnd) return make<And>(since(begin), left, right);
  if (operation.kind == Kind::Or || operation.kind == Kind::OrOr) return make<Or>(since(begin), left, right);
  Call* call = make_call(begin, left, operation.text, {right});
  call->name_offset = operation.span.begin;
  return operation.kind == Kind::Match ? bind_named_captures(call) : call;
}

Node* Parser::make_not(Offset begin, Node* operand) {
  const Node* inner = without_parentheses(operand);
  const bool changes_meaning = inner->is<Regexp>() || inner->is<Range>();
  return make_call(begin, changes_meaning ? to_condition(operand) : operand, "!", {});
}

// `/(?<name>.)/ =~ text` assigns a local for each group that is named like one.
Node* Parser::bind_named_captures(Call* match) {
  const auto* regexp = node_cast<Regexp>(match->receiver);
  if (!regexp || !regexp->source->is<String>() || options_.name_groups == nullptr) return match;
  Nodes targets;
  const Text source = regexp->source->as<String>().bytes;
  for (const std::string& group : options_.name_groups(source, tree_.encoding, is_one_of('x', regexp->flags))) {
    const Text name = tree_.arena.copy(group);
    if (!std::ranges::all_of(name, is_name_part) || starts_with_capital(lexer_.character_set(), name)) continue;
    if (keyword_kind(name) != Kind::Identifier && !scopes_.owner_of(name)) continue;
    targets.push_back(declare_local(regexp->span, name));
  }
  if (targets.empty()) return match;
  return make<NamedCaptures>(match->span, match, list(targets));
}

bool Parser::at_operand() const {
  switch (token_.kind) {
    case Kind::Plus:
    case Kind::Minus:
    case Kind::Dot2:
    case Kind::Dot3:
    case Kind::Scope:
    case Kind::LeftBracket:
    case Kind::LeftBrace:
    case Kind::LeftParen:
    case Kind::If:
    case Kind::Unless:
    case Kind::While:
    case Kind::Until: return true;
    case Kind::Label:
    case Kind::Star:
    case Kind::Power:
    case Kind::Ampersand: return false;
    default: return at_command_argument(Allow::Command);
  }
}

}  // namespace rvm::syntax
