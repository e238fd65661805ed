// Making Ranges, testing what they cover, and using them as indices.
#include <algorithm>
#include <bit>
#include <climits>

#include "runtime/core/collection/collection.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/arithmetic.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

void initialise(Range& self, Value first, Value last, std::optional<bool> exclusive) {
  check_not_frozen(self);
  if (self.initialised()) raise_error(classes.NameError, "'initialize' called twice");
  Range::check_ends(first, last);
  self.initialise(first, last, exclusive.value_or(false));
  if (&class_of(self) == classes.Range) freeze(self);
}

Value initialise_copy(Range& self, Range& other) {
  if (&self == &other) return self;
  check_not_frozen(self);
  self.initialise(other.first(), other.last(), other.exclusive());
  return self;
}

// Null unless both ends are fixnums.
Array* list_fixnums(Range& self) {
  if (!self.first().is_fixnum() || !self.last().is_fixnum() || !has_builtin_method(self, "each"_sym)) return nullptr;
  const long end = self.last().as_fixnum() + (self.exclusive() ? 0 : 1);
  Array& numbers = Array::make(std::max(end - self.first().as_fixnum(), 0L));
  for (long number = self.first().as_fixnum(); number < end; ++number) numbers.push(Value::fixnum(number));
  return &numbers;
}

// Floats in their order, as Integers, so that a search can halve the number of those left.
long float_to_ordinal(double number) {
  const auto magnitude = std::bit_cast<long>(std::fabs(number));
  return number < 0 ? -magnitude : magnitude;
}

double ordinal_to_float(long ordinal) {
  return ordinal < 0 ? -std::bit_cast<double>(-ordinal) : std::bit_cast<double>(ordinal);
}

Value begin_of(Range& self) { return self.first(); }
Value end_of(Range& self) { return self.last(); }
bool excludes_end(Range& self) { return self.exclusive(); }

}  // namespace

double loose_order(Value left, Value right) {
  if (is_real_primitive(left) && is_real_primitive(right)) {
    const double order = real_order(left, right);
    return order == 0 || std::isnan(order) ? order : std::copysign(1, order);
  }
  if (left.is<String>() && right.is<String>() && has_builtin_method(left, "<=>"_sym))
    return compare_strings(left.as<String>(), right.as<String>());
  const Value order = send_comparison(left, right);
  return order.is_nil() ? NAN : static_cast<double>(comparison_sign(order, left, right));
}

bool range_covers(Range& range, Value value) {
  if (!range.first().is_nil() && !(loose_order(range.first(), value) <= 0)) return false;
  if (range.last().is_nil()) return true;
  const double order = loose_order(value, range.last());
  return range.exclusive() ? order < 0 : order <= 0;
}

Stretch stretch_of(const Range& range, long length) {
  long start = range.first().is_nil() ? 0 : to_long(range.first());
  long end = range.last().is_nil() ? -1 : to_long(range.last());
  if (start < 0) start += length;
  if (start < 0) return {start, 0};
  if (end < 0) end += length;
  if ((!range.exclusive() || range.last().is_nil()) && end < LONG_MAX) ++end;
  return {start, end > start ? end - start : 0};
}

Stretch checked_stretch_of(const Range& range, long length) {
  const Stretch stretch = stretch_of(range, length);
  if (stretch.start < 0) raise_error(classes.RangeError, "{} out of range", inspect(range));
  return stretch;
}

void define_range() {
  ClassBuilder range(classes.Range);
  range.allocator([](Module& klass) -> Value { return Range::allocate(initial_shape(klass)); });
  range.private_method("initialize", initialise);
  range.private_method("initialize_copy", initialise_copy);
  range.method("begin", begin_of, Effects::Pure);
  range.method("end", end_of, Effects::Pure);
  range.method("exclude_end?", excludes_end, Effects::Pure);
  range.method("===", range_covers);
  define_primitive("range_covers?", range_covers);
  define_primitive("range_fixnums", list_fixnums, Effects::Pure);
  define_primitive("loose_order", loose_order);
  define_primitive("float_to_ordinal", float_to_ordinal, Effects::Pure);
  define_primitive("ordinal_to_float", ordinal_to_float, Effects::Pure);
}

}  // namespace rvm
