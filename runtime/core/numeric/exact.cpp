// Common factors are taken out before multiplying, as Knuth shows, so a small operand costs only linear time.
#include "runtime/core/numeric/exact.h"

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>

#include "runtime/object/bignum.h"
#include "runtime/object/error.h"
#include "runtime/object/symbol.h"

namespace rvm {
namespace {

const Value kZero = Value::fixnum(0);
const Value kOne = Value::fixnum(1);

PairLayout rational_layout{&BuiltinClasses::Rational, "@__numerator", "@__denominator"};

Value common_factor(Value left, Value right) { return left == kOne || right == kOne ? kOne : integer_gcd(left, right); }
Value without(Value integer, Value factor) { return factor == kOne ? integer : integer_divide(integer, factor); }

Value times(Value left, Value right) {
  if (left == kOne || right == kOne) return left == kOne ? right : left;
  return integer_multiply(left, right);
}

template <Value (*kCombine)(Value, Value)>
Value add_or_subtract(Value left, Value right) {
  if (left.is_integer() && right.is_integer()) return kCombine(left, right);
  const Value shared = common_factor(denominator_of(left), denominator_of(right));
  const Value left_rest = without(denominator_of(left), shared);
  const Value right_rest = without(denominator_of(right), shared);
  const Value numerator = kCombine(times(numerator_of(left), right_rest), times(numerator_of(right), left_rest));
  const Value cancelled = common_factor(numerator, shared);
  return make_reduced_rational(without(numerator, cancelled),
                               times(left_rest, without(denominator_of(right), cancelled)));
}

Value multiply_by(Value number, Value numerator, Value denominator) {
  const Value first = common_factor(numerator_of(number), denominator);
  const Value second = common_factor(denominator_of(number), numerator);
  return make_reduced_rational(times(without(numerator_of(number), first), without(numerator, second)),
                               times(without(denominator_of(number), second), without(denominator, first)));
}

void check_divisor(Value integer) {
  if (integer == kZero) raise_error(classes.ZeroDivisionError, "divided by 0");
}

}  // namespace

// All the numbers of a class have one shape, so only the first has to find its way there.
Value PairLayout::make(Value first, Value second) {
  if (shape == nullptr) {
    Object& model = allocate_object(root_shape(*(classes.*klass), 2));
    set_ivar(model, intern(first_name), first);
    set_ivar(model, intern(second_name), second);
    freeze(model);
    heap::pin(model);
    shape = &shape_of(model);
  }
  auto& number = *static_cast<Object*>(heap::allocate(sizeof(Object) + 2 * sizeof(Value), shape->id, Kind::Object));
  number.overflow = nullptr;
  number.inline_slots()[0] = first;
  number.inline_slots()[1] = second;
  return number;
}

Value make_reduced_rational(Value numerator, Value denominator) { return rational_layout.make(numerator, denominator); }

Value make_rational(Value numerator, Value denominator) {
  check_divisor(denominator);
  Value common = common_factor(numerator, denominator);
  if (integer_sign(denominator) < 0) common = integer_negate(common);
  return make_reduced_rational(without(numerator, common), without(denominator, common));
}

Value exact_add(Value left, Value right) { return add_or_subtract<integer_add>(left, right); }
Value exact_subtract(Value left, Value right) { return add_or_subtract<integer_subtract>(left, right); }

Value exact_multiply(Value left, Value right) {
  if (left.is_integer() && right.is_integer()) return integer_multiply(left, right);
  return multiply_by(left, numerator_of(right), denominator_of(right));
}

Value exact_negate(Value number) {
  const Value numerator = integer_negate(numerator_of(number));
  return number.is_integer() ? numerator : make_reduced_rational(numerator, denominator_of(number));
}

Value exact_quotient(Value left, Value right) {
  const Value divisor = numerator_of(right);
  check_divisor(divisor);
  if (integer_sign(divisor) > 0) return multiply_by(left, denominator_of(right), divisor);
  return multiply_by(left, integer_negate(denominator_of(right)), integer_negate(divisor));
}

Value exact_floor(Value number) { return without(numerator_of(number), denominator_of(number)); }

Value exact_round(Value number) {
  if (number.is_integer()) return number;
  const Value denominator = denominator_of(number);
  const Value twice = integer_shift_left(integer_abs(numerator_of(number)), 1);
  const Value magnitude = integer_divide(integer_add(twice, denominator), integer_shift_left(denominator, 1));
  return integer_sign(numerator_of(number)) < 0 ? integer_negate(magnitude) : magnitude;
}

Value exact_simplified(Value number) { return denominator_of(number) == kOne ? numerator_of(number) : number; }

int exact_compare(Value left, Value right) {
  if (denominator_of(left) == denominator_of(right)) return integer_compare(numerator_of(left), numerator_of(right));
  return integer_compare(times(numerator_of(left), denominator_of(right)),
                         times(numerator_of(right), denominator_of(left)));
}

double exact_to_double(Value number) {
  return number.is_integer() ? integer_to_double(number)
                             : integer_ratio_to_double(numerator_of(number), denominator_of(number));
}

Value rational_from_double(double number) {
  if (!std::isfinite(number) || number == std::floor(number)) return make_reduced_rational(integer_from_double(number));
  int exponent = 0;
  const auto mantissa = static_cast<long>(std::ldexp(std::frexp(number, &exponent), DBL_MANT_DIG));
  const int spare_bits = std::countr_zero(static_cast<unsigned long>(mantissa));
  return make_reduced_rational(Value::fixnum(mantissa >> spare_bits),
                               integer_shift_left(kOne, DBL_MANT_DIG - exponent - spare_bits));
}

Value power_of_ten(long exponent) {
  static std::array<Value, 80> known;
  if (exponent >= std::ssize(known)) return integer_power(Value::fixnum(10), Value::integer(exponent));
  Value& power = known[exponent];
  if (power.is_nil()) {
    power = integer_power(Value::fixnum(10), Value::fixnum(exponent));
    if (power.is_heap()) heap::pin(power);
  }
  return power;
}

}  // namespace rvm
