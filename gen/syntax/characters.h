// What the lexer needs to know about characters: ASCII classes, and how long a character is in the source's encoding.
#pragma once

#include <cstddef>
#include <string_view>

namespace rvm::syntax {

constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_upper(c) || (c >= 'a' && c <= 'z'); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_name_start(char c) { return is_letter(c) || c == '_' || !is_ascii(c); }
constexpr bool is_name_part(char c) { return is_name_start(c) || is_digit(c); }
// The sets are short, and a call of memchr would cost more than the answer.
inline bool is_one_of(char c, std::string_view set) {
  bool found = false;
  for (const char member : set) found |= member == c;
  return found;
}
inline char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

// The value of a digit in any base up to 16, or 16 for a character that is none.
inline int digit_value(char c) {
  if (is_digit(c)) return c - '0';
  return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : 16;
}

bool equals_ignoring_case(std::string_view left, std::string_view right);

// Encodings grouped by the shape of their characters.
enum class CharacterSet { Utf8, Ascii, SingleByte, ShiftJis, Euc, DoubleByte };

CharacterSet character_set_of(std::string_view encoding);

// The length in bytes of the character that starts `text`, or zero if it is malformed.
size_t character_length(CharacterSet set, std::string_view text);

bool starts_with_capital(CharacterSet set, std::string_view name);

}  // namespace rvm::syntax
