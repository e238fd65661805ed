// round, floor, ceil and truncate of Integers, Floats and Rationals.
#include <cfloat>
#include <cmath>

#include "runtime/core/encoding/text.h"
#include "runtime/core/numeric/number_text.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

enum class Mode : uint8_t { Floor, Ceil, Truncate, HalfUp, HalfEven, HalfDown };

Mode mode_from(Keywords keywords) {
  if (keywords.hash == nullptr) return Mode::HalfUp;
  keywords.allow_only({"half"_sym});
  const Value half = keywords.get("half"_sym);
  if (half.is_nil()) return Mode::HalfUp;
  String* text = half.is_symbol() ? &stringify(half) : try_to_string(half);
  if (text != nullptr) check_ascii_compatible(*text);
  const std::string name(text != nullptr ? text->view() : inspect(half));
  if (strcasecmp(name.c_str(), "up") == 0) return Mode::HalfUp;
  if (strcasecmp(name.c_str(), "even") == 0) return Mode::HalfEven;
  if (strcasecmp(name.c_str(), "down") == 0) return Mode::HalfDown;
  raise_error(classes.ArgumentError, "invalid rounding mode: {}", name);
}

// The denominator is positive.
Value rounded_quotient(Value numerator, Value denominator, Mode mode) {
  const Value floor = integer_divide(numerator, denominator);
  const Value rest = integer_modulo(numerator, denominator);
  if (mode == Mode::Floor || rest == Value::fixnum(0)) return floor;
  const bool negative = integer_sign(numerator) < 0;
  const int side = integer_compare(integer_add(rest, rest), denominator);
  bool upwards = side > 0;
  if (mode == Mode::Ceil || mode == Mode::Truncate) {
    upwards = mode == Mode::Ceil || negative;
  } else if (side == 0) {
    upwards = mode == Mode::HalfEven ? integer_is_odd(floor) : (mode == Mode::HalfUp) != negative;
  }
  return upwards ? integer_add(floor, Value::fixnum(1)) : floor;
}

// An Integer if `digits` is not positive.
Value round_ratio(Value numerator, Value denominator, long digits, Mode mode) {
  if (digits > 0) {
    const Value scale = power_of_ten(digits);
    return make_rational(rounded_quotient(integer_multiply(numerator, scale), denominator, mode), scale);
  }
  if (mode >= Mode::Truncate && -digits > integer_bit_length(numerator)) return Value::fixnum(0);
  const Value scale = power_of_ten(-digits);
  return integer_multiply(rounded_quotient(numerator, integer_multiply(denominator, scale), mode), scale);
}

Value round_integer(Value self, std::optional<Value> digits, Mode mode) {
  const int count = digits ? to_int32(*digits) : 0;
  return count >= 0 ? self : round_ratio(self, Value::fixnum(1), count, mode);
}

Value round_rational(Value self, std::optional<Value> digits, Mode mode) {
  if (digits && !digits->is_integer()) raise_error(classes.TypeError, "not an integer");
  return round_ratio(numerator_of(self), denominator_of(self), digits ? to_int32(*digits) : 0, mode);
}

// For a positive number. Scaling its fraction alone loses less.
double count_steps_to_even(double number, double scale) {
  double whole = 0;
  const double fraction = std::modf(number, &whole) * scale;
  const double below = whole * scale + std::floor(fraction);
  const double excess = fraction - std::floor(fraction);
  if (excess > 0.5) return below + 1;
  return excess == 0.5 || (below + 0.5) / scale <= number ? below + std::fmod(below, 2) : below;
}

// The whole number of 1/scale steps. Multiplying may itself round, so the answer is checked by dividing again, wherever
// CRuby does so.
double count_steps(double number, double scale, Mode mode) {
  const double scaled = number * scale;
  if (mode == Mode::Truncate) mode = number < 0 ? Mode::Ceil : Mode::Floor;
  if (mode == Mode::Ceil) return std::ceil(scaled);
  const double below = std::floor(scaled);
  if (mode == Mode::Floor) return (below + 1) / scale <= number ? below + 1 : below;
  if (number < 0) return -count_steps(-number, scale, mode);
  const double nearest = std::round(scaled);
  if (mode == Mode::HalfUp) return (nearest + 0.5) / scale <= number ? nearest + 1 : nearest;
  if (mode == Mode::HalfDown) return (nearest - 0.5) / scale >= number ? nearest - 1 : nearest;
  return count_steps_to_even(number, scale);
}

double round_to_whole(double number, Mode mode) {
  if (mode == Mode::Floor) return std::floor(number);
  if (mode == Mode::Ceil) return std::ceil(number);
  if (mode == Mode::HalfUp) return std::round(number);
  return mode == Mode::Truncate ? number : count_steps(number, 1, mode);
}

Value round_float(Value self, std::optional<Value> digits, Mode mode) {
  constexpr int kMostDigitsInDoubles = 14;
  const double number = self.as_float();
  const int count = digits ? to_int32(*digits) : 0;
  if (count == 0) return integer_from_double(round_to_whole(number, mode));
  if (count < 0) {
    const Value whole = integer_from_double(mode < Mode::Truncate ? round_to_whole(number, mode) : number);
    return round_ratio(whole, Value::fixnum(1), count, mode);
  }
  if (number == 0 || !std::isfinite(number)) return self;
  const int binary_exponent = std::ilogb(number) + 1;
  const int least_decimal_exponent = binary_exponent > 0 ? binary_exponent / 4 : binary_exponent / 3 - 1;
  if (count >= DBL_DIG + 2 - least_decimal_exponent) return self;
  const bool towards_zero = mode != (number < 0 ? Mode::Floor : Mode::Ceil);
  if (towards_zero && binary_exponent < 0 && count < -(binary_exponent / 4)) return Value::real(0);
  if (count > kMostDigitsInDoubles) {
    return Value::real(to_double(round_rational(rational_from_double(number), Value::fixnum(count), mode)));
  }
  const double scale = std::pow(10, count);
  return Value::real(count_steps(number, scale, mode) / scale);
}

using Rounder = Value (*)(Value self, std::optional<Value> digits, Mode mode);

template <Rounder kRound, Mode kMode>
Value round_in_mode(Value self, std::optional<Value> digits) {
  return kRound(self, digits, kMode);
}

template <Rounder kRound>
Value round_to_nearest(Value self, std::optional<Value> digits, Keywords keywords) {
  return kRound(self, digits, mode_from(keywords));
}

template <Rounder kRound>
void define_for(Module* module) {
  ClassBuilder klass(module);
  klass.method("floor", round_in_mode<kRound, Mode::Floor>, Effects::Pure);
  klass.method("ceil", round_in_mode<kRound, Mode::Ceil>, Effects::Pure);
  klass.method("truncate", round_in_mode<kRound, Mode::Truncate>, Effects::Pure);
  klass.method("round", round_to_nearest<kRound>, Effects::Pure);
}

}  // namespace

void define_rounding() {
  define_for<round_integer>(classes.Integer);
  define_for<round_float>(classes.Float);
  define_for<round_rational>(classes.Rational);
}

}  // namespace rvm
