// Arithmetic on Integers. Numbers below 2**126 are worked on in registers.
#include "runtime/object/bignum.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "runtime/object/bignum_gmp.h"
#include "runtime/object/error.h"

namespace rvm {
namespace {

constexpr int kLimbBits = 64;
constexpr int kWideBits = 126;

[[gnu::always_inline]] inline bool narrow(Value integer, Wide& result) {
  if (integer.is_fixnum()) {
    result = integer.as_fixnum();
    return true;
  }
  auto& number = integer.as<Bignum>();
  const long size = number.size();
  const Bignum::Limb high = size > 1 ? number.limbs()[1] : 0;
  if (size > 2 || high >> (kWideBits - kLimbBits) != 0) return false;
  const auto magnitude = static_cast<Wide>(UnsignedWide{high} << kLimbBits | number.limbs()[0]);
  result = number.negative() ? -magnitude : magnitude;
  return true;
}

[[gnu::always_inline]] inline Value box(Wide wide) {
  if (wide >= Value::kMinFixnum && wide <= Value::kMaxFixnum) return Value::fixnum(static_cast<long>(wide));
  const UnsignedWide magnitude = wide < 0 ? -static_cast<UnsignedWide>(wide) : wide;
  auto& number = *static_cast<Bignum*>(heap::allocate(sizeof(Bignum) + sizeof wide, RVM_SHAPE_BIGNUM, Kind::Bignum));
  number.limbs()[0] = static_cast<Bignum::Limb>(magnitude);
  number.limbs()[1] = static_cast<Bignum::Limb>(magnitude >> kLimbBits);
  const long size = number.limbs()[1] == 0 ? 1 : 2;
  number.signed_size = wide < 0 ? -size : size;
  return number;
}

[[gnu::noinline]] Value apply(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Value left, Value right) {
  operation(result_register(), IntegerView(left), IntegerView(right));
  return take_result();
}

[[gnu::noinline]] Value add_large(Value left, Value right, bool subtract) {
  const IntegerView first(left);
  const IntegerView second(right);
  const bool second_negative = second.negative() != subtract;
  const bool swapped = mpz_cmpabs(first, second) < 0;
  const IntegerView& larger = swapped ? second : first;
  const IntegerView& smaller = swapped ? first : second;
  const long size = larger.size();
  Bignum& sum = allocate_bignum(size + 1);
  const auto combine = first.negative() == second_negative ? mpn_add : mpn_sub;
  sum.limbs()[size] = combine(sum.limbs(), larger.limbs(), size, smaller.limbs(), smaller.size());
  return finish_bignum(sum, size + 1, swapped ? second_negative : first.negative());
}

[[gnu::noinline]] Value multiply_large(Value left, Value right) {
  const IntegerView first(left);
  const IntegerView second(right);
  const IntegerView& longer = first.size() >= second.size() ? first : second;
  const IntegerView& shorter = &longer == &first ? second : first;
  if (shorter.size() == 0) return Value::fixnum(0);
  const long size = first.size() + second.size();
  if (size > kMaxIntegerBits / kLimbBits) raise_no_memory();
  Bignum& product = allocate_bignum(size);
  if (shorter.size() == 1) {
    product.limbs()[size - 1] = mpn_mul_1(product.limbs(), longer.limbs(), longer.size(), shorter.limbs()[0]);
  } else if (left == right) {
    mpn_sqr(product.limbs(), first.limbs(), first.size());
  } else {
    mpn_mul(product.limbs(), longer.limbs(), longer.size(), shorter.limbs(), shorter.size());
  }
  return finish_bignum(product, size, first.negative() != second.negative());
}

void check_divisor(Value divisor) {
  if (divisor == Value::fixnum(0)) raise_error(classes.ZeroDivisionError, "divided by 0");
}

template <class Number>
Number floor_divide(Number left, Number right) {
  const Number quotient = left / right;
  return (left < 0) != (right < 0) && quotient * right != left ? quotient - 1 : quotient;
}

template <class Number>
Number floor_modulo(Number left, Number right) {
  const Number rest = left % right;
  return rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest;
}

int significant_bits(Wide wide) {
  const UnsignedWide bits = wide < 0 ? ~wide : wide;
  const auto high = static_cast<uint64_t>(bits >> kLimbBits);
  return static_cast<int>(high != 0 ? kLimbBits + std::bit_width(high) : std::bit_width(static_cast<uint64_t>(bits)));
}

}  // namespace

extern "C" RvmValue rvm_bignum_from_word(long number) { return box(number).bits(); }

Value integer_from_unsigned(unsigned long number) { return box(number); }

Bignum& allocate_bignum(long limb_count) {
  const size_t bytes = sizeof(Bignum) + limb_count * sizeof(Bignum::Limb);
  return *static_cast<Bignum*>(heap::allocate(bytes, RVM_SHAPE_BIGNUM, Kind::Bignum));
}

Value finish_bignum(Bignum& number, long limb_count, bool negative) {
  while (limb_count > 0 && number.limbs()[limb_count - 1] == 0) --limb_count;
  number.signed_size = negative ? -limb_count : limb_count;
  if (limb_count == 0) return Value::fixnum(0);
  const Bignum::Limb low = number.limbs()[0];
  if (limb_count > 1 || low > Value::kMaxFixnum + (negative ? 1UL : 0UL)) return number;
  return Value::fixnum(negative ? -static_cast<long>(low) : static_cast<long>(low));
}

mpz_ptr result_register() {
  static mpz_t result;
  [[maybe_unused]] static const bool kInitialised = (mpz_init(result), true);
  return result;
}

Value take_result() {
  constexpr long kLargestKept = 1 << 16;
  mpz_ptr result = result_register();
  const auto size = static_cast<long>(mpz_size(result));
  if (size <= 1) return box(mpz_sgn(result) * static_cast<Wide>(mpz_getlimbn(result, 0)));
  Bignum& number = allocate_bignum(size);
  std::copy_n(mpz_limbs_read(result), size, number.limbs());
  number.signed_size = mpz_sgn(result) * size;
  if (size > kLargestKept) mpz_realloc2(result, kLimbBits);
  return number;
}

Value integer_add(Value left, Value right) {
  Wide first = 0, second = 0;
  return narrow(left, first) && narrow(right, second) ? box(first + second) : add_large(left, right, false);
}

Value integer_subtract(Value left, Value right) {
  Wide first = 0, second = 0;
  return narrow(left, first) && narrow(right, second) ? box(first - second) : add_large(left, right, true);
}

Value integer_multiply(Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum()) return box(Wide{left.as_fixnum()} * right.as_fixnum());
  return multiply_large(left, right);
}

