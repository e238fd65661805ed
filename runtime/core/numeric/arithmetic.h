// The comparisons of Integer and Float, which work alike for both.
#pragma once

#include <cmath>
#include <functional>

#include "runtime/core/numeric/numeric.h"

namespace rvm {

// The order of two Integers or Floats, as a number to compare with zero: NaN if either is.
inline double real_order(Value left, Value right) {
  if (left.is_integer() && right.is_integer()) return integer_compare(left, right);
  if (left.is_integer()) return std::isnan(right.as_float()) ? NAN : integer_compare_double(left, right.as_float());
  if (right.is_integer()) return -real_order(right, left);
  const double first = left.as_float();
  const double second = right.as_float();
  return first == second ? 0 : first - second;
}

// What <=> gives for such an order.
inline Value order_to_value(double order) {
  return std::isnan(order) ? Value::nil() : Value::fixnum((order > 0) - (order < 0));
}

// Defines ==, ===, <, <=, > and >=.
void define_real_comparisons(ClassBuilder& klass);

}  // namespace rvm
