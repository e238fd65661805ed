// Integers to and from machine numbers, bytes and text.
#include <charconv>
#include <cmath>
#include <cstring>

#include "runtime/object/bignum_gmp.h"
#include "runtime/object/error.h"

namespace rvm {
namespace {

constexpr long kMantissaBits = 53;
constexpr long kSmallestExponent = -1074;
constexpr long kExponentBeyondRange = 1100;

// The double nearest to (magnitude + a little, if `inexact`) * 2**exponent. Ties go to the even one.
double round_to_double(Value magnitude, long exponent, bool inexact) {
  const long excess = std::max(integer_bit_length(magnitude) - kMantissaBits, kSmallestExponent - exponent);
  if (excess + exponent > kExponentBeyondRange) return HUGE_VAL;
  unsigned long mantissa = integer_low_word(integer_shift_left(magnitude, -excess));
  if (excess > 0 && integer_bit(magnitude, excess - 1)) {
    const bool above_half = inexact || static_cast<long>(mpz_scan1(IntegerView(magnitude), 0)) < excess - 1;
    if (above_half || (mantissa & 1) != 0) ++mantissa;
  }
  return std::ldexp(static_cast<double>(mantissa), static_cast<int>(excess + exponent));
}

}  // namespace

int integer_compare_double(Value integer, double number) {
  if (integer.is_fixnum()) {
    const auto rounded = static_cast<double>(integer.as_fixnum());
    if (rounded != number) return rounded < number ? -1 : 1;
  }
  const int order = mpz_cmp_d(IntegerView(integer), number);
  return (order > 0) - (order < 0);
}

double integer_to_double(Value integer) {
  if (integer.is_fixnum()) return static_cast<double>(integer.as_fixnum());
  return integer_sign(integer) * round_to_double(integer_abs(integer), 0, false);
}

double integer_ratio_to_double(Value numerator, Value denominator) {
  if (denominator != Value::fixnum(0) && integer_bit_length(numerator) > kMantissaBits) {
    const Value common = integer_gcd(numerator, denominator);
    numerator = integer_divide(numerator, common);
    denominator = integer_divide(denominator, common);
  }
  const long numerator_bits = integer_bit_length(numerator);
  const long denominator_bits = integer_bit_length(denominator);
  const int sign = integer_sign(numerator) * integer_sign(denominator);
  if ((numerator.is_fixnum() && denominator_bits <= kMantissaBits) || sign == 0) {
    return integer_to_double(numerator) / integer_to_double(denominator);
  }
  const long scale = kMantissaBits + 4 - (numerator_bits - denominator_bits);
  const Value top = integer_shift_left(integer_abs(numerator), std::max(scale, 0L));
  const Value bottom = integer_shift_left(integer_abs(denominator), std::max(-scale, 0L));
  return sign * round_to_double(integer_divide(top, bottom), -scale, integer_sign(integer_modulo(top, bottom)) != 0);
}

Value integer_from_double(double number) {
  if (std::fabs(number) < 0x1p62) return Value::fixnum(static_cast<long>(number));
  if (std::isnan(number)) raise_error(classes.FloatDomainError, "NaN");
  if (std::isinf(number)) raise_error(classes.FloatDomainError, "{}Infinity", number < 0 ? "-" : "");
  mpz_set_d(result_register(), number);
  return take_result();
}

std::optional<long> integer_as_long(Value integer) {
  if (integer_bit_length(integer) > 63) return std::nullopt;
  return static_cast<long>(integer_low_word(integer));
}

std::string integer_to_bytes(Value integer) {
  const IntegerView view(integer);
  std::string bytes(view.size() * sizeof(Bignum::Limb), '\0');
  size_t count = 0;
  mpz_export(bytes.data(), &count, -1, 1, 0, 0, view);
  bytes.resize(count);
  return bytes;
}

Value integer_from_bytes(std::string_view bytes, bool negative) {
  mpz_import(result_register(), bytes.size(), -1, 1, 0, 0, bytes.data());
  if (negative) mpz_neg(result_register(), result_register());
  return take_result();
}

std::string integer_to_text(Value integer, int base) {
  if (integer.is_fixnum()) {
    char text[72];
    return {text, std::to_chars(text, std::end(text), integer.as_fixnum(), base).ptr};
  }
  const IntegerView view(integer);
  std::string text(mpz_sizeinbase(view, base) + 2, '\0');
  text.resize(std::strlen(mpz_get_str(text.data(), base, view)));
  return text;
}

Value integer_from_digits(std::string_view digits, int base) {
  long number = 0;
  const std::errc error = std::from_chars(digits.data(), digits.data() + digits.size(), number, base).ec;
  if (error != std::errc::result_out_of_range) return Value::integer(number);
  mpz_set_str(result_register(), std::string(digits).c_str(), base);
  return take_result();
}

}  // namespace rvm
