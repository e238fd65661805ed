// Float's arithmetic, comparisons and constants.
#include <cfloat>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/arithmetic.h"
#include "runtime/core/numeric/complex.h"
#include "runtime/core/numeric/number_text.h"
#include "runtime/object/array.h"
#include "runtime/object/hash_keys.h"

namespace rvm {
namespace {

template <SymbolSpelling kName, class Operation>
Value arithmetic(Value self, Value other) {
  if (!is_real_primitive(other)) return coerce_and_apply(self, operator""_sym<kName>(), other);
  return native::to_value(Operation{}(self.as_float(), primitive_to_double(other)));
}

template <auto kFunction>
struct Calling {
  auto operator()(double left, double right) const { return kFunction(left, right); }
};

Value compare(Value self, Value other) {
  if (is_real_primitive(other)) return order_to_value(real_order(self, other));
  const double number = self.as_float();
  const Value infinite = std::isinf(number) ? call_if_responds(other, "infinite?"_sym) : Value::unset();
  if (infinite.is_unset()) return coerce_and_compare(self, other);
  const int sign = number > 0 ? 1 : -1;
  return Value::fixnum(infinite.truthy() && comparison_sign(infinite, self, other) == sign ? 0 : sign);
}

std::optional<int> infinite(double self) {
  if (!std::isinf(self)) return std::nullopt;
  return self < 0 ? -1 : 1;
}

// CRuby goes round the unit circle in half turns, so that whole and half ones are exact.
Value polar_half_turns(double radius, double turns) {
  double whole = 0;
  const double fraction = std::modf(turns, &whole);
  if (std::fabs(fraction) == 0.5) {
    const bool downwards = (std::fmod(whole, 2) != 0) != (fraction < 0);
    return make_complex(Value::real(0), Value::real(downwards ? -radius : radius));
  }
  return make_complex(Value::real(radius * std::cos(turns * M_PI)), Value::real(radius * std::sin(turns * M_PI)));
}

bool is_eql(double self, Value other) { return other.is_float() && self == other.as_float(); }
double negate(double self) { return -self; }
double magnitude(double self) { return std::fabs(self); }
bool is_nan(double self) { return std::isnan(self); }
bool is_finite(double self) { return std::isfinite(self); }
double next_float(double self) { return std::nextafter(self, HUGE_VAL); }
double previous_float(double self) { return std::nextafter(self, -HUGE_VAL); }
Value to_s(double self) { return Value(make_ascii_string(float_to_text(self))); }
Value coerce(Value self, Value other) { return Array::of(Value::real(convert_to_float(other)), self); }

Value quo(Value self, Value other) {
  if (!is_real_primitive(other)) return call(self, "/"_sym, other);
  return Value::real(self.as_float() / primitive_to_double(other));
}

Value angle(Value self) {
  if (std::isnan(self.as_float())) return self;
  return std::signbit(self.as_float()) ? Value::real(M_PI) : Value::fixnum(0);
}

// How many numbers Numeric#step gives. It allows for the rounding error that the three numbers may carry.
double count_steps(double first, double limit, double unit, bool exclusive) {
  if (unit == 0) return HUGE_VAL;
  if (std::isinf(unit)) return (unit > 0 ? first <= limit : first >= limit) ? 1 : 0;
  const double steps = (limit - first) / unit;
  if (exclusive ? !(steps > 0) : !(steps >= 0)) return 0;
  const double magnitudes = std::fabs(first) + std::fabs(limit) + std::fabs(limit - first);
  const double error = std::min(magnitudes / std::fabs(unit) * DBL_EPSILON, 0.5);
  const double whole = exclusive ? std::max(std::floor(steps - error), 0.0) : std::floor(steps + error);
  const double next = (whole + 1) * unit + first;
  const bool is_short = first < limit ? next < limit : next > limit;
  const bool next_fits = first != limit && (is_short || (next == limit && !exclusive));
  return next_fits ? whole + 1 + 1 : whole + 1;
}

Value step_count(double first, double limit, double unit, bool exclusive) {
  const double count = count_steps(first, limit, unit, exclusive);
  return std::isinf(count) ? Value::real(count) : integer_from_double(count);
}

void define_constants(ClassBuilder& klass) {
  const std::pair<const char*, double> reals[] = {
      {"INFINITY", HUGE_VAL}, {"NAN", NAN}, {"EPSILON", DBL_EPSILON}, {"MAX", DBL_MAX}, {"MIN", DBL_MIN}};
  for (const auto& [name, number] : reals) klass.constant(name, Value::real(number));
  const std::pair<const char*, int> integers[] = {
      {"DIG", DBL_DIG},         {"MANT_DIG", DBL_MANT_DIG},     {"RADIX", FLT_RADIX},          {"MAX_EXP", DBL_MAX_EXP},
      {"MIN_EXP", DBL_MIN_EXP}, {"MAX_10_EXP", DBL_MAX_10_EXP}, {"MIN_10_EXP", DBL_MIN_10_EXP}};
  for (const auto& [name, number] : integers) klass.constant(name, Value::fixnum(number));
}

}  // namespace

double float_modulo(double left, double right) {
  if (right == 0) raise_error(classes.ZeroDivisionError, "divided by 0");
  const double rest = std::fmod(left, right);
  return right * rest < 0 ? rest + right : rest;
}

Value float_divmod(double left, double right) {
  const double rest = float_modulo(left, right);
  const double truncated_rest = std::fmod(left, right);
  double quotient = std::round((left - truncated_rest) / right) - (rest == truncated_rest ? 0 : 1);
  if (std::isinf(left) && !std::isinf(right) && !std::isnan(right)) quotient = left;
  if (std::isinf(right) && std::isfinite(left)) quotient = left * right < 0 ? -1 : 0;
  return Array::of(integer_from_double(quotient), Value::real(rest));
}

Value float_power(double base, double exponent) {
  if (exponent == 2) return Value::real(base * base);
  if (base < 0 && std::isfinite(exponent) && exponent != std::round(exponent)) {
    return polar_half_turns(std::pow(-base, exponent), exponent);
  }
  return Value::real(std::pow(base, exponent));
}

void define_float() {
  constexpr Effects kPure = Effects::Pure;
  ClassBuilder real(classes.Float);
  define_constants(real);
  define_real_comparisons(real);
  real.method("<=>", compare, kPure);
  real.method("eql?", is_eql, kPure);
  real.method("hash", hash_number, kPure);
  real.method("+", arithmetic<"+", std::plus<>>, kPure);
  real.method("-", arithmetic<"-", std::minus<>>, kPure);
  real.method("*", arithmetic<"*", std::multiplies<>>, kPure);
  real.method("/", arithmetic<"/", std::divides<>>, kPure);
  real.method("%", arithmetic<"%", Calling<float_modulo>>, kPure);
  real.alias("modulo", "%");
  real.method("divmod", arithmetic<"divmod", Calling<float_divmod>>, kPure);
  real.method("**", arithmetic<"**", Calling<float_power>>, kPure);
  real.method("-@", negate, kPure);
  real.method("abs", magnitude, kPure);
  real.alias("magnitude", "abs");
  real.method("nan?", is_nan, kPure);
  real.method("finite?", is_finite, kPure);
  real.method("infinite?", infinite, kPure);
  real.method("next_float", next_float, kPure);
  real.method("prev_float", previous_float, kPure);
  real.method("to_i", integer_from_double, kPure);
  real.alias("to_int", "to_i");
  real.method("to_s", to_s, kPure);
  real.alias("inspect", "to_s");
  real.method("coerce", coerce);
  for (const char* name : {"quo", "fdiv"}) real.method(name, quo);
  for (const char* name : {"arg", "angle", "phase"}) real.method(name, angle, kPure);
  define_primitive("float_step_count", step_count, kPure);
  define_primitive("sign_bit?", [](double number) { return std::signbit(number); });
}

}  // namespace rvm
