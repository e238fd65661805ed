// The Math module.
#include <cmath>
#include <numbers>

#include "runtime/core/numeric/numeric.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

Module* domain_error = nullptr;

double real_from(Value value) {
  if (value.is_float()) return value.as_float();
  if (value.is_integer()) {
    return has_builtin_method(value, "to_f"_sym) ? integer_to_double(value) : to_double(call(value, "to_f"_sym));
  }
  if (!is_kind_of(value, *classes.Numeric)) {
    raise_error(classes.TypeError, "can't convert {} into Float",
                value.is_heap() || value.is_symbol() ? class_name_of(value) : inspect(value));
  }
  return to_double(value);
}

[[noreturn]] void raise_out_of_domain(const char* name) {
  raise_error(domain_error, "Numerical argument is out of domain - {}", name);
}

double real_within(Value value, const char* name, double least, double most = HUGE_VAL) {
  const double number = real_from(value);
  if (number < least || number > most) raise_out_of_domain(name);
  return number;
}

template <double (*kFunction)(double)>
double total(Value value) {
  return kFunction(real_from(value));
}

// An Integer too large for a double is scaled down first.
double logarithm(double (*function)(double), Value value, const char* name) {
  constexpr long kLongestUnscaled = 1023;
  constexpr long kKeptBits = 53;
  const long bits = value.is<Bignum>() && integer_sign(value) > 0 ? integer_bit_length(value) : 0;
  if (bits < kLongestUnscaled) return function(real_within(value, name, 0));
  const long dropped = bits - kKeptBits;
  return function(integer_to_double(integer_shift_left(value, -dropped))) + static_cast<double>(dropped) * function(2);
}

double log_in_base(Value value, std::optional<Value> base) {
  if (!base) return logarithm(std::log, value, "log");
  const double bits = logarithm(std::log2, value, "log");
  const double base_bits = logarithm(std::log2, *base, "log");
  return base_bits == 0 ? NAN : bits / base_bits;
}

// The C library's cube root can be one step off, even for perfect cubes.
double cube_root(double number) {
  const double root = std::cbrt(number);
  return std::isfinite(root) && root != 0 ? (2 * root + number / root / root) / 3 : root;
}

double gamma_of(Value value) {
  constexpr double kLargestExact = 23;
  const double number = real_from(value);
  const bool whole = number == std::floor(number);
  if (whole && number < 0) raise_out_of_domain("gamma");
  if (!whole || number == 0 || number > kLargestExact) return std::tgamma(number);
  double factorial = 1;
  for (int factor = 2; factor < number; ++factor) factorial *= factor;
  return factorial;
}

Value log_gamma(Value value) {
  const double number = real_from(value);
  if (number == -HUGE_VAL) raise_out_of_domain("lgamma");
  int sign = 1;
  const double result = lgamma_r(number, &sign);
  return Array::of(Value::real(result), Value::fixnum(sign));
}

Value split_exponent(Value value) {
  int exponent = 0;
  const double fraction = std::frexp(real_from(value), &exponent);
  return Array::of(Value::real(fraction), Value::fixnum(exponent));
}

double join_exponent(Value value, int exponent) { return std::ldexp(real_from(value), exponent); }
double angle_of(Value y, Value x) { return std::atan2(real_from(y), real_from(x)); }
double hypotenuse(Value x, Value y) { return std::hypot(real_from(x), real_from(y)); }

}  // namespace

void define_math() {
  domain_error = &define_class(*classes.Math, "DomainError", *classes.ArgumentError);
  heap::pin(domain_error);
  ClassBuilder math(classes.Math);
  math.constant("PI", Value::real(std::numbers::pi));
  math.constant("E", Value::real(std::numbers::e));
  const std::pair<const char*, double (*)(Value)> functions[] = {
      {"sin", total<std::sin>},
      {"cos", total<std::cos>},
      {"tan", total<std::tan>},
      {"atan", total<std::atan>},
      {"sinh", total<std::sinh>},
      {"cosh", total<std::cosh>},
      {"tanh", total<std::tanh>},
      {"asinh", total<std::asinh>},
      {"exp", total<std::exp>},
      {"expm1", total<std::expm1>},
      {"erf", total<std::erf>},
      {"erfc", total<std::erfc>},
      {"cbrt", total<cube_root>},
      {"gamma", gamma_of},
      {"sqrt", [](Value value) { return std::sqrt(real_within(value, "sqrt", 0) + 0.0); }},
      {"asin", [](Value value) { return std::asin(real_within(value, "asin", -1, 1)); }},
      {"acos", [](Value value) { return std::acos(real_within(value, "acos", -1, 1)); }},
      {"acosh", [](Value value) { return std::acosh(real_within(value, "acosh", 1)); }},
      {"atanh", [](Value value) { return std::atanh(real_within(value, "atanh", -1, 1)); }},
      {"log1p", [](Value value) { return std::log1p(real_within(value, "log1p", -1)); }},
      {"log2", [](Value value) { return logarithm(std::log2, value, "log2"); }},
      {"log10", [](Value value) { return logarithm(std::log10, value, "log10"); }},
  };
  for (const auto& [name, function] : functions) math.module_function(name, function, Effects::Pure);
  math.module_function("log", log_in_base, Effects::Pure);
  math.module_function("lgamma", log_gamma, Effects::Pure);
  math.module_function("frexp", split_exponent, Effects::Pure);
  math.module_function("ldexp", join_exponent, Effects::Pure);
  math.module_function("atan2", angle_of, Effects::Pure);
  math.module_function("hypot", hypotenuse, Effects::Pure);
}

}  // namespace rvm
