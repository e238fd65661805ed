// Reading the pieces of a date from the front of some text.
#pragma once

#include <string_view>

#include "runtime/core/time/calendar.h"

namespace rvm::date {

inline bool is_digit(char character) { return character >= '0' && character <= '9'; }
inline bool is_letter(char character) { return (character | 0x20) >= 'a' && (character | 0x20) <= 'z'; }
inline bool is_space(char character) { return character == ' ' || (character >= '\t' && character <= '\r'); }

// Zero if there are no digits.
inline Whole number_from(std::string_view digits) { return Whole(integer_from_digits(digits, 10)); }

struct TextCursor {
  char peek(size_t ahead = 0) const { return ahead < rest.size() ? rest[ahead] : '\0'; }

  bool take(char wanted) {
    const bool found = rest.starts_with(wanted);
    if (found) rest.remove_prefix(1);
    return found;
  }

  // In either case.
  bool take_word(std::string_view word) {
    const bool found = starts_with_ignoring_case(rest, word);
    if (found) rest.remove_prefix(word.size());
    return found;
  }

  template <class Test>
  std::string_view take_while(Test test, size_t most = std::string_view::npos) {
    size_t count = 0;
    while (count < most && count < rest.size() && test(rest[count])) ++count;
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }

  std::string_view take_digits(size_t most = std::string_view::npos) { return take_while(is_digit, most); }
  void skip_spaces() { take_while(is_space); }

  std::string_view rest;
};

}  // namespace rvm::date
