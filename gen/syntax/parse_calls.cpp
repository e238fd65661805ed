// Method calls in all their spellings, with `super`, `yield`, blocks and lambdas.
#include <fmt/core.h>

#include "gen/syntax/parser.h"

namespace rvm::syntax {

bool Parser::at_call_parenthesis() const { return at(Kind::LeftParen) && !token_.space_before; }

bool Parser::at_block() const {
  return (at(Kind::LeftBrace) && !reserved_.brace) || (at(Kind::Do) && !reserved_.do_keyword);
}

// Whether the token after a method's name starts an argument, rather than continuing the expression.
bool Parser::at_command_argument(Allow allow) const {
  if (allow == Allow::Argument) return false;
  switch (token_.kind) {
    case Kind::Plus:
    case Kind::Minus:
    case Kind::Star:
    case Kind::Power:
    case Kind::Ampersand:
    case Kind::Scope:
    case Kind::LeftBracket: return token_.is_prefix;
    case Kind::LeftParen: return token_.space_before;
    case Kind::Identifier:
    case Kind::MethodName:
    case Kind::Constant:
    case Kind::Label:
    case Kind::InstanceVariable:
    case Kind::ClassVariable:
    case Kind::GlobalVariable:
    case Kind::Bang:
    case Kind::Tilde:
    case Kind::Lambda:
    case Kind::Begin:
    case Kind::Break:
    case Kind::Case:
    case Kind::Class:
    case Kind::Def:
    case Kind::Defined:
    case Kind::False:
    case Kind::For:
    case Kind::Module:
    case Kind::Next:
    case Kind::Nil:
    case Kind::Not:
    case Kind::Redo:
    case Kind::Retry:
    case Kind::Return:
    case Kind::Self:
    case Kind::Super:
    case Kind::True:
    case Kind::Yield:
    case Kind::Encoding:
    case Kind::File:
    case Kind::Line: return true;
    default: return starts_literal(token_.kind);
  }
}

Node* Parser::parse_postfix(Node* node, Allow allow) {
  while (true) {
    if (at(Kind::Dot) || at(Kind::SafeDot) || at(Kind::Scope)) {
      node = parse_member(node, allow);
    } else if (at(Kind::LeftBracket)) {
      node = noted(Form::Index, parse_index(node));
    } else {
      return node;
    }
  }
}

// A name on its own: a variable, a constant, or a call on self.
Node* Parser::parse_name(Allow allow) {
  const Token name = advance();
  const bool is_call =
      name.kind == Kind::MethodName || at_call_parenthesis() || at_command_argument(allow) || at_block();
  if (is_call) return parse_call(nullptr, name, false, allow);
  if (name.kind == Kind::Constant) return noted(Form::Atom, make<Constant>(name.span, name.text));
  if (Node* local = at(Kind::Assign) ? nullptr : read_local(name.span, name.text)) return noted(Form::Local, local);
  note(Form::BareCall, name.span.begin);
  return make<Call>(name.span, nullptr, name.text, List{}, nullptr, CallStyle::Variable, false, name.span.begin);
}

Node* Parser::parse_member(Node* receiver, Allow allow) {
  Token name = advance();
  const Kind connector = name.kind;
  if (at(Kind::LeftParen)) {
    name.text = "call";
    token_.space_before = false;
  } else if (at(Kind::Identifier) || at(Kind::Constant) || at(Kind::MethodName)) {
    name = advance();
  } else {
    fail_unexpected(connector == Kind::Scope ? "a constant after the `::` path operator" : "a method name");
  }
  if (connector == Kind::Scope && name.kind == Kind::Constant && !at_call_parenthesis() &&
      !at_command_argument(allow) && !at_block()) {
    return noted(Form::Scoped, make<ScopedConstant>(since(receiver->span.begin), receiver, name.text));
  }
  return parse_call(receiver, name, connector == Kind::SafeDot, allow);
}

Node* Parser::parse_index(Node* receiver) {
  const Offset bracket = here();
  Arguments arguments = parse_enclosed_arguments(Kind::RightBracket, Allow::Command, "a matching `]`");
  parse_attached_block(arguments, CallStyle::Index);
  return make<Call>(since(receiver->span.begin), receiver, "[]", arguments.values, arguments.block, CallStyle::Index,
                    false, bracket);
}

Node* Parser::parse_call(Node* receiver, const Token& name, bool safe, Allow allow) {
  Arguments arguments;
  const CallStyle style = parse_call_arguments(arguments, allow);
  parse_attached_block(arguments, style);
  const Span span = since(receiver ? receiver->span.begin : name.span.begin);
  note(Form::Call, span.begin);
  return make<Call>(span, receiver, name.text, arguments.values, arguments.block, style, safe, name.span.begin);
}

Node* Parser::parse_super(Allow allow) {
  const Offset begin = advance().span.begin;
  Arguments arguments;
  const CallStyle style = parse_call_arguments(arguments, allow);
  parse_attached_block(arguments, style);
  return make<Super>(since(begin), arguments.values, arguments.block, style == CallStyle::Attribute);
}

Node* Parser::parse_yield(Allow allow) {
  const Offset begin = advance().span.begin;
  Arguments arguments;
  parse_call_arguments(arguments, allow);
  if (arguments.block) error(arguments.block->span, "block argument should not be given");
  return make<Yield>(since(begin), arguments.values);
}

CallStyle Parser::parse_call_arguments(Arguments& arguments, Allow allow) {
  if (at_call_parenthesis()) {
    arguments = parse_enclosed_arguments(Kind::RightParen, Allow::Command, "a `)` to close the arguments");
    return CallStyle::Parentheses;
  }
  if (!at_command_argument(allow)) return CallStyle::Attribute;
  if (at(Kind::Plus) || at(Kind::Minus)) {
    tree_.diagnostics.warn_if_verbose(
        token_.span,
        fmt::format("ambiguous first argument; put parentheses or a space even after `{}` operator", token_.text));
  } else if (at(Kind::Star) || at(Kind::Power) || at(Kind::Ampersand)) {
    tree_.diagnostics.warn_if_verbose(
        token_.span, fmt::format("ambiguous `{}` has been interpreted as an argument prefix", token_.text));
  }
  const Nested nested(*this, {.do_keyword = true, .brace = reserved_.brace});
  arguments = parse_arguments(Kind::EndOfInput, Allow::Command);
  return CallStyle::Command;
}

void Parser::parse_attached_block(Arguments& arguments, CallStyle style) {
  if (!at_block()) return;
  const bool follows_parentheses = arguments.values.size() == 1 && arguments.values[0]->is<Parentheses>();
  if (style == CallStyle::Command && at(Kind::LeftBrace) && !follows_parentheses) return;
  if (arguments.block) error(token_.span, "both block arg and actual block given; only one block is allowed");
  arguments.block = noted(Form::Block, parse_block());
}

Node* Parser::parse_block() {
  const Nested nested(*this, {});
  scopes_.push(ScopeKind::Block);
  const Token opening = advance(LexState::Begin);
  Node* parameters = nullptr;
  if (accept(Kind::OrOr)) {
    scopes_.current().has_parameter_list = true;
  } else if (accept(Kind::Pipe)) {
    parameters = parse_parameters(Kind::Pipe);
    parse_block_locals();
    require(Kind::Pipe, "the block parameters to end with `|`");
    advance(LexState::Begin);
  }
  return finish_block(opening, parameters);
}

Node* Parser::parse_lambda() {
  scopes_.push(ScopeKind::Block);
  const Offset begin = advance().span.begin;
  Node* parameters = nullptr;
  if (accept(Kind::LeftParen)) {
    parameters = parse_parameters(Kind::RightParen);
    parse_block_locals();
    expect(Kind::RightParen, "a `)` to close the parameters list");
  } else if (!at(Kind::LeftBrace) && !at(Kind::Do)) {
    const Nested nested(*this, {.do_keyword = true, .brace = true});
    parameters = parse_parameters(Kind::LeftBrace);
  }
  if (!at(Kind::Do)) require(Kind::LeftBrace, "a `do` keyword or a `{` to open the lambda block");
  const Token opening = advance(LexState::Begin);
  Node* block = finish_block(opening, parameters);
  return make<Lambda>(since(begin), block);
}

Node* Parser::finish_block(const Token& opening, Node* parameters) {
  const Offset begin = opening.span.begin;
  const bool has_braces = opening.kind == Kind::LeftBrace;
  Node* body = has_braces ? parse_statements() : parse_body();
  if (has_braces) {
    require_closer(Kind::RightBrace, opening.span, "a block beginning with `{` to end with `}`");
  } else {
    require_closer(Kind::End, opening.span, "a block beginning with `do` to end with `end`");
  }
  if (!parameters) parameters = implicit_parameters({begin, begin});
  const Names locals = close_scope();
  advance();
  return make<Block>(since(begin), locals, parameters, body);
}

}  // namespace rvm::syntax
