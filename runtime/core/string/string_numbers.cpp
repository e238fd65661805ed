// Reading numbers from Strings.
#include <algorithm>

#include "runtime/core/encoding/text.h"
#include "runtime/core/numeric/number_text.h"
#include "runtime/core/string/string_area.h"

namespace rvm {
namespace {

// Nothing unless the text starts with a few digits, after which the number plainly ends.
std::optional<long> short_integer(std::string_view text, int base) {
  constexpr size_t kMostDigits = 15;
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  long number = 0;
  size_t count = 0;
  for (; count < text.size(); ++count) {
    const int digit = hex_digit_value(text[count]);
    if (digit < 0 || digit >= base) break;
    if (count == kMostDigits) return std::nullopt;
    number = number * base + digit;
  }
  const bool may_go_on = count < text.size() && (number == 0 || text[count] == '_');
  return count == 0 || may_go_on ? std::nullopt : std::optional(is_negative ? -number : number);
}

Value to_i(String& self, std::optional<int> given_base) {
  check_ascii_compatible(self);
  const int base = given_base.value_or(10);
  if (base < 0) raise_error(classes.ArgumentError, "invalid radix {}", base);
  const std::optional<long> number = base >= 2 && base <= 16 ? short_integer(self.view(), base) : std::nullopt;
  return number ? Value::fixnum(*number) : parse_integer(self.view(), base, false);
}

Value oct(String& self) {
  check_ascii_compatible(self);
  const std::string_view text = self.view();
  const size_t first = text.find_first_not_of(" \t\n\v\f\r+-");
  return parse_integer(text, first != std::string_view::npos && text[first] == '0' ? 0 : 8, false);
}

double to_f(String& self) {
  check_ascii_compatible(self);
  return parse_float(self.view(), false).value_or(0);
}

}  // namespace

void define_string_numbers(ClassBuilder& string) {
  string.method("to_i", to_i, Effects::Pure);
  string.method(
      "hex", [](String& self) { return to_i(self, 16); }, Effects::Pure);
  string.method("oct", oct, Effects::Pure);
  string.method("to_f", to_f, Effects::Pure);
  define_primitive(
      "string_digits?", [](String& self) { return !self.empty() && std::ranges::all_of(self.view(), is_digit); },
      Effects::Pure);
}

}  // namespace rvm
