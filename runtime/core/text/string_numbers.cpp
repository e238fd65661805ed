// Reading numbers from Strings.
#include <charconv>

#include "runtime/core/numeric/number_text.h"
#include "runtime/core/text/text.h"

namespace rvm {
namespace {

Value to_i(String& self, std::optional<int> base) {
  check_ascii_compatible(self);
  if (base && *base < 0) raise_error(classes.ArgumentError, "invalid radix {}", *base);
  const std::string_view text = self.view();
  long number = 0;
  const bool is_plain = !base && std::from_chars(text.begin(), text.end(), number).ptr == text.end() && number != 0;
  return is_plain ? Value::integer(number) : parse_integer(text, base.value_or(10), false);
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
}

}  // namespace rvm
