// The plain C functions and tables that libruby exports, and that its headers put in place of the C library's.
#include <unistd.h>

#include <array>
#include <charconv>
#include <clocale>
#include <cstdlib>
#include <cstring>

#include "runtime/capi/api/api.h"

namespace rvm::capi {
namespace {

constexpr std::array<signed char, 256> digit_values() {
  std::array<signed char, 256> values = {};
  for (int byte = 0; byte < 256; ++byte) {
    const int letter = (byte | 0x20) - 'a';
    values[byte] = static_cast<signed char>(byte >= '0' && byte <= '9'                  ? byte - '0'
                                            : letter >= 0 && letter < 26 && byte >= 'A' ? letter + 10
                                                                                        : -1);
  }
  return values;
}

locale_t c_locale() {
  static const locale_t locale = newlocale(LC_ALL_MASK, "C", nullptr);
  return locale;
}

}  // namespace

extern "C" {
extern const std::array<signed char, 256> ruby_digit36_to_number_table = digit_values();
extern const char ruby_hexdigits[] = "0123456789abcdef0123456789ABCDEF";
}

// A negative length means up to the first byte that is no digit.
RVM_API unsigned long ruby_scan_digits(const char* text, long length, int base, size_t* used, int* overflows) {
  unsigned long number = 0;
  *overflows = 0;
  for (*used = 0; *used != static_cast<size_t>(length); ++*used) {
    const int digit = ruby_digit36_to_number_table[static_cast<unsigned char>(text[*used])];
    if (digit < 0 || digit >= base) break;
    *overflows |= __builtin_mul_overflow(number, base, &number) | __builtin_add_overflow(number, digit, &number);
  }
  return number;
}

RVM_API unsigned long ruby_scan_hex(const char* text, long length, size_t* used) {
  int overflows = 0;
  return ruby_scan_digits(text, length, 16, used, &overflows);
}

RVM_API unsigned long ruby_scan_oct(const char* text, long length, size_t* used) {
  int overflows = 0;
  return ruby_scan_digits(text, length, 8, used, &overflows);
}

RVM_API unsigned long ruby_strtoul(const char* text, char** end, int base) {
  return strtoul_l(text, end, base, c_locale());
}

// It reads no words, such as "inf".
RVM_API double ruby_strtod(const char* text, char** end) {
  if (!is_letter(text[std::strspn(text, " \t\n\v\f\r+-")])) return strtod_l(text, end, c_locale());
  if (end != nullptr) *end = const_cast<char*>(text);
  return 0;
}

RVM_API void ruby_qsort(void* items, size_t count, size_t size, int (*compare)(const void*, const void*, void*),
                        void* data) {
  qsort_r(items, count, size, compare, data);
}

RVM_API int rb_memcicmp(const unsigned char* left, const unsigned char* right, long count) {
  const auto lower = [](int byte) { return is_letter(byte) ? byte | 0x20 : byte; };
  for (long index = 0; index < count; ++index) {
    if (const int difference = lower(left[index]) - lower(right[index])) return difference;
  }
  return 0;
}

RVM_API char* ruby_getcwd() { return getcwd(nullptr, 0); }
RVM_API void ruby_setenv(const char* name, const char* value) {
  value != nullptr ? setenv(name, value, 1) : unsetenv(name);
}
RVM_API void ruby_unsetenv(const char* name) { unsetenv(name); }

// libruby has these two where the C library is older than 2.38.

RVM_API size_t rvm_strlcpy(char* target, const char* source, size_t room) asm("strlcpy");
RVM_API size_t rvm_strlcat(char* target, const char* source, size_t room) asm("strlcat");

size_t rvm_strlcpy(char* target, const char* source, size_t room) {
  const std::string_view text = source;
  if (room != 0) target[text.copy(target, room - 1)] = '\0';
  return text.size();
}

size_t rvm_strlcat(char* target, const char* source, size_t room) {
  const size_t used = strnlen(target, room);
  return used + rvm_strlcpy(target + used, source, room - used);
}

}  // namespace rvm::capi
