// Methods, classes, modules, `alias` and `undef`.
#include "gen/syntax/parser.h"

namespace rvm::syntax {
namespace {

bool is_literal(const Node& node) {
  if (const auto* group = node_cast<Parentheses>(&node)) return group->body && is_literal(*group->body);
  if (const auto* sequence = node_cast<Sequence>(&node)) return is_literal(*sequence->statements.back());
  return is_number(node) || is_any<String, InterpolatedString, Symbol, InterpolatedSymbol, ShellCommand>(node) ||
         is_any<SourceFile, SourceEncoding, Regexp, Array, Lambda>(node);
}

}  // namespace

Node* Parser::parse_def() {
  const Span keyword = advance().span;
  Node* singleton = nullptr;
  const Token name = parse_def_name(singleton);
  reject_numbered_parameter(name.span, name.text);
  scopes_.push(ScopeKind::Method);
  Node* parameters = nullptr;
  if (accept(Kind::LeftParen)) {
    parameters = parse_parameters(Kind::RightParen);
    skip_newlines();
    require(Kind::RightParen, "a `)` to close the parameters list");
    advance(LexState::Begin);
  } else if (!at_terminator() && !at(Kind::Assign)) {
    parameters = parse_parameters(Kind::Newline);
    if (!at_terminator()) fail_unexpected("a delimiter to close the parameters");
  }
  const bool is_endless = at(Kind::Assign);
  Node* body = is_endless ? parse_endless_body(name) : parse_body();
  if (auto* list = node_cast<Parameters>(parameters); list && list->block) {
    list->block_is_assigned = scopes_.current().variable(list->block->as<Parameter>().name).reassigned;
  }
  const Names locals = close_scope();
  if (!is_endless) expect_end(keyword, "an `end` to close the `def` statement");
  return make<Def>(since(keyword.begin), singleton, name.text, locals, parameters, body);
}

Token Parser::parse_def_name(Node*& singleton) {
  const auto parse_word = [&] {
    if (!at(Kind::Identifier) && !at(Kind::Constant)) require(Kind::MethodName, "a method name");
    return advance(LexState::Variable);
  };
  if (at(Kind::LeftParen)) {
    singleton = parse_parentheses();
    if (is_literal(*singleton)) error(singleton->span, "cannot define singleton method for literals");
  } else if (at(Kind::InstanceVariable) || at(Kind::ClassVariable) || at(Kind::GlobalVariable)) {
    singleton = parse_sigil_variable();
  } else {
    const Token word = parse_word();
    if (!at(Kind::Dot) && !at(Kind::Scope)) return word;
    singleton = word.kind == Kind::Constant ? make<Constant>(word.span, word.text)
                                            : keyword_value(keyword_kind(word.text), word.span);
    if (singleton && is_literal(*singleton)) error(word.span, "cannot define singleton method for literals");
    if (!singleton) singleton = read_local(word.span, word.text);
    note(!singleton ? Form::BareCall : singleton->is<LocalVariable>() ? Form::Local : Form::Atom, word.span.begin);
    if (!singleton)
      singleton =
          make<Call>(word.span, nullptr, word.text, List{}, nullptr, CallStyle::Variable, false, word.span.begin);
  }
  if (!at(Kind::Scope)) require(Kind::Dot, "a `.` or `::` after the receiver in a method definition");
  advance(LexState::Name);
  return parse_word();
}

Node* Parser::parse_endless_body(const Token& name) {
  if (name.text.ends_with('=') && (is_name_start(name.text[0]) || name.text == "[]=")) {
    error(name.span, "invalid method name; a setter method cannot be defined in an endless method definition");
  }
  advance();
  Node* body = parse_argument(Allow::Command);
  return at(Kind::Rescue) ? parse_rescue_modifier(body, Allow::Argument) : body;
}

Node* Parser::parse_class() {
  const Span keyword = advance().span;
  const bool is_singleton = accept(Kind::ShiftLeft);
  if (!is_singleton && scopes_.inside_method()) error(keyword, "unexpected class definition in method body");
  Node* subject = is_singleton ? parse_expression() : parse_class_path();
  Node* superclass = !is_singleton && accept(Kind::Less) ? parse_expression() : nullptr;
  if ((is_singleton || superclass) && !at_terminator()) fail_unexpected("`;` or '\\n'");
  scopes_.push(is_singleton ? ScopeKind::SingletonClass : ScopeKind::Class);
  Node* body = parse_body();
  const Names locals = close_scope();
  expect_end(keyword, "an `end` to close the `class` statement");
  if (is_singleton) return make<SingletonClass>(since(keyword.begin), subject, locals, body);
  return make<Class>(since(keyword.begin), subject, superclass, locals, body);
}

Node* Parser::parse_module() {
  const Span keyword = advance().span;
  if (scopes_.inside_method()) error(keyword, "unexpected module definition in method body");
  Node* path = parse_class_path();
  scopes_.push(ScopeKind::Class);
  Node* body = parse_body();
  const Names locals = close_scope();
  expect_end(keyword, "an `end` to close the `module` statement");
  return make<Module>(since(keyword.begin), path, locals, body);
}

Node* Parser::parse_class_path() {
  Node* path = parse_postfix(parse_primary(Allow::Argument), Allow::Argument);
  if (!path->is<Constant>() && !path->is<ScopedConstant>()) error(path->span, "class/module name must be CONSTANT");
  return path;
}

Node* Parser::parse_alias() {
  const Offset begin = advance().span.begin;
  if (at(Kind::GlobalVariable)) {
    const Text new_name = advance().text;
    require(Kind::GlobalVariable, "a global variable as the second argument of `alias`");
    const Token old_name = advance();
    if (variable_for(old_name)->is<NthReference>()) {
      error(old_name.span, "invalid argument being passed to `alias`; can't make alias for the number variables");
    }
    return make<GlobalAlias>(since(begin), new_name, old_name.text);
  }
  Node* new_name = parse_method_symbol(LexState::Name);
  Node* old_name = parse_method_symbol(LexState::End);
  return make<Alias>(since(begin), new_name, old_name);
}

Node* Parser::parse_undef() {
  const Offset begin = advance().span.begin;
  Nodes names{parse_method_symbol(LexState::End)};
  while (at(Kind::Comma)) {
    advance(LexState::Name);
    names.push_back(parse_method_symbol(LexState::End));
  }
  return make<Undef>(since(begin), list(names));
}

Node* Parser::parse_method_symbol(LexState after) {
  if (!at(Kind::Identifier) && !at(Kind::Constant) && !at(Kind::MethodName) && !at(Kind::SymbolBegin)) {
    require(Kind::Symbol, "a bare word or a symbol");
  }
  Node* symbol = read_symbol();
  advance(after);
  return noted(Form::MethodSymbol, symbol);
}

}  // namespace rvm::syntax
