// Integers and exact fractions are laid out here; Floats are left to the C library.
#include "runtime/core/string/format_number.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "runtime/core/encoding/text.h"
#include "runtime/core/numeric/number_text.h"
#include "runtime/object/bignum.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

std::string sign_of(const Directive& directive, bool negative) {
  if (negative) return "-";
  if (directive.plus) return "+";
  return directive.space ? " " : "";
}

int base_of(char type) {
  if (type == 'x' || type == 'X') return 16;
  if (type == 'b' || type == 'B') return 2;
  return type == 'o' ? 8 : 10;
}

void pad_left(std::string& digits, long width, char filler) {
  if (std::ssize(digits) < width) digits.insert(0, width - digits.size(), filler);
}

std::string with_zeros(const Directive& directive, const std::string& prefix, std::string digits, char filler = '0') {
  if (directive.zero && !directive.left) pad_left(digits, directive.width - std::ssize(prefix), filler);
  return prefix + digits;
}

// The two's complement of a negative number, with one leading digit standing for the endless ones.
std::string complement_digits(Value integer, int base) {
  const int bits = std::countr_zero(static_cast<unsigned>(base));
  const long count = (integer_bit_length(integer) + bits - 1) / bits + 1;
  return integer_to_text(integer_add(integer_shift_left(Value::fixnum(1), count * bits), integer), base);
}

std::string format_fraction(const Directive& directive, Value numerator, Value denominator) {
  const long precision = directive.precision < 0 ? 6 : directive.precision;
  const Value scaled =
      integer_multiply(integer_abs(numerator), integer_power(Value::fixnum(10), Value::fixnum(precision)));
  std::string digits =
      integer_to_text(integer_divide(integer_add(scaled, integer_shift_left(denominator, -1)), denominator));
  pad_left(digits, precision + 1, '0');
  if (precision > 0) digits.insert(digits.size() - precision, 1, '.');
  return with_zeros(directive, sign_of(directive, integer_sign(numerator) < 0), digits);
}

double power_of_ten(long exponent) { return std::pow(10.0, static_cast<double>(exponent)); }

// Ruby takes a number that is within a few rounding errors of a tie for that tie, and rounds it to even. So 2.675,
// which is a little less in binary, has 2.68 as its two decimals.
double round_near_tie(const Directive& directive, double magnitude) {
  constexpr long kMostDigits = 14;
  const char type = static_cast<char>(directive.type | 0x20);
  if (type == 'a' || magnitude == 0) return magnitude;
  const auto exponent = static_cast<long>(std::floor(std::log10(magnitude)));
  const long precision = directive.precision < 0 ? 6 : directive.precision;
  long digits = std::max(precision, 1L);
  if (type != 'g') digits = precision + 1 + (type == 'f' ? exponent : 0);
  if (digits < 1 || digits > kMostDigits) return magnitude;
  const double leading = exponent < 0 ? magnitude * power_of_ten(-exponent) : magnitude / power_of_ten(exponent);
  const long double scaled = static_cast<long double>(leading) * power_of_ten(digits - 1);
  const double tolerance = (2 * leading + 7) * 0x1p-52 * power_of_ten(digits - 1);
  const long below = static_cast<long>(scaled);
  if (!(std::fabs(scaled - below - 0.5) <= tolerance)) return magnitude;
  return static_cast<double>((below + below % 2) / scaled * magnitude);
}

std::string float_digits(const Directive& directive, double magnitude) {
  const int precision = static_cast<int>(directive.precision);
  magnitude = round_near_tie(directive, magnitude);
  if (is_among(directive.type, "feg") && !directive.alternative) {
    const std::chars_format inexact =
        directive.type == 'e' ? std::chars_format::scientific : std::chars_format::general;
    char buffer[64];
    const auto written =
        std::to_chars(buffer, std::end(buffer), magnitude, directive.type == 'f' ? std::chars_format::fixed : inexact,
                      precision < 0 ? 6 : precision);
    if (written.ec == std::errc()) return {buffer, written.ptr};
  }
  if ((directive.type | 0x20) == 'a' && std::fpclassify(magnitude) == FP_SUBNORMAL) {
    // The C library would write it with a leading zero.
    constexpr int kShift = 64;
    const std::string scaled = float_digits(directive, std::ldexp(magnitude, kShift));
    const size_t sign = scaled.rfind('-');
    return scaled.substr(0, sign) + std::to_string(std::stoi(scaled.substr(sign)) - kShift);
  }
  const std::string pattern = std::string(directive.alternative ? "%#.*" : "%.*") + directive.type;
  std::string digits(std::max(precision, 0) + 330UL, '\0');
  digits.resize(std::max(0, snprintf(digits.data(), digits.size(), pattern.c_str(), precision, magnitude)));
  if ((directive.type | 0x20) != 'a' || digits[2] != '2') return digits;
  // Rounding has carried into the leading digit.
  const size_t sign = digits.find_last_of("+-");
  digits[2] = '1';
  return fmt::format("{}{:+}", digits.substr(0, sign), std::stoi(digits.substr(sign)) + 1);
}

}  // namespace

std::string format_integer(const Directive& directive, Value argument) {
  const Value integer = argument.is_integer() ? argument : convert_to_integer(argument);
  const int base = base_of(directive.type);
  const int sign = integer_sign(integer);
  const bool complemented = sign < 0 && base != 10 && !directive.plus && !directive.space;
  std::string digits = complemented ? complement_digits(integer, base) : integer_to_text(integer_abs(integer), base);
  if (directive.type == 'X') std::ranges::transform(digits, digits.begin(), toupper);
  if (sign == 0 && directive.precision == 0 && !(base == 8 && directive.alternative)) digits.clear();
  const char filler = complemented ? digits[0] : '0';
  pad_left(digits, directive.precision - (complemented ? 2 : 0), filler);

  std::string prefix = sign_of(directive, sign < 0 && !complemented);
  if (directive.alternative && sign != 0 && base != 10) {
    if (base != 8) prefix += {'0', directive.type};
    if (base == 8 && !complemented && digits[0] != '0') prefix += '0';
  }
  if (complemented) prefix += "..";
  return directive.precision >= 0 ? prefix + digits : with_zeros(directive, prefix, digits, filler);
}

std::string format_real(const Directive& directive, Value argument) {
  if (directive.type == 'f' && argument.is_integer()) return format_fraction(directive, argument, Value::fixnum(1));
  if (directive.type == 'f' && !argument.is_float() && is_kind_of(argument, *classes.Rational)) {
    return format_fraction(directive, call(argument, "numerator"_sym), call(argument, "denominator"_sym));
  }
  const double number = argument.is_float() ? argument.as_float() : convert_to_float(argument);
  std::string prefix = sign_of(directive, std::signbit(number) && !std::isnan(number));
  if (!std::isfinite(number)) return prefix + (std::isnan(number) ? "NaN" : "Inf");
  std::string digits = float_digits(directive, std::fabs(number));
  if ((directive.type | 0x20) == 'a') {
    prefix += digits.substr(0, 2);
    digits.erase(0, 2);
  }
  return with_zeros(directive, prefix, digits);
}

}  // namespace rvm
