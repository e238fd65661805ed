// Adding up an Array of fixnums and Floats without sending `+`, and folding one with any other operator.
#include <cmath>

#include "runtime/core/collection/collection.h"
#include "runtime/object/bignum.h"
#include "runtime/object/module.h"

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

// Null unless the operator of this value is native and anyone may call it.
const Method* plain_operator(Value value, Symbol name) {
  const Method* method = find_method(class_of(value), name);
  const bool is_plain = method != nullptr && method->kind == MethodKind::Native && method->original_name == name;
  return is_plain && method->visibility == Visibility::Public ? method : nullptr;
}

// `inject` with an operator, over the elements from `start` on.
Value fold(Array& self, long start, Value total, Symbol name) {
  long index = start;
  // No Ruby code runs between two fixnums, so one look at the method is enough.
  const Method* method = total.is_fixnum() ? plain_operator(total, name) : nullptr;
  if (method != nullptr && name == "+"_sym && start < self.size()) {
    Values rest = self.values().subspan(start);
    total = add_leading_fixnums(rest, total.as_fixnum());
    index = self.size() - std::ssize(rest);
  } else if (method != nullptr && (name == "*"_sym || name == "-"_sym || name == "^"_sym || name == "|"_sym)) {
    for (; index < self.size() && total.is_fixnum() && self[index].is_fixnum(); ++index) {
      total = method->native(total, {self.values().subspan(index, 1)});
    }
  }
  for (; index < self.size(); ++index) {
    const Value element = self[index];
    total = checked(try_call_public(total, name, {Values(&element, 1)}));
    poll();
  }
  return total;
}

}  // namespace

void define_array_sums() {
  define_primitive("array_sum", sum, Effects::Pure);
  define_primitive("array_fold", fold);
}

}  // namespace rvm
