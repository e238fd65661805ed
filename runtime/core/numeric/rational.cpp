// The methods of Rational, and those of Float and Integer that make one.
#include <cfloat>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/arithmetic.h"
#include "runtime/core/numeric/complex.h"
#include "runtime/core/numeric/operations.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/hash_keys.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

const Value kZero = Value::fixnum(0);
const Value kOne = Value::fixnum(1);

int sign_of(Value self) { return integer_sign(numerator_of(self)); }
Value to_f(Value self) { return Value::real(exact_to_double(self)); }
Value to_r(Value exact) { return exact.is_integer() ? make_reduced_rational(exact) : exact; }

template <SymbolSpelling kName, Value (*kExact)(Value, Value), class OnFloats>
Value arithmetic(Value self, Value other) {
  if (is_exact(other)) return kExact(self, other);
  if (other.is_float()) return Value::real(OnFloats{}(exact_to_double(self), other.as_float()));
  return coerce_and_apply(self, operator""_sym<kName>(), other);
}

constexpr auto kDivide = arithmetic<"/", exact_quotient, std::divides<>>;

Value fdiv(Value self, Value other) {
  if (number_is_zero(other)) return kDivide(self, Value::real(0));
  const Value quotient = kDivide(self, other);
  return is_rational(quotient) ? to_f(quotient) : quotient;
}

Value whole_power(Value self, Value exponent) {
  const Value base = integer_sign(exponent) < 0 ? exact_quotient(kOne, self) : self;
  const Value count = integer_abs(exponent);
  return make_reduced_rational(integer_power(numerator_of(base), count), integer_power(denominator_of(base), count));
}

Value power(Value self, Value exponent) {
  if (exponent.is_float()) return float_power(exact_to_double(self), exponent.as_float());
  if (is_exact_zero(exponent)) return make_reduced_rational(kOne);
  if (!is_exact(exponent)) return coerce_and_apply(self, "**"_sym, exponent);
  const Value base = exact_simplified(self);
  if (denominator_of(exponent) == kOne || base == kZero || base == kOne) {
    return whole_power(self, numerator_of(exponent));
  }
  return float_power(exact_to_double(self), exact_to_double(exponent));
}

Value compare(Value self, Value other) {
  if (is_exact(other)) return Value::fixnum(exact_compare(self, other));
  return other.is_float() ? order_to_value(real_order(to_f(self), other)) : coerce_and_compare(self, other);
}

bool equals(Value self, Value other) {
  if (other.is_float()) return exact_to_double(self) == other.as_float();
  if (!is_exact(other)) return equal(other, self);
  return integer_compare(numerator_of(self), numerator_of(other)) == 0 &&
         integer_compare(denominator_of(self), denominator_of(other)) == 0;
}

Value coerce(Value self, Value other) {
  if (is_exact(other)) return Array::of(to_r(other), self);
  if (other.is_float()) return Array::of(other, to_f(self));
  if (!is_complex(other)) raise_error(classes.TypeError, "{} can't be coerced into Rational", class_name_of(other));
  if (!is_exact_zero(imaginary_part(other))) return Array::of(other, make_complex(self, kZero));
  return Array::of(convert_to_rational(real_part(other)), self);
}

long hash_rational(Value self) {
  return combine_hashes(hash_number(numerator_of(self)), hash_number(denominator_of(self)));
}

std::string text_of(Value self) {
  return integer_to_text(numerator_of(self)) + '/' + integer_to_text(denominator_of(self));
}

Value ceiling_of(Value number) {
  if (number.is_float()) return integer_from_double(std::ceil(number.as_float()));
  return is_exact(number) ? integer_negate(exact_floor(exact_negate(number))) : to_integer(call(number, "ceil"_sym));
}

Value reciprocal_of(Value number) { return number_quo(number.is_float() ? Value::real(1) : kOne, number); }

// The fraction with the smallest denominator between two numbers, from their continued fractions.
Value simplest_between(Value low, Value high) {
  Value numerator = kOne, denominator = kZero, earlier_numerator = kZero, earlier_denominator = kOne;
  const auto extend = [&](Value term) {
    earlier_numerator = std::exchange(numerator, integer_add(integer_multiply(term, numerator), earlier_numerator));
    earlier_denominator =
        std::exchange(denominator, integer_add(integer_multiply(term, denominator), earlier_denominator));
  };
  Value term;
  while (!number_less(term = ceiling_of(low), high)) {
    term = integer_subtract(term, kOne);
    extend(term);
    const Value next_low = reciprocal_of(number_subtract(high, term));
    high = reciprocal_of(number_subtract(low, term));
    low = next_low;
  }
  extend(term);
  return make_rational(numerator, denominator);
}

