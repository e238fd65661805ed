// The extent of a numeric literal. The parser works out its value.
#include "gen/syntax/lexer.h"

namespace rvm::syntax {

TokenKind Lexer::read_number() {
  const Offset begin = position_;
  state_ = LexState::End;
  if (const NumberPrefix prefix = number_prefix(rest()); prefix.length > 0) {
    position_ += prefix.length;
    if (digit_value(peek()) >= prefix.base && !is_digit(peek())) fail(begin, "numeric literal without digits");
    skip_digits(prefix.base);
    if (is_digit(peek())) fail(begin, prefix.base == 8 ? "Invalid octal digit" : "invalid digit in numeric literal");
    skip_number_suffix(true);
    return TokenKind::Integer;
  }
  skip_digits(10);
  const bool has_fraction = peek() == '.' && is_digit(peek(1));
  if (has_fraction) {
    ++position_;
    skip_digits(10);
  }
  const Offset exponent_digits = is_one_of(peek(1), "+-") ? 2 : 1;
  const bool has_exponent = to_lower(peek()) == 'e' && is_digit(peek(exponent_digits));
  if (has_exponent) {
    position_ += exponent_digits;
    skip_digits(10);
  }
  skip_number_suffix(!has_exponent);
  return has_fraction || has_exponent ? TokenKind::Float : TokenKind::Integer;
}

void Lexer::skip_digits(int base) {
  while (digit_value(peek()) < base) {
    ++position_;
    if (peek() != '_') continue;
    ++position_;
    if (peek() == '_') fail(position_, "Invalid underscore placement in number");
    if (digit_value(peek()) >= base) fail(position_ - 1, "trailing '_' in number");
  }
}

// `r`, `i` or `ri`, unless they begin a word, as in `1if x`.
void Lexer::skip_number_suffix(bool may_be_rational) {
  if (peek() == '.' && is_digit(peek(1))) {
    position_ += 2;
    fail(position_ - 2, "unexpected fraction part after numeric literal");
  }
  Offset length = may_be_rational && peek() == 'r' ? 1 : 0;
  if (peek(length) == 'i') ++length;
  if (!is_name_start(peek(length))) position_ += length;
}

NumberPrefix number_prefix(std::string_view literal) {
  if (literal.size() < 2 || literal[0] != '0') return {10, 0};
  switch (to_lower(literal[1])) {
    case 'x': return {16, 2};
    case 'b': return {2, 2};
    case 'd': return {10, 2};
    case 'o':
    case '_': return {8, 2};
    default: return is_digit(literal[1]) ? NumberPrefix{8, 1} : NumberPrefix{10, 0};
  }
}

}  // namespace rvm::syntax
