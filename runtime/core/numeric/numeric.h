// What the numeric classes share: coercion, and the arithmetic of Floats.
#pragma once

#include "runtime/core/numeric/exact.h"
#include "runtime/interp/native.h"
#include "runtime/object/bignum.h"

namespace rvm {

// `left name right` by way of `right.coerce(left)`.
Value coerce_and_apply(Value left, Symbol name, Value right);
Value coerce_and_try(Value left, Symbol name, Value right);     // Nil if they cannot be coerced.
Value coerce_and_compare(Value left, Value right);              // <=>: nil if they cannot be coerced.
Value coerce_and_relate(Value left, Symbol name, Value right);  // <, <=, > and >=.

[[noreturn]] void raise_not_coercible(Value left, Value right);
[[noreturn]] void raise_comparison_failure(Value left, Value right);
// Turns the result of `left <=> right` into -1, 0 or 1.
int comparison_sign(Value order, Value left, Value right);

inline bool is_real_primitive(Value value) { return value.is_float() || value.is_integer(); }
// Of an Integer or a Float.
inline double primitive_to_double(Value number) {
  return number.is_float() ? number.as_float() : integer_to_double(number);
}

double float_modulo(double left, double right);
Value float_divmod(double left, double right);
Value float_power(double base, double exponent);  // A Complex for a root of a negative number.

Value rational_power(Value base, Value exponent);  // The base is exact.

bool is_numeric(Value value);            // Any kind of Numeric.
Value convert_to_rational(Value value);  // Kernel#Rational.

void define_coercion();
void define_integer();
void define_float();
void define_rounding();
void define_conversions();
void define_math();
void define_rational();
void define_complex();
void define_random();

}  // namespace rvm
