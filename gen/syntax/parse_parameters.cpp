// The parameter lists of methods, blocks and lambdas.
#include <fmt/core.h>

#include "gen/syntax/parser.h"

namespace rvm::syntax {

struct Parser::ParameterList {
  // The kinds of parameter, in the order that they must come in.
  enum Stage { kRequired, kOptional, kRest, kPost, kKeyword, kKeywordRest, kBlock };

  Stage stage = kRequired;
  Nodes required;
  Nodes optional;
  Nodes post;
  Nodes keywords;
  Parameters* node = nullptr;
};

// Stops at `close`, which is Newline for a method without parentheses and LeftBrace for such a lambda.
Node* Parser::parse_parameters(Kind close) {
  const Nested nested(*this, close == Kind::LeftBrace ? reserved_ : Reserved{});
  const Offset begin = here();
  scopes_.current().has_parameter_list = true;
  ParameterList parameters;
  Parameters* node = parameters.node = make<Parameters>({});
  if (!at(close) && !at(Kind::Semicolon)) {
    do {
      node->trailing_comma = close == Kind::Pipe && (at(close) || at(Kind::Semicolon));
      if (node->trailing_comma && parameters.stage == ParameterList::kRequired) break;
      const Offset first = here();
      parse_parameter(parameters, close);
      note(Form::Parameter, first);
    } while (accept(Kind::Comma));
  }
  node->span = since(begin);
  node->required = list(parameters.required);
  node->optional = list(parameters.optional);
  node->post = list(parameters.post);
  node->keywords = list(parameters.keywords);
  return noted(Form::Parameters, node);
}

void Parser::parse_parameter(ParameterList& parameters, Kind close) {
  const Span first = token_.span;
  Parameters& node = *parameters.node;
  const auto enter = [&](ParameterList::Stage stage, bool may_repeat) {
    if (stage < parameters.stage || (stage == parameters.stage && !may_repeat))
      error(first, "unexpected parameter order");
    parameters.stage = stage;
  };
  if (at(Kind::Star)) {
    enter(ParameterList::kRest, false);
    node.rest = parse_marked_parameter();
  } else if (at(Kind::Power)) {
    enter(ParameterList::kKeywordRest, false);
    node.keyword_rest = parse_marked_parameter();
    node.refuses_keywords = !node.keyword_rest;
    if (node.refuses_keywords && !parameters.keywords.empty())
      error(first, "unexpected **nil; no keywords marker disallowed after keywords");
  } else if (at(Kind::Ampersand)) {
    enter(ParameterList::kBlock, false);
    node.block = parse_marked_parameter();
  } else if (at(Kind::Dot3)) {
    if (scopes_.current().kind != ScopeKind::Method) error(first, "unexpected ... in the parameters of a block");
    enter(ParameterList::kRest, false);
    enter(ParameterList::kBlock, false);
    advance(LexState::End);
    node.rest = make_parameter(first, "*");
    node.keyword_rest = make_parameter(first, "**");
    node.block = make_parameter(first, "&");
    node.forwards = scopes_.current().forwards_arguments = true;
  } else if (at(Kind::Label)) {
    enter(ParameterList::kKeyword, true);
    if (starts_with_capital(lexer_.character_set(), token_.text))
      error(first, "invalid formal argument; formal argument cannot be a constant");
    if (!is_name_part(token_.text.back()))
      error(first, fmt::format("invalid formal argument; formal argument '{}' must be a local variable", token_.text));
    Node* keyword = make_parameter(first, token_.text);
    parameters.keywords.push_back(keyword);
    advance();
    if (close != Kind::Newline) skip_newlines();
    if (at_operand() && !at(close)) keyword->as<Parameter>().default_value = parse_default_value(close);
  } else {
    Node* parameter = at(Kind::LeftParen) ? parse_destructured_parameter() : parse_named_parameter();
    if (parameter->is<Parameter>() && accept(Kind::Assign)) {
      enter(ParameterList::kOptional, true);
      parameter->as<Parameter>().default_value = parse_default_value(close);
      parameters.optional.push_back(parameter);
    } else if (parameters.stage == ParameterList::kRequired) {
      parameters.required.push_back(parameter);
    } else {
      enter(ParameterList::kPost, true);
      parameters.post.push_back(parameter);
    }
  }
}

// One that starts with `*`, `**` or `&`. Null for `**nil`.
Node* Parser::parse_marked_parameter() {
  const Token marker = advance(LexState::End);
  if (marker.kind == Kind::Power && accept(Kind::Nil)) return nullptr;
  return at(Kind::Identifier) ? parse_named_parameter() : make_parameter(marker.span, marker.text);
}

Node* Parser::parse_destructured_parameter() {
  const Nested nested(*this);
  const Offset begin = advance().span.begin;
  const auto parse_variable = [&] {
    const Node* parameter = parse_named_parameter();
    return make<LocalVariable>(parameter->span, parameter->as<Parameter>().name);
  };
  Nodes targets;
  bool has_splat = false;
  do {
    if (at(Kind::Star)) {
      const Span star = advance().span;
      if (has_splat) error(star, "multiple splats in multiple assignment");
      has_splat = true;
      targets.push_back(make<Splat>(star, at(Kind::Identifier) ? parse_variable() : nullptr));
    } else {
      targets.push_back(at(Kind::LeftParen) ? parse_destructured_parameter() : parse_variable());
    }
  } while (accept(Kind::Comma));
  skip_newlines();
  expect(Kind::RightParen, "a `)` to end a required parameter");
  return noted(Form::Destructuring, make<MultipleTarget>(since(begin), list(targets)));
}

// Between bars, a default value must not take the closing one for an operator.
Node* Parser::parse_default_value(Kind close) {
  return close == Kind::Pipe ? parse_binary(Precedence::BitAnd) : parse_argument();
}

Node* Parser::parse_named_parameter() {
  if (at(Kind::Constant) || at(Kind::InstanceVariable) || at(Kind::ClassVariable) || at(Kind::GlobalVariable)) {
    error(token_.span, fmt::format("invalid formal argument; formal argument cannot be {} {}",
                                   at(Kind::InstanceVariable) ? "an" : "a", describe(token_.kind)));
  } else {
    require(Kind::Identifier, "a parameter");
  }
  const Token name = advance(LexState::End);
  return make_parameter(name.span, name.text);
}

Node* Parser::make_parameter(Span span, Text name) {
  declare_parameter(span, name);
  return make<Parameter>(span, name);
}

// The variables after a semicolon, which belong to the block but take no argument.
void Parser::parse_block_locals() {
  skip_newlines();
  if (!accept(Kind::Semicolon)) return;
  do {
    parse_named_parameter();
  } while (accept(Kind::Comma));
  skip_newlines();
}

// The parameters that a block has through `it` or `_1` to `_9`, or null.
Node* Parser::implicit_parameters(Span span) {
  constexpr Text kNumbered[] = {"_1", "_2", "_3", "_4", "_5", "_6", "_7", "_8", "_9"};
  const Scope& scope = scopes_.current();
  const int count = scope.uses_it ? 1 : scope.numbered_parameters;
  if (count == 0) return nullptr;
  Nodes required;
  for (int index = 0; index < count; ++index) {
    const Text name = scope.uses_it ? kItParameter : kNumbered[index];
    scopes_.add({name, span, true});
    required.push_back(make<Parameter>(span, name));
  }
  Parameters* parameters = make<Parameters>(span, list(required));
  parameters->implicit = true;
  return parameters;
}

}  // namespace rvm::syntax
