// Adding up an Array of fixnums and Floats without sending `+`.
#include <cmath>

#include "runtime/core/collection/collection.h"
#include "runtime/object/bignum.h"

namespace rvm {
namespace {

// Adds the fixnums at the front, and leaves the rest in `values`.
Value add_leading_fixnums(Values& values, long start) {
  __int128 total = start;
  size_t count = 0;
  for (; count < values.size() && values[count].is_fixnum(); ++count) total += values[count].as_fixnum();
  values = values.subspan(count);
  const Value high = integer_shift_left(Value::integer(static_cast<long>(total >> 64)), 64);
  return integer_add(high, integer_from_unsigned(static_cast<unsigned long>(total)));
}

// Keeps track of the rounding error, by Kahan and Babuska's method.
std::optional<double> add_floats(Values values, double total) {
  double error = 0;
  for (const Value value : values) {
    if (!value.is_float() && !value.is_fixnum()) return std::nullopt;
    const double number = value.is_fixnum() ? static_cast<double>(value.as_fixnum()) : value.as_float();
    const double sum = total + number;
    if (std::isfinite(sum)) {
      error += std::fabs(total) >= std::fabs(number) ? total - sum + number : number - sum + total;
    }
    total = sum;
  }
  return error == 0 ? total : total + error;
}

// Nil if anything else is among them.
Value sum(Array& self, Value start) {
  Values rest = self.values();
  if (!start.is_fixnum() && !start.is_float()) return Value::nil();
  const Value whole = start.is_fixnum() ? add_leading_fixnums(rest, start.as_fixnum()) : start;
  if (rest.empty()) return whole;
  return native::to_value(add_floats(rest, whole.is_float() ? whole.as_float() : integer_to_double(whole)));
}

bool has_builtin_plus(Value value) { return has_builtin_method(value, "+"_sym); }

}  // namespace

void define_array_sums() {
  define_primitive("array_sum", sum, Effects::Pure);
  define_primitive("builtin_plus?", has_builtin_plus, Effects::Pure);
}

}  // namespace rvm
