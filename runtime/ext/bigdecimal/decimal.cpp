#include "runtime/ext/bigdecimal/decimal.h"

#include <climits>

#include "runtime/core/numeric/exact.h"
#include "runtime/core/numeric/whole.h"
#include "runtime/object/bignum_gmp.h"
#include "runtime/object/error.h"

namespace rvm::decimal {
namespace {

// Leaves room for the digits, so that an exponent always fits a long.
constexpr long kLargestPower = LONG_MAX - kMaxIntegerBits;

// Zeros between two far operands have to be written out.
Whole ten_to(Wide count) {
  if (count > kMaxIntegerBits / 4) raise_no_memory();
  return Whole(power_of_ten(static_cast<long>(count)));
}

Whole magnitude(const Decimal& number) { return Whole(integer_abs(number.coefficient)); }
Whole with_sign(Whole number, bool negative) { return negative ? -number : number; }
Decimal zero(bool negative) { return Decimal::special_value(negative ? -0.0 : 0.0); }

// A double that has the same effect wherever the other operand is special.
double stand_in(const Decimal& number) {
  return number.is_special() ? number.special : integer_sign(number.coefficient);
}

// The coefficient for a power no greater than the number's own.
Whole coefficient_at(const Decimal& number, long power) {
  const Whole coefficient(number.coefficient);
  return number.power == power ? coefficient : coefficient * ten_to(Wide{number.power} - power);
}

long count_digits(Value integer) {
  if (integer.is_fixnum()) {
    long count = 0;
    for (long rest = integer.as_fixnum(); rest != 0; rest /= 10) ++count;
    return count;
  }
  long bits = 0;
  const double mantissa = std::fabs(mpz_get_d_2exp(&bits, IntegerView(integer)));
  const double logarithm = (std::log2(mantissa) + static_cast<double>(bits)) * (M_LN2 / M_LN10);
  const long nearest = std::lround(logarithm);
  if (std::fabs(logarithm - static_cast<double>(nearest)) > 1e-5) return static_cast<long>(logarithm) + 1;
  return Whole(integer_abs(integer)) < ten_to(nearest) ? nearest : nearest + 1;
}

// Takes the zeros off the end of an Integer that is not 0, and counts them.
long strip_zeros(Value& integer) {
  if (integer_is_odd(integer)) return 0;
  if (integer.is_fixnum()) {
    long count = 0;
    long rest = integer.as_fixnum();
    for (; rest % 10 == 0; rest /= 10) ++count;
    integer = Value::fixnum(rest);
    return count;
  }
  if (mpz_divisible_ui_p(IntegerView(integer), 5) == 0) return 0;
  const auto count = mpz_remove(result_register(), IntegerView(integer), IntegerView(Value::fixnum(10)));
  integer = take_result();
  return static_cast<long>(count);
}

bool goes_away_from_zero(Rounding rounding, bool negative, std::strong_ordering against_half, Whole kept) {
  switch (rounding) {
    case Rounding::Up: return true;
    case Rounding::Down: return false;
    case Rounding::HalfUp: return std::is_gteq(against_half);
    case Rounding::HalfDown: return std::is_gt(against_half);
    case Rounding::Ceiling: return !negative;
    case Rounding::Floor: return negative;
    case Rounding::HalfEven: break;
  }
  return std::is_eq(against_half) ? integer_is_odd(kept.value()) : std::is_gt(against_half);
}

// One more digit stands for all that was cut off, so that rounding still goes the right way.
Decimal round_inexact(Whole digits, Wide power, bool cut_short, bool negative, Precision precision) {
  const Whole marked = cut_short ? digits * 10 + 1 : digits;
  return round_to(Decimal::of(with_sign(marked, negative).value(), cut_short ? power - 1 : power), precision);
}

// An operand too small to reach the digits wanted only has to be there to be rounded by.
Decimal within_reach(const Decimal& number, const Decimal& other, long digits) {
  const Wide reach = std::min<Wide>(Wide{other.exponent()} - digits, other.power) - 2;
  return number.exponent() < reach ? Decimal::of(Value::fixnum(integer_sign(number.coefficient)), reach) : number;
}

Decimal exact_sum(const Decimal& left, const Decimal& right) {
  const long power = std::min(left.power, right.power);
  return Decimal::of((coefficient_at(left, power) + coefficient_at(right, power)).value(), power);
}

}  // namespace

Decimal Decimal::of(Value integer, Wide power) {
  if (integer == Value::fixnum(0)) return {};
  power += strip_zeros(integer);
  if (power > kLargestPower) return special_value(integer_sign(integer) * HUGE_VAL);
  return power < -kLargestPower ? zero(integer_sign(integer) < 0) : Decimal{integer, static_cast<long>(power)};
}

long Decimal::digit_count() const { return count_digits(coefficient); }

long Decimal::room() const {
  constexpr long kWord = 9;
  const long last_word = (Whole(power) % kWord).small();
  return std::max((digit_count() + last_word + kWord - 1) / kWord, 1L) * kWord;
}

Decimal negate(const Decimal& number) { return {integer_negate(number.coefficient), number.power, -number.special}; }

Decimal round_to_places(const Decimal& number, Wide places, Rounding rounding) {
  Wide dropped = -places - number.power;
  if (number.is_special() || dropped <= 0) return number;
  // Dropping more digits than there are gives the same answer as dropping just one more.
  if (dropped > kFloatDigits) dropped = std::min<Wide>(dropped, number.digit_count() + 1);
  const Whole unit = ten_to(dropped);
  const Whole digits = magnitude(number);
  Whole kept = digits / unit;
  if (goes_away_from_zero(rounding, number.is_negative(), (digits - kept * unit) * 2 <=> unit, kept)) kept = kept + 1;
  return kept == 0 ? zero(number.is_negative()) : Decimal::of(with_sign(kept, number.is_negative()).value(), -places);
}

Decimal round_to(const Decimal& number, Precision precision) {
  if (precision.digits == 0) return number;
  return round_to_places(number, Wide{precision.digits} - number.exponent(), precision.rounding);
}

double order(const Decimal& left, const Decimal& right) {
  const double first = stand_in(left);
  const double second = stand_in(right);
  if (left.is_special() || right.is_special() || first != second) return first == second ? 0 : first - second;
  if (left.power != right.power && left.exponent() != right.exponent()) {
    return left.exponent() < right.exponent() ? -first : first;
  }
  const long power = std::min(left.power, right.power);
  return integer_compare(coefficient_at(left, power).value(), coefficient_at(right, power).value());
}

Decimal add(const Decimal& left, const Decimal& right, Precision precision) {
  if (left.is_zero() != right.is_zero()) return round_to(left.is_zero() ? right : left, precision);
  if (left.is_special() || right.is_special()) return Decimal::special_value(stand_in(left) + stand_in(right));
  if (precision.digits == 0) return exact_sum(left, right);
  return round_to(exact_sum(within_reach(left, right, precision.digits), within_reach(right, left, precision.digits)),
                  precision);
}

Decimal multiply(const Decimal& left, const Decimal& right, Precision precision) {
  if (left.is_special() || right.is_special()) return Decimal::special_value(stand_in(left) * stand_in(right));
  const Value coefficient = integer_multiply(left.coefficient, right.coefficient);
  return round_to(Decimal::of(coefficient, Wide{left.power} + right.power), precision);
}

Decimal divide(const Decimal& left, const Decimal& right, Precision precision) {
  if (left.is_special() || right.is_special()) return Decimal::special_value(stand_in(left) / stand_in(right));
  const Wide shift = std::max<Wide>(Wide{precision.digits} + 1 + right.digit_count() - left.digit_count(), 0);
  const Whole dividend = magnitude(left) * ten_to(shift);
  const Whole divisor = magnitude(right);
  const Whole quotient = dividend / divisor;
  return round_inexact(quotient, Wide{left.power} - right.power - shift, quotient * divisor != dividend,
                       left.is_negative() != right.is_negative(), precision);
}

Decimal square_root(const Decimal& number, Precision precision) {
  Wide shift = std::max<Wide>(2 * Wide{precision.digits} + 2 - number.digit_count(), 0);
  if ((number.power - shift) % 2 != 0) ++shift;
  const Whole square = magnitude(number) * ten_to(shift);
  const Whole root(integer_sqrt(square.value()));
  return round_inexact(root, (number.power - shift) / 2, root * root != square, false, precision);
}

Decimal whole_power(const Decimal& number, Value count) {
  const bool negative = number.is_negative() && integer_is_odd(count);
  const Whole least_exponent = Whole(number.exponent() - 1) * Whole(count);
  if (least_exponent > kLargestPower) return Decimal::special_value(negative ? -HUGE_VAL : HUGE_VAL);
  if (Whole(number.exponent()) * Whole(count) < -kLargestPower) return zero(negative);
  const Value coefficient = integer_power(number.coefficient, count);
  const std::optional<long> power = integer_as_long((Whole(number.power) * Whole(count)).value());
  return power ? Decimal::of(coefficient, *power) : zero(negative);
}

Division divide_whole(const Decimal& left, const Decimal& right, Rounding direction) {
  const Decimal nan = Decimal::special_value(NAN);
  if (left.is_nan() || right.is_nan() || (!left.is_finite() && !right.is_finite())) return {nan, nan};
  if (right.is_zero()) raise_error(classes.ZeroDivisionError, "divided by 0");
  if (!left.is_finite()) return {Decimal::special_value(left.special * stand_in(right)), nan};
  const bool opposite = left.is_negative() != right.is_negative();
  if (left.is_zero() || !right.is_finite() || left.exponent() < right.exponent()) {
    if (left.is_zero() || !opposite || direction == Rounding::Down) return {{}, left};
    return {Decimal::of(Value::fixnum(-1)), add(left, right)};
  }
  const long power = std::min(left.power, right.power);
  const Whole dividend = coefficient_at(left, power);
  const Whole divisor = coefficient_at(right, power);
  const Whole quotient = opposite && direction == Rounding::Down ? -(-dividend / divisor) : dividend / divisor;
  return {Decimal::of(quotient.value()), Decimal::of((dividend - quotient * divisor).value(), power)};
}

Value truncate_to_integer(const Decimal& number) {
  return coefficient_at(round_to_places(number, 0, Rounding::Down), 0).value();
}

}  // namespace rvm::decimal
