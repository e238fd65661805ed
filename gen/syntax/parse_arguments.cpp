// Comma-separated lists: arguments, and array and hash literals.
#include <fmt/core.h>

#include "gen/syntax/parser.h"

namespace rvm::syntax {

Parser::Arguments Parser::parse_enclosed_arguments(Kind close, Allow allow, std::string_view expectation) {
  const Nested nested(*this, {});
  const Offset begin = advance().span.begin;
  const Arguments arguments = at(close) ? Arguments{} : parse_arguments(close, allow);
  skip_newlines();
  expect(close, expectation);
  note(Form::Enclosed, begin);
  return arguments;
}

// `close` is the token that may follow a trailing comma, or EndOfInput for a list without brackets.
Parser::Arguments Parser::parse_arguments(Kind close, Allow allow) {
  const Offset begin = here();
  Nodes values;
  Nodes pairs;
  Node* block = nullptr;
  do {
    if (close != Kind::EndOfInput && (at(close) || at(Kind::EndOfInput))) break;
    if (block) error(token_.span, "unexpected argument after a block argument");
    const Span first = token_.span;
    if (at(Kind::Ampersand)) {
      Node* value = parse_prefixed_value();
      block = make<BlockPass>(since(first.begin), value);
    } else if (close == Kind::RightParen && accept(Kind::Dot3)) {
      if (!at_operand()) {
        note(Form::Forwarding, first.begin);
        forward_arguments(first, values, pairs, block);
        accept(Kind::Comma);
        break;
      }
      Node* limit = parse_binary(Precedence::Or);
      values.push_back(noted(Form::Range, make<Range>(since(first.begin), nullptr, limit, true)));
    } else if (Node* item = parse_list_item(allow); item->is<Pair>() || item->is<DoubleSplat>()) {
      pairs.push_back(item);
    } else {
      if (!pairs.empty()) error(item->span, "unexpected argument after keyword arguments");
      values.push_back(close != Kind::EndOfInput && at(Kind::In) && !item->is<Splat>() ? parse_match(item) : item);
    }
    allow = Allow::Argument;
  } while (accept(Kind::Comma));
  note(Form::Arguments, begin);
  if (!pairs.empty()) values.push_back(make<Hash>({pairs[0]->span.begin, pairs.back()->span.end}, list(pairs), true));
  return {list(values), block};
}

// A value, a Splat, a Pair or a DoubleSplat.
Node* Parser::parse_list_item(Allow allow) {
  const Offset begin = here();
  if (at(Kind::Star) || at(Kind::Power)) {
    const bool is_double = at(Kind::Power);
    Node* value = parse_prefixed_value();
    if (is_double) return make<DoubleSplat>(since(begin), value);
    return make<Splat>(since(begin), value);
  }
  if (at(Kind::Label)) {
    const Token label = advance();
    return noted(Form::Pair, parse_labelled_value(make<Symbol>(label.span, label.text), true));
  }
  if (!at_operand()) fail_unexpected("an argument");
  Node* item = parse_argument(allow);
  if (item == string_label_) {
    string_label_ = nullptr;
    return noted(Form::Pair, parse_labelled_value(item, false));
  }
  if (!accept(Kind::Arrow)) return item;
  Node* value = parse_argument();
  return noted(Form::Pair, make<Pair>(since(begin), item, value));
}

// What follows `*`, `**` or `&`: an expression, or nothing to pass on the anonymous parameter.
Node* Parser::parse_prefixed_value() {
  const Token prefix = advance();
  Node* value = at_operand() ? parse_argument() : read_anonymous_parameter(prefix.span, prefix.text);
  note(Form::Prefixed, prefix.span.begin);
  return value;
}

Node* Parser::parse_labelled_value(Node* key, bool may_omit) {
  const bool ends_line = at(Kind::Newline);
  skip_newlines();
  Node* value = nullptr;
  if (at_operand() || !may_omit) {
    value = parse_argument();
    return make<Pair>(since(key->span.begin), key, value);
  }
  const Text name = key->as<Symbol>().name;
  if (!is_name_part(name.back())) error(key->span, fmt::format("identifier {} is not valid to get", name));
  if (starts_with_capital(lexer_.character_set(), name)) {
    value = make<Constant>(key->span, name);
  } else if (value = read_local(key->span, name); !value) {
    value = make<Call>(key->span, nullptr, name, List{}, nullptr, CallStyle::Variable, false, key->span.begin);
  }
  if (ends_line && at(Kind::Rescue)) {
    // The line break made this a clause, not a modifier: put it back.
    lexer_.move_back_to(here());
    token_.kind = Kind::Newline;
  }
  return make<Pair>(key->span, key, value);
}

void Parser::forward_arguments(Span span, Nodes& values, Nodes& pairs, Node*& block) {
  const Scope* owner = scopes_.owner_of("&");
  const bool in_eval = owner && owner->kind == ScopeKind::Outer && owner->has("*");
  if (!scopes_.home().forwards_arguments && !in_eval) {
    error(span, "unexpected ... when the parent method is not forwarding");
  }
  if (!pairs.empty()) error(span, "unexpected ... after keyword arguments");
  values.push_back(make<Splat>(span, make<LocalVariable>(span, "*")));
  pairs.push_back(make<DoubleSplat>(span, make<LocalVariable>(span, "**")));
  block = make<BlockPass>(span, make<LocalVariable>(span, "&"));
}

Node* Parser::parse_array() {
  const Offset begin = here();
  const Arguments elements =
      parse_enclosed_arguments(Kind::RightBracket, Allow::Argument, "a `,` separator or a `]` for the array");
  if (elements.block) error(elements.block->span, "block argument should not be given");
  return make<Array>(since(begin), elements.values);
}

Node* Parser::parse_hash() {
  const Nested nested(*this, {});
  const Span opener = advance().span;
  Nodes elements;
  while (!at(Kind::RightBrace) && !at(Kind::EndOfInput)) {
    Node* element = parse_list_item(Allow::Argument);
    elements.push_back(element);
    if (!element->is<Pair>() && !element->is<DoubleSplat>()) fail_unexpected("a `=>` between the hash key and value");
    skip_newlines();
    if (!at(Kind::Comma)) break;
    advance();
  }
  if (!accept(Kind::RightBrace)) {
    if (at(Kind::EndOfInput)) tree_.diagnostics.fail(opener, "expected a `}` to close the hash literal");
    fail_unexpected("a `}` to close the hash literal");
  }
  return make<Hash>(since(opener.begin), list(elements));
}

}  // namespace rvm::syntax
