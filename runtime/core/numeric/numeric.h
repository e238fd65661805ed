// What the numeric classes share: coercion, and the parts of a Rational.
#pragma once

#include "runtime/interp/native.h"
#include "runtime/object/bignum.h"

namespace rvm {

// `left name right` by way of `right.coerce(left)`.
Value coerce_and_apply(Value left, Symbol name, Value right);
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

bool is_rational(Value value);
Value make_rational(Value numerator, Value denominator);  // Of Integers; reduces them.
Value rational_numerator(Value rational);
Value rational_denominator(Value rational);
Value make_complex(Value real, Value imaginary);

void define_coercion();
void define_integer();
void define_float();
void define_rounding();
void define_number_text();
void define_math();
void define_rational();
void define_random();

}  // namespace rvm
