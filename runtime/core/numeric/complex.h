// Complex numbers, whose parts are any real numbers and keep their exactness.
#pragma once

#include "runtime/core/numeric/exact.h"

namespace rvm {

inline bool is_complex(Value value) { return value.is<Object>() && &class_of(value) == classes.Complex; }
inline Value real_part(Value complex) { return complex.as<Object>().inline_slots()[0]; }
inline Value imaginary_part(Value complex) { return complex.as<Object>().inline_slots()[1]; }

Value make_complex(Value real, Value imaginary);
Value make_polar_complex(Value radius, Value angle);
Value complex_magnitude(Value complex);  // Exact if the number is, and lies on an axis.
double complex_angle(Value complex);

// The second operand may be anything.
Value complex_add(Value complex, Value other);
Value complex_subtract(Value complex, Value other);
Value complex_multiply(Value complex, Value other);
Value complex_quo(Value complex, Value other);
Value complex_fdiv(Value complex, Value other);
Value complex_power(Value complex, Value exponent);

}  // namespace rvm