Value integer_divide(Value left, Value right) {
  check_divisor(right);
  if (left.is_fixnum() && right.is_fixnum()) return Value::integer(floor_divide(left.as_fixnum(), right.as_fixnum()));
  Wide first = 0, second = 0;
  return narrow(left, first) && narrow(right, second) ? box(floor_divide(first, second))
                                                      : apply(mpz_fdiv_q, left, right);
}

Value integer_modulo(Value left, Value right) {
  check_divisor(right);
  if (left.is_fixnum() && right.is_fixnum()) return Value::fixnum(floor_modulo(left.as_fixnum(), right.as_fixnum()));
  Wide first = 0, second = 0;
  return narrow(left, first) && narrow(right, second) ? box(floor_modulo(first, second))
                                                      : apply(mpz_fdiv_r, left, right);
}

Value integer_remainder(Value left, Value right) {
  check_divisor(right);
  if (left.is_fixnum() && right.is_fixnum()) return Value::fixnum(left.as_fixnum() % right.as_fixnum());
  return apply(mpz_tdiv_r, left, right);
}

Value integer_and(Value left, Value right) {
  Wide first = 0, second = 0;
  if (narrow(left, first) && narrow(right, second)) return box(first & second);
  if (right.is_fixnum() && right.as_fixnum() >= 0) return box(integer_low_word(left) & right.as_fixnum());
  return apply(mpz_and, left, right);
}

Value integer_or(Value left, Value right) {
  Wide first = 0, second = 0;
  return narrow(left, first) && narrow(right, second) ? box(first | second) : apply(mpz_ior, left, right);
}

Value integer_xor(Value left, Value right) {
  Wide first = 0, second = 0;
  return narrow(left, first) && narrow(right, second) ? box(first ^ second) : apply(mpz_xor, left, right);
}

