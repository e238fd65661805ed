// Integers beyond the fixnums, and arithmetic on Integers of either kind. Nothing here runs Ruby code.
//
// A Bignum is immutable, and never holds a number that would fit a fixnum.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/heap/heap.h"

namespace rvm {

class Bignum : public HeapObject {
 public:
  static constexpr Kind kKind = Kind::Bignum;
  using Limb = unsigned long;

  bool negative() const { return signed_size < 0; }
  long size() const { return negative() ? -signed_size : signed_size; }
  // The magnitude, least significant limb first.
  Limb* limbs() { return reinterpret_cast<Limb*>(this + 1); }
  std::span<const Limb> magnitude() { return {limbs(), static_cast<size_t>(size())}; }

  long signed_size;  // The number of limbs, negated for a negative number.
};

// Every Value that these take is an Integer.
Value integer_add(Value left, Value right);
Value integer_subtract(Value left, Value right);
Value integer_multiply(Value left, Value right);
Value integer_divide(Value left, Value right);  // Rounds down. These three raise ZeroDivisionError.
Value integer_modulo(Value left, Value right);
Value integer_remainder(Value left, Value right);
Value integer_and(Value left, Value right);
Value integer_or(Value left, Value right);
Value integer_xor(Value left, Value right);
Value integer_shift_left(Value integer, long count);  // To the right if `count` is negative.
Value integer_negate(Value integer);
Value integer_abs(Value integer);
Value integer_power(Value base, Value exponent);  // The exponent is not negative, here and below.
Value integer_power_modulo(Value base, Value exponent, Value modulus);
Value integer_gcd(Value left, Value right);
Value integer_sqrt(Value integer);

int integer_compare(Value left, Value right);              // -1, 0 or 1.
int integer_compare_double(Value integer, double number);  // Exactly; `number` is not NaN.
int integer_sign(Value integer);
bool integer_is_odd(Value integer);
bool integer_bit(Value integer, unsigned long index);
long integer_bit_length(Value integer);

double integer_to_double(Value integer);
double integer_ratio_to_double(Value numerator, Value denominator);  // As Integer#fdiv.
Value integer_from_double(double number);                            // Truncates; raises FloatDomainError.
Value integer_from_unsigned(unsigned long number);
unsigned long integer_low_word(Value integer);  // The low 64 bits of its two's complement.
std::optional<long> integer_as_long(Value integer);

// The magnitude as bytes, least significant first, with no zero at the end.
std::string integer_to_bytes(Value integer);
Value integer_from_bytes(std::string_view bytes, bool negative = false);

std::string integer_to_text(Value integer, int base = 10);
Value integer_from_digits(std::string_view digits, int base);  // Valid digits, after an optional minus sign.

}  // namespace rvm
