// Adding, multiplying, dividing and raising Complex numbers. The order of the steps decides how Floats round.
#include <cmath>

#include "runtime/core/numeric/complex.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/core/numeric/operations.h"

namespace rvm {
namespace {

const Value kZero = Value::fixnum(0);
const Value kOne = Value::fixnum(1);
const Value kTwo = Value::fixnum(2);

PairLayout complex_layout{&BuiltinClasses::Complex, "@__real", "@__imaginary"};

struct Parts {
  Value real;
  Value imaginary;
};

Parts parts_of(Value complex) { return {real_part(complex), imaginary_part(complex)}; }
Value join(Parts parts) { return make_complex(parts.real, parts.imaginary); }

bool is_infinite(Value part) { return part.is_float() && std::isinf(part.as_float()); }

// Infinity times zero counts as zero here, so that one infinite part does not make the other NaN.
Value part_product(Value left, Value right) {
  if (is_infinite(left) && number_is_zero(right)) left = Value::real(std::copysign(1, left.as_float()));
  if (is_infinite(right) && number_is_zero(left)) right = Value::real(std::copysign(1, right.as_float()));
  return number_multiply(left, right);
}

Parts product(Parts left, Parts right) {
  return {number_subtract(part_product(left.real, right.real), part_product(left.imaginary, right.imaginary)),
          number_add(part_product(left.real, right.imaginary), part_product(left.imaginary, right.real))};
}

Value number_fdiv(Value left, Value right) { return call(left, "fdiv"_sym, right); }
Value simplified(Value part) { return is_rational(part) ? exact_simplified(part) : part; }

// Dividing by the larger part of the divisor first keeps the intermediate numbers in range.
template <Value (*kDivide)(Value, Value)>
Value divide(Value self, Symbol name, Value divisor) {
  auto [real, imaginary] = parts_of(self);
  if (is_complex(divisor)) {
    auto [larger, smaller] = parts_of(divisor);
    const bool upright = !number_less(number_abs(smaller), number_abs(larger));
    if (upright) std::swap(larger, smaller);
    const Value ratio = kDivide(smaller, larger);
    const Value scaled_real = number_multiply(real, ratio);
    const Value scaled_imaginary = number_multiply(imaginary, ratio);
    divisor = number_multiply(larger, number_add(kOne, number_multiply(ratio, ratio)));
    const Value new_real = upright ? number_add(scaled_real, imaginary) : number_add(real, scaled_imaginary);
    imaginary = upright ? number_subtract(scaled_imaginary, real) : number_subtract(imaginary, scaled_real);
    real = new_real;
  } else if (!is_real_number(divisor)) {
    return coerce_and_apply(self, name, divisor);
  }
  return join({simplified(kDivide(real, divisor)), simplified(kDivide(imaginary, divisor))});
}

Value number_power(Value base, Value exponent) { return call(base, "**"_sym, exponent); }

Value zero_like(Value number) {
  if (number.is_float()) return Value::real(0);
  return is_rational(number) ? make_reduced_rational(kZero) : kZero;
}

// A number on an axis or a diagonal: one of its parts, and its angle in eighths of a turn.
struct Spoke {
  Value length;
  long eighths;
};

std::optional<Spoke> spoke_of(Parts parts) {
  const auto along = [](Value length, long eighths) {
    return number_is_negative(length) ? Spoke{number_negate(length), eighths + 4} : Spoke{length, eighths};
  };
  if (number_is_zero(parts.imaginary)) return along(parts.real, 0);
  if (number_is_zero(parts.real)) return along(parts.imaginary, 2);
  if (number_equal(parts.real, parts.imaginary)) return along(parts.real, 1);
  if (number_equal(parts.real, number_negate(parts.imaginary))) return along(parts.imaginary, 3);
  return std::nullopt;
}

// Its powers lie on the axes and diagonals too, however large the exponent.
Value spoke_power(Spoke spoke, Value exponent) {
  static constexpr int kCosineSigns[] = {1, 1, 0, -1, -1, -1, 0, 1};
  const bool diagonal = spoke.eighths % 2 != 0;
  Value length = diagonal ? number_power(number_multiply(number_multiply(kTwo, spoke.length), spoke.length),
                                         integer_divide(exponent, kTwo))
                          : number_power(spoke.length, exponent);
  if (diagonal && integer_is_odd(exponent)) length = number_multiply(length, spoke.length);
  const auto part = [&](unsigned long eighths) {
    const int sign = kCosineSigns[eighths % 8];
    if (sign == 0) return zero_like(length);
    return sign > 0 ? length : number_negate(length);
  };
  const unsigned long eighths = integer_low_word(exponent) * spoke.eighths;
  return make_complex(part(eighths), part(eighths + 6));
}

// By repeated squaring. The count is positive.
Value whole_power(Parts base, long count) {
  Parts result = base;
  while (--count > 0) {
    for (; count % 2 == 0; count /= 2) {
      base = {number_subtract(number_multiply(base.real, base.real), number_multiply(base.imaginary, base.imaginary)),
              number_multiply(number_multiply(kTwo, base.real), base.imaginary)};
    }
    result = product(result, base);
  }
  return join(result);
}

Value power_by_angle(Value self, Value exponent) {
  const Value radius = complex_magnitude(self);
  const Value angle = Value::real(complex_angle(self));
  if (!is_complex(exponent))
    return make_polar_complex(number_power(radius, exponent), number_multiply(angle, exponent));
  const auto [real, imaginary] = parts_of(exponent);
  const Value logarithm = Value::real(std::log(to_double(radius)));
  const Value growth = number_subtract(number_multiply(real, logarithm), number_multiply(imaginary, angle));
  return make_polar_complex(Value::real(std::exp(to_double(growth))),
                            number_add(number_multiply(angle, real), number_multiply(imaginary, logarithm)));
}

}  // namespace

Value make_complex(Value real, Value imaginary) { return complex_layout.make(real, imaginary); }

Value make_polar_complex(Value radius, Value angle) {
  const Value zero = Value::real(0);
  if (number_is_zero(radius) || number_is_zero(angle)) return make_complex(radius, zero);
  const double radians = to_double(angle);
  if (angle.is_float()) {
    if (radians == M_PI) return make_complex(number_negate(radius), zero);
    if (radians == M_PI_2) return make_complex(zero, radius);
    if (radians == M_PI_2 + M_PI) return make_complex(zero, number_negate(radius));
  }
  return join({number_multiply(radius, Value::real(std::cos(radians))),
               number_multiply(radius, Value::real(std::sin(radians)))});
}

Value complex_magnitude(Value complex) {
  const auto [real, imaginary] = parts_of(complex);
  if (!real.is_float() && !imaginary.is_float()) {
    if (number_is_zero(real)) return number_abs(imaginary);
    if (number_is_zero(imaginary)) return number_abs(real);
  }
  return Value::real(std::hypot(number_to_double(real), number_to_double(imaginary)));
}

double complex_angle(Value complex) {
  return std::atan2(number_to_double(imaginary_part(complex)), number_to_double(real_part(complex)));
}

Value complex_add(Value complex, Value other) {
  const auto [real, imaginary] = parts_of(complex);
  if (is_complex(other))
    return join({number_add(real, real_part(other)), number_add(imaginary, imaginary_part(other))});
  if (!is_real_number(other)) return coerce_and_apply(complex, "+"_sym, other);
  return make_complex(number_add(real, other), imaginary);
}

Value complex_subtract(Value complex, Value other) {
  const auto [real, imaginary] = parts_of(complex);
  if (is_complex(other)) {
    return join({number_subtract(real, real_part(other)), number_subtract(imaginary, imaginary_part(other))});
  }
  if (!is_real_number(other)) return coerce_and_apply(complex, "-"_sym, other);
  return make_complex(number_subtract(real, other), imaginary);
}

Value complex_multiply(Value complex, Value other) {
  if (is_complex(other)) return join(product(parts_of(complex), parts_of(other)));
  if (!is_real_number(other)) return coerce_and_apply(complex, "*"_sym, other);
  return join({number_multiply(real_part(complex), other), number_multiply(imaginary_part(complex), other)});
}

Value complex_quo(Value complex, Value other) { return divide<number_quo>(complex, "quo"_sym, other); }
Value complex_fdiv(Value complex, Value other) { return divide<number_fdiv>(complex, "fdiv"_sym, other); }

Value complex_power(Value complex, Value exponent) {
  if (is_exact_zero(exponent)) return make_complex(kOne, kZero);
  exponent = simplified(exponent);
  if (is_complex(exponent) && is_exact_zero(imaginary_part(exponent))) exponent = real_part(exponent);
  if (exponent == kOne) return complex;
  if (!is_complex(exponent) && !is_real_number(exponent)) return coerce_and_apply(complex, "**"_sym, exponent);
  const Parts parts = parts_of(complex);
  if (const auto spoke = exponent.is_integer() ? spoke_of(parts) : std::nullopt) return spoke_power(*spoke, exponent);
  if (!exponent.is_fixnum()) return power_by_angle(complex, exponent);
  const long count = exponent.as_fixnum();
  if (count > 0) return whole_power(parts, count);
  return whole_power(parts_of(complex_quo(make_complex(make_reduced_rational(kOne), kZero), complex)), -count);
}

}  // namespace rvm
