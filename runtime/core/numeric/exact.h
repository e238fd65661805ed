// Exact numbers, which are Integers and Rationals. Nothing here runs Ruby code.
//
// A Rational is in lowest terms, and its denominator is positive.
#pragma once

#include "runtime/object/builtin_classes.h"
#include "runtime/object/shape.h"

namespace rvm {

// Rationals and Complex numbers are frozen objects whose two parts are hidden variables in their first slots.
struct PairLayout {
  Value make(Value first, Value second);

  Module* BuiltinClasses::*klass;
  const char* first_name;
  const char* second_name;
  const Shape* shape = nullptr;
};

inline bool is_rational(Value value) { return value.is<Object>() && &class_of(value) == classes.Rational; }
inline bool is_exact(Value value) { return value.is_integer() || is_rational(value); }

// Every Value that these take is exact.
inline Value numerator_of(Value number) { return number.is<Object>() ? number.as<Object>().inline_slots()[0] : number; }
inline Value denominator_of(Value number) {
  return number.is<Object>() ? number.as<Object>().inline_slots()[1] : Value::fixnum(1);
}

// Of Integers. The first reduces them, and raises ZeroDivisionError.
Value make_rational(Value numerator, Value denominator);
Value make_reduced_rational(Value numerator, Value denominator = Value::fixnum(1));

// An Integer if both operands are, and otherwise a Rational.
Value exact_add(Value left, Value right);
Value exact_subtract(Value left, Value right);
Value exact_multiply(Value left, Value right);
Value exact_negate(Value number);
Value exact_quotient(Value left, Value right);  // Always a Rational.

Value exact_floor(Value number);
Value exact_round(Value number);       // Halves go away from zero.
Value exact_simplified(Value number);  // An Integer if it is whole.
int exact_compare(Value left, Value right);
double exact_to_double(Value number);
Value rational_from_double(double number);  // Raises FloatDomainError.
Value power_of_ten(long exponent);          // The exponent is not negative.

}  // namespace rvm
