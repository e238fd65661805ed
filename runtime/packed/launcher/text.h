// The launcher's share of <string.h>.
#pragma once

#include <cstddef>

namespace rvm::packed {

inline size_t length_of(const char* text) {
  size_t length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

// These two return the new end, and write no NUL.
inline char* append(char* end, const char* text) {
  while (*text != '\0') *end++ = *text++;
  return end;
}

inline char* append(char* end, int number) {
  if (number >= 10) end = append(end, number / 10);
  *end = static_cast<char>('0' + number % 10);
  return end + 1;
}

// What follows the prefix, or null if the text does not start with it.
inline const char* after(const char* text, const char* prefix) {
  for (; *prefix != '\0'; ++text, ++prefix) {
    if (*text != *prefix) return nullptr;
  }
  return text;
}

}  // namespace rvm::packed
