// Patterns, after `in` and `=>`.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gen/syntax/parser.h"

namespace rvm::syntax {

Node* Parser::parse_in_clause() {
  const Offset begin = advance().span.begin;
  Node* pattern = parse_top_pattern();
  const bool unless = at(Kind::Unless);
  Node* guard = accept(Kind::If) || accept(Kind::Unless) ? parse_condition() : nullptr;
  expect_then();
  Node* body = parse_statements();
  return make<In>(since(begin), pattern, guard, unless, body);
}

Node* Parser::parse_match(Node* subject) {
  const bool raises = advance(LexState::Item).kind == Kind::Arrow;
  Node* pattern = parse_top_pattern();
  return noted(Form::Match, make<MatchPattern>(since(subject->span.begin), subject, pattern, raises));
}

Node* Parser::parse_top_pattern() {
  NameSet outer_variables = std::exchange(pattern_variables_, {});
  const Offset begin = here();
  Node* pattern = parse_pattern_list(nullptr, begin, false);
  note(Form::PatternList, begin);
  pattern_variables_ = std::move(outer_variables);
  return pattern;
}

// The inside of an array, find or hash pattern. Without brackets, a lone pattern stands for itself.
Node* Parser::parse_pattern_list(Node* constant, Offset begin, bool is_enclosed) {
  if (at(Kind::Label) || at(Kind::Power)) return parse_hash_pattern(constant, begin, nullptr, is_enclosed);
  Nodes elements;
  bool has_trailing_comma = false;
  while (at_operand() || at(Kind::Star) || at(Kind::Caret)) {
    if (at(Kind::If) || at(Kind::Unless)) break;
    Node* element = at(Kind::Star) ? parse_pattern_splat() : parse_pattern();
    if (element == string_label_ && elements.empty()) return parse_hash_pattern(constant, begin, element, is_enclosed);
    elements.push_back(element);
    has_trailing_comma = accept(Kind::Comma);
    if (!has_trailing_comma) break;
  }
  const auto splats = std::ranges::count_if(elements, [](const Node* element) { return element->is<Splat>(); });
  if (!is_enclosed && elements.empty()) fail_unexpected("a pattern expression");
  if (!is_enclosed && elements.size() == 1 && splats == 0 && !has_trailing_comma) return elements[0];
  if (has_trailing_comma && splats == 0) elements.push_back(make<Splat>(since(begin)));
  if (splats < 2) return make<ArrayPattern>(since(begin), constant, list(elements));
  if (splats > 2 || elements.size() == 2 || !elements.front()->is<Splat>() || !elements.back()->is<Splat>()) {
    error(since(begin), "unexpected multiple '*' rest patterns in an array pattern");
  }
  return make<FindPattern>(since(begin), constant, list(elements));
}

Node* Parser::parse_hash_pattern(Node* constant, Offset begin, Node* first_key, bool is_enclosed) {
  Nodes pairs;
  NameSet keys;
  Node* rest = nullptr;
  while (!rest && (first_key || at(Kind::Label) || at(Kind::StringBegin) || at(Kind::Power))) {
    if (!first_key && at(Kind::Power)) {
      rest = parse_pattern_splat();
      break;
    }
    Node* key = first_key ? std::exchange(first_key, nullptr) : parse_pattern_key();
    string_label_ = nullptr;
    if (!key->is<Symbol>()) tree_.diagnostics.fail(key->span, "symbol literal with interpolation is not allowed");
    const Text name = key->as<Symbol>().name;
    if (!keys.insert(name).second) error(key->span, "duplicated key name");
    if (is_enclosed) skip_newlines();
    const bool has_value = (at_operand() && !at(Kind::If) && !at(Kind::Unless)) || at(Kind::Caret);
    if (!has_value &&
        (name.empty() || !is_name_start(name[0]) || is_upper(name[0]) || !std::ranges::all_of(name, is_name_part))) {
      tree_.diagnostics.fail(key->span, "key must be valid as local variables");
    }
    Node* value = has_value ? parse_pattern() : bind_pattern_variable(key->span, name);
    pairs.push_back(noted(Form::Pair, make<Pair>(since(key->span.begin), key, value)));
    if (!accept(Kind::Comma)) break;
  }
  return make<HashPattern>(since(begin), constant, list(pairs), rest);
}

Node* Parser::parse_pattern_key() {
  if (at(Kind::Label)) {
    const Token label = advance();
    return make<Symbol>(label.span, label.text);
  }
  Node* key = parse_string();
  if (key != string_label_) tree_.diagnostics.fail(key->span, "expected a label as the key in the hash pattern");
  return key;
}

Node* Parser::parse_pattern() {
  const Nested nested(*this);
  const size_t earlier_captures = pattern_variables_.size();
  Node* pattern = parse_primary_pattern();
  return pattern == string_label_ ? pattern : parse_pattern_operators(pattern, earlier_captures);
}

Node* Parser::parse_pattern_operators(Node* pattern, size_t earlier_captures) {
  const Offset begin = pattern->span.begin;
  while (accept(Kind::Pipe)) {
    Node* right = parse_primary_pattern();
    pattern = noted(Form::Binary, make<AlternativePattern>(since(begin), pattern, right));
    if (pattern_variables_.size() > earlier_captures) error(pattern->span, "variable capture in alternative pattern");
  }
  while (accept(Kind::Arrow)) {
    require(Kind::Identifier, "an identifier after the `=>` in the pattern");
    Node* target = parse_primary_pattern();
    pattern = noted(Form::Binary, make<CapturePattern>(since(begin), pattern, target));
  }
  return pattern;
}

Node* Parser::parse_primary_pattern() {
  switch (token_.kind) {
    case Kind::Identifier: {
      const Token name = advance(LexState::End);
      return noted(Form::Capture, bind_pattern_variable(name.span, name.text));
    }
    case Kind::LeftBracket:
    case Kind::LeftBrace: return parse_enclosed_pattern(nullptr);
    case Kind::LeftParen: {
      const Offset begin = advance().span.begin;
      Node* pattern = parse_pattern();
      skip_newlines();
      expect(Kind::RightParen, "a `)` to close the pattern expression");
      note(Form::PatternGroup, begin);
      return pattern;
    }
    case Kind::Caret: return noted(Form::Pin, parse_pin());
    case Kind::Constant:
    case Kind::Scope: return parse_constant_pattern();
    default: return parse_value_pattern();
  }
}

Node* Parser::parse_enclosed_pattern(Node* constant) {
  const Token opening = advance();
  const Offset begin = constant ? constant->span.begin : opening.span.begin;
  const bool has_braces = opening.kind == Kind::LeftBrace;
  Node* pattern =
      has_braces ? parse_hash_pattern(nullptr, begin, nullptr, true) : parse_pattern_list(constant, begin, true);
  note(Form::PatternList, opening.span.end);
  if (!has_braces && !constant && pattern->is<HashPattern>()) {
    error(pattern->span, "unexpected implicit hash in pattern; use '{' to delineate");
  }
  skip_newlines();
  if (has_braces) {
    expect(Kind::RightBrace, "a `}` to close the pattern expression");
  } else if (opening.kind == Kind::LeftParen) {
    expect(Kind::RightParen, "a `)` to close the pattern expression");
  } else {
    expect(Kind::RightBracket, "a `]` to close the pattern expression");
  }
  pattern->span = since(begin);
  return noted(Form::EnclosedPattern, pattern);
}

Node* Parser::parse_constant_pattern() {
  const Offset begin = here();
  Node* constant = nullptr;
  if (at(Kind::Constant)) {
    const Token name = advance(LexState::End);
    constant = noted(Form::Atom, make<Constant>(name.span, name.text));
  }
  while (accept(Kind::Scope)) {
    require(Kind::Constant, "a constant after the `::` path operator");
    const Text name = advance(LexState::End).text;
    constant = noted(Form::Scoped, make<ScopedConstant>(since(begin), constant, name));
  }
  const bool has_contents = (at(Kind::LeftParen) || at(Kind::LeftBracket)) && !token_.space_before;
  return has_contents ? parse_enclosed_pattern(constant) : constant;
}

// A literal, or a range of them.
Node* Parser::parse_value_pattern() {
  const Offset begin = here();
  const auto at_dots = [&] { return at(Kind::Dot2) || at(Kind::Dot3); };
  Node* left = at_dots() ? nullptr : parse_pattern_literal();
  if ((left && left == string_label_) || !at_dots()) return left;
  const bool exclusive = advance(LexState::Optional).kind == Kind::Dot3;
  const bool is_endless = left && (!at_operand() || at(Kind::If) || at(Kind::Unless));
  Node* right = is_endless ? nullptr : parse_pattern_literal();
  return noted(Form::Range, make<Range>(since(begin), left, right, exclusive));
}

Node* Parser::parse_pattern_literal() {
  if ((at(Kind::Minus) || at(Kind::Plus)) && is_digit(lexer_.peek())) {
    const Token sign = advance();
    return parse_number(sign.span.begin, sign.kind == Kind::Minus);
  }
  if (!starts_literal(token_.kind) && !at(Kind::Lambda) && !keyword_value(token_.kind, token_.span)) {
    fail_unexpected("a pattern expression");
  }
  return parse_primary(Allow::Argument);
}

Node* Parser::parse_pin() {
  const Offset begin = advance().span.begin;
  Node* value = nullptr;
  if (at(Kind::Identifier)) {
    const Token name = advance(LexState::End);
    value = read_local(name.span, name.text);
    if (!value) tree_.diagnostics.fail(name.span, fmt::format("{}: no such local variable", name.text));
    note(Form::Local, name.span.begin);
  } else if (at(Kind::InstanceVariable) || at(Kind::ClassVariable) || at(Kind::GlobalVariable)) {
    value = parse_sigil_variable();
  } else {
    require(Kind::LeftParen, "a variable or a `(` after the `^` pin operator");
    value = parse_parentheses();
  }
  return make<Pin>(since(begin), value);
}

// `*`, `*name`, `**`, `**name` or `**nil`.
Node* Parser::parse_pattern_splat() {
  const Token star = advance(LexState::End);
  if (star.kind == Kind::Power && at(Kind::Nil)) {
    Node* refusal = parse_primary(Allow::Argument);
    note(Form::Prefixed, star.span.begin);
    return refusal;
  }
  Node* target = at(Kind::Identifier) ? parse_primary_pattern() : nullptr;
  note(Form::Prefixed, star.span.begin);
  if (star.kind == Kind::Power) return make<DoubleSplat>(since(star.span.begin), target);
  return make<Splat>(since(star.span.begin), target);
}

Node* Parser::bind_pattern_variable(Span span, Text name) {
  if (name[0] != '_' && !pattern_variables_.insert(name).second) error(span, "duplicated variable name");
  return declare_local(span, name);
}

}  // namespace rvm::syntax