// `number` is a Float or a Rational.
Value simplest_near(Value number, Value margin) {
  if (number_is_negative(number)) return exact_negate(simplest_near(number_negate(number), margin));
  const Value low = number_subtract(number, margin);
  const Value high = number_add(number, margin);
  return number_equal(low, high) ? convert_to_rational(number) : simplest_between(low, high);
}

Value rationalize(Value self, std::optional<Value> tolerance) {
  return tolerance ? simplest_near(self, number_abs(*tolerance)) : self;
}

// Without a tolerance, anything that would round to the same Float will do.
Value rationalize_float(Value self, std::optional<Value> tolerance) {
  if (tolerance) return rationalize(self, tolerance);
  const Value exact = rational_from_double(self.as_float());
  int exponent = 0;
  std::frexp(self.as_float(), &exponent);
  if (exponent >= DBL_MANT_DIG || self.as_float() == 0) return exact;
  return simplest_near(exact, make_reduced_rational(kOne, integer_shift_left(kOne, DBL_MANT_DIG + 1 - exponent)));
}

Value marshal_dump(Value self) { return Array::of(numerator_of(self), denominator_of(self)); }

void define_for_other_classes() {
  ClassBuilder integer(classes.Integer);
  integer.method("to_r", to_r, Effects::Pure);
  integer.method("rationalize", [](Value self, std::optional<Value>) { return to_r(self); });

  ClassBuilder real(classes.Float);
  real.method("to_r", rational_from_double, Effects::Pure);
  real.method("rationalize", rationalize_float);
  real.method("numerator", [](Value self) {
    return std::isfinite(self.as_float()) ? numerator_of(rational_from_double(self.as_float())) : self;
  });
  real.method("denominator",
              [](double self) { return std::isfinite(self) ? denominator_of(rational_from_double(self)) : kOne; });

  ClassBuilder nil(classes.NilClass);
  nil.method("to_r", [](Value) { return to_r(kZero); });
  nil.method("rationalize", [](Value, std::optional<Value>) { return to_r(kZero); });
}

}  // namespace

Value make_rational_literal(Value numerator, Value denominator) { return make_rational(numerator, denominator); }

Value rational_power(Value base, Value exponent) { return power(to_r(base), exponent); }

void define_rational() {
  constexpr Effects kPure = Effects::Pure;
  ClassBuilder rational(classes.Rational);
  rational.method("numerator", numerator_of, kPure);
  rational.method("denominator", denominator_of, kPure);
  rational.method("+", arithmetic<"+", exact_add, std::plus<>>);
  rational.method("-", arithmetic<"-", exact_subtract, std::minus<>>);
  rational.method("*", arithmetic<"*", exact_multiply, std::multiplies<>>);
  rational.method("/", kDivide);
  rational.alias("quo", "/");
  rational.method("fdiv", fdiv);
  rational.method("**", power);
  rational.method("<=>", compare);
  rational.method("==", equals);
  rational.method("coerce", coerce);
  rational.method("-@", exact_negate, kPure);
  rational.method("abs", number_abs, kPure);
  rational.alias("magnitude", "abs");
  rational.method("positive?", [](Value self) { return sign_of(self) > 0; });
  rational.method("negative?", [](Value self) { return sign_of(self) < 0; });
  rational.method("to_i", [](Value self) { return sign_of(self) < 0 ? ceiling_of(self) : exact_floor(self); });
  rational.method("to_f", to_f, kPure);
  rational.method("to_r", to_r, kPure);
  rational.method("rationalize", rationalize);
  rational.method("hash", hash_rational, kPure);
  rational.method("to_s", [](Value self) { return &make_ascii_string(text_of(self)); });
  rational.method("inspect", [](Value self) { return &make_ascii_string('(' + text_of(self) + ')'); });
  rational.private_method("marshal_dump", marshal_dump);
  define_for_other_classes();

  define_primitive("make_rational", make_rational, kPure);
  define_primitive("rational?", is_rational, kPure);
}

}  // namespace rvm
