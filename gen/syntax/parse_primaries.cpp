// The choice of construct from its first token, and the simplest constructs: parentheses, numbers and keyword values.
#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "gen/syntax/parser.h"

namespace rvm::syntax {

Node* Parser::parse_primary(Allow allow) {
  const Span first = token_.span;
  if (Node* value = keyword_value(token_.kind, first)) {
    advance();
    return noted(Form::Atom, value);
  }
  switch (token_.kind) {
    case Kind::Identifier:
    case Kind::MethodName:
    case Kind::Constant: return parse_name(allow);
    case Kind::InstanceVariable:
    case Kind::ClassVariable:
    case Kind::GlobalVariable: return parse_sigil_variable();
    case Kind::Integer:
    case Kind::Float: return parse_number(first.begin, false);
    case Kind::Character:
    case Kind::StringBegin:
    case Kind::HeredocBegin: return parse_string();
    case Kind::Symbol:
    case Kind::SymbolBegin: return parse_symbol();
    case Kind::CommandBegin: return parse_shell_command();
    case Kind::RegexpBegin: return parse_regexp();
    case Kind::WordsBegin:
    case Kind::SymbolsBegin: return parse_word_list();
    case Kind::LeftParen: return parse_parentheses();
    case Kind::LeftBracket: return noted(Form::Array, parse_array());
    case Kind::LeftBrace: return noted(Form::Hash, parse_hash());
    case Kind::Lambda: return noted(Form::Lambda, parse_lambda());
    case Kind::Super: return noted(Form::Super, parse_super(allow));
    case Kind::Yield: return noted(Form::Yield, parse_yield(allow));
    case Kind::Defined:
    case Kind::Not: return parse_keyword_operator();
    case Kind::Break:
    case Kind::Next:
    case Kind::Return: return noted(Form::Jump, parse_jump());
    case Kind::Redo: return noted(Form::Jump, make<Redo>(advance().span));
    case Kind::Retry: return noted(Form::Jump, make<Retry>(advance().span));
    case Kind::Def: return noted(Form::Def, parse_def());
    case Kind::Scope: return noted(Form::Scoped, parse_top_constant());
    default: return parse_compound();
  }
}

Node* Parser::parse_top_constant() {
  const Offset begin = advance().span.begin;
  require(Kind::Constant, "a constant after the `::` path operator");
  const Text name = advance().text;
  return make<ScopedConstant>(since(begin), nullptr, name);
}

// The constructs that run from a keyword to an `end`.
Node* Parser::parse_compound() {
  const Nested nested(*this, {});
  switch (token_.kind) {
    case Kind::If:
    case Kind::Unless: return noted(Form::If, parse_if());
    case Kind::While:
    case Kind::Until: return noted(Form::While, parse_while());
    case Kind::For: return noted(Form::For, parse_for());
    case Kind::Case: return noted(Form::Case, parse_case());
    case Kind::Begin: return noted(Form::Begin, parse_begin());
    case Kind::Class: return noted(Form::Class, parse_class());
    case Kind::Module: return noted(Form::Module, parse_module());
    default: fail_unexpected("an expression");
  }
}

// Null for a token that is not one of these keywords.
Node* Parser::keyword_value(Kind kind, Span span) {
  switch (kind) {
    case Kind::Nil: return make<Nil>(span);
    case Kind::True: return make<True>(span);
    case Kind::False: return make<False>(span);
    case Kind::Self: return make<Self>(span);
    case Kind::File: return make<SourceFile>(span);
    case Kind::Encoding: return make<SourceEncoding>(span);
    case Kind::Line: return make_integer(span, tree_.source.line_at(span.begin));
    default: return nullptr;
  }
}

Node* Parser::parse_parentheses() {
  const Offset begin = advance(LexState::Begin).span.begin;
  Node* body = parse_statements();
  expect(Kind::RightParen, "a matching `)`");
  note(Form::Parentheses, begin);
  const auto* assignment = node_cast<Assign>(body);
  if (const auto* local = assignment ? node_cast<LocalVariable>(assignment->target) : nullptr) {
    read_local(local->span, local->name);
  }
  if (!body || !body->is<MultipleTarget>()) return make<Parentheses>(since(begin), body);
  // Targets in a second pair of parentheses are taken apart once more.
  if (tree_.source.text()[body->span.begin] == '(' &&
      body->as<MultipleTarget>().targets[0]->span.begin != body->span.begin) {
    body = make<MultipleTarget>({}, list({body}));
  }
  body->span = since(begin);
  return body;
}

Node* Parser::parse_number(Offset begin, bool negative) {
  if (!at(Kind::Float)) require(Kind::Integer, "a number");
  if (outline_ && !negative && here() == begin + 1) outline_->join_sign_to_number();
  const Token literal = advance();
  const Span span = since(begin);
  note(Form::Atom, literal.span.begin);
  if (negative) note(Form::Unary, begin);
  const NumberPrefix prefix = number_prefix(literal.text);
  std::string digits(literal.text.substr(prefix.length));
  std::erase(digits, '_');
  const bool is_imaginary = digits.ends_with('i');
  if (is_imaginary) digits.pop_back();
  Node* number = nullptr;
  if (digits.ends_with('r')) {
    digits.pop_back();
    const size_t point = digits.find('.');
    const std::string denominator = "1" + std::string(point == std::string::npos ? 0 : digits.size() - point - 1, '0');
    std::erase(digits, '.');
    number = make<Rational>(span, make<Integer>(span, tree_.arena.copy(digits), prefix.base, negative),
                            make<Integer>(span, tree_.arena.copy(denominator), 10));
  } else if (literal.kind == Kind::Float) {
    number = make_float(span, digits, negative);
  } else {
    number = make<Integer>(span, tree_.arena.copy(digits), prefix.base, negative);
  }
  return is_imaginary ? make<Imaginary>(span, number) : number;
}

Node* Parser::make_integer(Span span, long value) {
  return make<Integer>(span, tree_.arena.copy(std::to_string(std::labs(value))), 10, value < 0);
}

Node* Parser::make_float(Span span, const std::string& digits, bool negative) {
  const double value = std::strtod(digits.c_str(), nullptr);
  if (std::isinf(value)) tree_.diagnostics.warn_if_verbose(span, fmt::format("Float {} out of range", digits));
  return make<Float>(span, negative ? -value : value);
}

}  // namespace rvm::syntax
