// Arithmetic on numbers of any class. Each function answers as sending the operator would, and skips the call where
// the operands are core numbers and the operator has not been replaced.
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

Value number_add(Value left, Value right);
Value number_subtract(Value left, Value right);
Value number_multiply(Value left, Value right);
Value number_quo(Value left, Value right);
Value number_negate(Value number);
Value number_abs(Value number);
bool number_equal(Value left, Value right);
bool number_less(Value left, Value right);
double number_to_double(Value number);  // By `to_f`.

inline bool number_is_zero(Value number) { return number_equal(number, Value::fixnum(0)); }
inline bool number_is_negative(Value number) { return number_less(number, Value::fixnum(0)); }
bool is_exact_zero(Value value);  // A Numeric that equals zero, and is no Float.
bool is_real_number(Value value);

}  // namespace rvm