Value integer_shift_left(Value integer, long count) {
  Wide wide = 0;
  if (narrow(integer, wide)) {
    if (count <= 0 || wide == 0) return box(wide >> -std::clamp<long>(count, -kWideBits, 0));
    if (count <= kWideBits - significant_bits(wide)) return box(wide << count);
  }
  if (count < 0) {
    mpz_fdiv_q_2exp(result_register(), IntegerView(integer), -static_cast<unsigned long>(count));
    return take_result();
  }
  constexpr long kWidestShift = 1L << 32;
  if (count >= kWidestShift) raise_error(classes.RangeError, "shift width too big");
  if (count > kMaxIntegerBits - integer_bit_length(integer)) raise_no_memory();
  mpz_mul_2exp(result_register(), IntegerView(integer), count);
  return take_result();
}

Value integer_negate(Value integer) { return integer_subtract(Value::fixnum(0), integer); }

Value integer_abs(Value integer) { return integer_sign(integer) < 0 ? integer_negate(integer) : integer; }

Value integer_power(Value base, Value exponent) {
  if (exponent == Value::fixnum(0)) return Value::fixnum(1);
  if (base == Value::fixnum(0) || base == Value::fixnum(1)) return base;
  if (base == Value::fixnum(-1)) return integer_is_odd(exponent) ? base : Value::fixnum(1);
  const long base_bits = integer_bit_length(integer_abs(base));
  if (!exponent.is_fixnum() || exponent.as_fixnum() > kMaxIntegerBits / (base_bits - 1)) {
    raise_error(classes.ArgumentError, "exponent is too large");
  }
  long count = exponent.as_fixnum();
  if (base.is_fixnum() && base_bits * count <= kWideBits) {
    UnsignedWide result = 1;
    for (UnsignedWide square = base.as_fixnum(); count != 0; count >>= 1, square *= square) {
      if ((count & 1) != 0) result *= square;
    }
    return box(static_cast<Wide>(result));
  }
  mpz_pow_ui(result_register(), IntegerView(base), count);
  return take_result();
}

Value integer_power_modulo(Value base, Value exponent, Value modulus) {
  check_divisor(modulus);
  if (exponent.is_fixnum() && modulus.is_fixnum() && modulus.as_fixnum() > 0 && modulus.as_fixnum() <= UINT32_MAX) {
    const auto divisor = static_cast<uint64_t>(modulus.as_fixnum());
    auto square = static_cast<uint64_t>(integer_modulo(base, modulus).as_fixnum());
    uint64_t result = 1 % divisor;
    for (long bits = exponent.as_fixnum(); bits != 0; bits >>= 1, square = square * square % divisor) {
      if ((bits & 1) != 0) result = result * square % divisor;
    }
    return Value::fixnum(static_cast<long>(result));
  }
  mpz_powm(result_register(), IntegerView(base), IntegerView(exponent), IntegerView(modulus));
  return integer_modulo(take_result(), modulus);
}

Value integer_gcd(Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum()) return Value::integer(std::gcd(left.as_fixnum(), right.as_fixnum()));
  return apply(mpz_gcd, left, right);
}

Value integer_sqrt(Value integer) {
  mpz_sqrt(result_register(), IntegerView(integer));
  return take_result();
}

int integer_compare(Value left, Value right) {
  Wide first = 0, second = 0;
  if (!narrow(left, first) || !narrow(right, second)) {
    first = mpz_cmp(IntegerView(left), IntegerView(right));
    second = 0;
  }
  return (first > second) - (first < second);
}

int integer_sign(Value integer) {
  const long number = integer.is_fixnum() ? integer.as_fixnum() : integer.as<Bignum>().signed_size;
  return (number > 0) - (number < 0);
}

bool integer_is_odd(Value integer) { return (integer_low_word(integer) & 1) != 0; }

bool integer_bit(Value integer, unsigned long index) {
  if (index < kLimbBits) return (integer_low_word(integer) >> index & 1) != 0;
  return mpz_tstbit(IntegerView(integer), index) != 0;
}

long integer_bit_length(Value integer) {
  Wide wide = 0;
  if (narrow(integer, wide)) return significant_bits(wide);
  const IntegerView view(integer);
  const auto bits = static_cast<long>(mpz_sizeinbase(view, 2));
  const bool is_negated_power_of_two = view.negative() && static_cast<long>(mpz_scan1(view, 0)) == bits - 1;
  return is_negated_power_of_two ? bits - 1 : bits;
}

unsigned long integer_low_word(Value integer) {
  if (integer.is_fixnum()) return integer.as_fixnum();
  auto& number = integer.as<Bignum>();
  return number.negative() ? -number.limbs()[0] : number.limbs()[0];
}

}  // namespace rvm
