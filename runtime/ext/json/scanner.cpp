#include "runtime/ext/json/scanner.h"

#include <algorithm>
#include <charconv>

#include "runtime/core/encoding/unicode.h"
#include "runtime/object/shape.h"

namespace rvm::json {
namespace {

constexpr size_t kEscapeLength = 6;  // \uXXXX

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

}  // namespace

void Scanner::skip_some_space() {
  for (;;) {
    const auto is_space = [](char byte) { return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r'; };
    const char* next = cursor_;
    while (next != end_ && is_space(*next)) ++next;
    cursor_ = next;
    if (peek() != '/') return;
    skip_comment();
  }
}

void Scanner::skip_comment() {
  if (rest().starts_with("//")) {
    cursor_ = std::find(cursor_, end_, '\n');
    return;
  }
  if (!rest().starts_with("/*")) fail_quoting("unexpected token ");
  const size_t closing = rest().find("*/", 2);
  if (closing == std::string_view::npos) fail("unterminated comment, expected closing '*/'");
  cursor_ += closing + 2;
}

// Appends them to `number`, which may overflow, and gives their count.
inline long Scanner::read_digits(uint64_t& number) {
  const char* next = cursor_;
  for (; next != end_ && *next >= '0' && *next <= '9'; ++next) number = number * 10 + (*next - '0');
  return next - std::exchange(cursor_, next);
}

Scanner::Number Scanner::number() {
  constexpr long kMostExactDigits = 15;
  const char* first = cursor_;
  accept('-');
  uint64_t digits = 0;
  const long whole = read_digits(digits);
  bool valid = whole == 1 || (whole > 1 && cursor_[-whole] != '0');
  const bool has_point = accept('.');
  const long decimals = has_point ? read_digits(digits) : 0;
  if (has_point && decimals == 0) valid = false;
  const bool has_exponent = accept('e') || accept('E');
  if (has_exponent) {
    if (!accept('-')) accept('+');
    valid = read_digits(digits) > 0 && valid;
  }
  const bool is_short = !has_exponent && whole + decimals <= kMostExactDigits;
  if (valid) return {{first, cursor_}, !has_point && !has_exponent, is_short, digits, decimals};
  cursor_ = first;
  fail_quoting("invalid number: ");
}

std::string_view Scanner::string_with_escapes(const char* first) {
  unescaped_.assign(first, cursor_);
  while (!accept('"')) {
    if (at_end()) fail("unexpected end of input, expected closing \"");
    if (peek() == '\\') {
      read_escape();
    } else if (allows_control_characters) {
      unescaped_ += *cursor_++;
    } else {
      fail_quoting("invalid ASCII control character in string: ");
    }
    const char* plain = std::exchange(cursor_, find_special(cursor_, end_));
    unescaped_.append(plain, cursor_);
  }
  return unescaped_;
}

void Scanner::read_escape() {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  if (rest().size() == 1) {
    cursor_ = end_;
    return;
  }
  const char letter = cursor_[1];
  if (letter == 'u') return append_utf8(unescaped_, read_code_point());
  const size_t known = kLetters.find(letter);
  if (known == std::string_view::npos) {
    const bool control = static_cast<uint8_t>(letter) < ' ';
    if (!control && !allows_invalid_escapes) fail_quoting("invalid escape character in string: ");
    if (control && !allows_control_characters) {
      fail_quoting(letter == '\n' ? "Invalid unescaped newline character (\\n) in string: "
                                  : "invalid ASCII control character in string: ");
    }
  }
  unescaped_ += known == std::string_view::npos ? letter : kMeanings[known];
  cursor_ += 2;
}

uint32_t Scanner::read_code_unit() {
  uint32_t unit = 0;
  if (rest().size() < kEscapeLength ||
      std::from_chars(cursor_ + 2, cursor_ + kEscapeLength, unit, 16).ptr != cursor_ + kEscapeLength) {
    fail_quoting("incomplete unicode character escape sequence at ");
  }
  cursor_ += kEscapeLength;
  return unit;
}

uint32_t Scanner::read_code_point() {
  const char* escape = cursor_;
  const uint32_t high = read_code_unit();
  if (!is_high_surrogate(high)) return high;
  const bool paired = rest().starts_with("\\u") && rest().substr(0, kEscapeLength).find('"') == std::string_view::npos;
  const uint32_t low = paired ? read_code_unit() : 0;
  if (!is_low_surrogate(low)) {
    cursor_ = escape;
    fail_quoting(paired ? "invalid surrogate pair at " : "incomplete surrogate pair at ");
  }
  return join_surrogates(high, low);
}

// A few bytes from the cursor on. A last character of several bytes may be cut short, so it is left out.
std::string_view Scanner::excerpt(std::string_view stops) const {
  constexpr size_t kLongest = 32;
  std::string_view text = rest().substr(0, kLongest);
  text = text.substr(0, text.find_first_of(stops));
  while (!text.empty() && is_continuation(text.back())) text.remove_suffix(1);
  if (!text.empty() && text.back() < 0) text.remove_suffix(1);
  return text;
}

void Scanner::fail_quoting(std::string_view complaint) const {
  constexpr std::string_view kStops("\0\n\r\t ", 5);
  if (at_end()) fail(fmt::format("{}EOF", complaint));
  if (kStops.find(peek()) != std::string_view::npos) fail(fmt::format("{}{}", complaint, excerpt({"\0", 1})));
  fail(fmt::format("{}'{}'", complaint, excerpt(kStops)));
}

// Lines are numbered as CRuby's json numbers them, for which the first two are both line 1.
void Scanner::fail(std::string_view complaint) const {
  const std::string_view seen(start_, at_end() ? cursor_ : cursor_ + 1);
  const size_t line_start = seen.rfind('\n') + 1;
  const long line = std::max(std::ranges::count(seen, '\n'), 1L);
  const long column = cursor_ + 1 - (start_ + line_start);
  const Value error =
      make_exception(&constant("ParserError"_sym), fmt::format("{} at line {} column {}", complaint, line, column));
  set_ivar(error, "@line"_sym, Value::fixnum(line));
  set_ivar(error, "@column"_sym, Value::fixnum(column));
  raise_exception(error);
}

}  // namespace rvm::json
