// Backslash escapes. Each reader starts just after the backslash.
#include <fmt/core.h>
#include <utf8proc.h>

#include "gen/syntax/lexer.h"

namespace rvm::syntax {

void Lexer::read_escape(LiteralText& text) {
  if (peek() == 'u') return read_unicode_escape(text);
  if (!is_ascii(peek())) return copy_character(text);
  const int byte = read_byte_escape(false, false);
  if (byte >= 0x80) note_escape(text, Escapes::HighByte);
  text.bytes += static_cast<char>(byte);
}

// The regexp engine reads escapes itself. Only an escaped delimiter, and control and meta characters, are rewritten.
void Lexer::read_regexp_escape(const Quote& quote, LiteralText& text) {
  if (is_one_of(peek(), "cCM")) {
    text.bytes += fmt::format("\\x{:02X}", read_byte_escape(false, false));
    return;
  }
  if (peek() == 'x' && digit_value(peek(1)) >= 16) fail(position_ - 1, "invalid hex escape sequence");
  if (peek() != quote.close || is_one_of(peek(), "$)*+.>?]^|}")) text.bytes += '\\';
  copy_character(text);
}

int Lexer::read_byte_escape(bool in_control, bool in_meta) {
  constexpr std::string_view kLetters = "abefnrstv";
  constexpr std::string_view kBytes = "\a\b\x1b\f\n\r \t\v";
  const Offset begin = position_ - 1;
  int count = 0;
  if (at_end()) fail(begin, "Invalid escape character syntax");
  if (digit_value(peek()) < 8) return read_digits(8, 3, count) & 0xFF;
  const char c = text_[position_++];
  if (const size_t letter = kLetters.find(c); letter != std::string_view::npos) return kBytes[letter];
  if (c == 'x') {
    const int byte = read_digits(16, 2, count);
    if (count == 0) fail(begin, "invalid hex escape sequence");
    return byte;
  }
  if (c == 'M') {
    if (in_meta || peek() != '-') fail(begin, "Invalid meta escape sequence");
    ++position_;
    return read_modified_byte(in_control, true) | 0x80;
  }
  if (c == 'c' || c == 'C') {
    if (in_control || (c == 'C' && peek() != '-')) fail(begin, "Invalid escape character syntax");
    if (c == 'C') ++position_;
    const int byte = read_modified_byte(true, in_meta);
    return byte == '?' ? 0x7F : byte & 0x9F;
  }
  return static_cast<unsigned char>(c);
}

// The character that `\C-` or `\M-` applies to.
int Lexer::read_modified_byte(bool in_control, bool in_meta) {
  const bool is_wide = !is_ascii(peek(peek() == '\\' ? 1 : 0));
  if (is_wide) position_ += peek() == '\\' ? 2 : 1;
  if (at_end() || is_wide || rest().starts_with("\\u")) fail(position_, "Invalid escape character syntax");
  const char c = text_[position_++];
  return c == '\\' ? read_byte_escape(in_control, in_meta) : c;
}

void Lexer::read_unicode_escape(LiteralText& text) {
  const Offset begin = position_++ - 1;
  if (peek() != '{') return append_code_point(text, 4, 4);
  ++position_;
  for (read_indentation(); peek() != '}'; read_indentation()) {
    if (digit_value(peek()) >= 16) fail(begin, "invalid Unicode escape sequence; unterminated Unicode escape");
    append_code_point(text, 1, 6);
    if (digit_value(peek()) < 16) fail(begin, "invalid Unicode escape sequence; maximum length is 6 digits");
  }
  ++position_;
}

void Lexer::append_code_point(LiteralText& text, int least_digits, int most_digits) {
  const Offset begin = position_;
  int count = 0;
  const int code_point = read_digits(16, most_digits, count);
  if (count < least_digits) fail(begin, "too short escape sequence: invalid Unicode escape");
  if (!utf8proc_codepoint_valid(code_point)) {
    fail(begin, code_point > 0x10FFFF ? "invalid Unicode codepoint (too large)" : "invalid Unicode codepoint");
  }
  if (code_point >= 0x80) note_escape(text, Escapes::Unicode);
  utf8proc_uint8_t bytes[4];
  text.bytes.append(bytes, bytes + utf8proc_encode_char(code_point, bytes));
}

int Lexer::read_digits(int base, int most, int& count) {
  int value = 0;
  for (count = 0; count < most && digit_value(peek()) < base; ++count) {
    value = value * base + digit_value(text_[position_++]);
  }
  return value;
}

void Lexer::note_escape(LiteralText& text, Escapes escapes) {
  if (text.escapes != Escapes::Plain && text.escapes != escapes && character_set_ != CharacterSet::Utf8) {
    fail(position_ - 1, fmt::format("UTF-8 mixed within {} source", tree_.encoding));
  }
  if (text.escapes != Escapes::Unicode) text.escapes = escapes;
}

}  // namespace rvm::syntax
