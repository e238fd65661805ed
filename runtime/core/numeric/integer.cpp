// Integer's arithmetic, comparisons and bits.
#include <climits>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/arithmetic.h"
#include "runtime/interp/constants.h"
#include "runtime/object/array.h"
#include "runtime/object/hash_keys.h"
#include "runtime/object/module.h"
#include "runtime/object/range.h"

namespace rvm {
namespace {

const Value kZero = Value::fixnum(0);
const Value kOne = Value::fixnum(1);

template <SymbolSpelling kName, Value (*kOnIntegers)(Value, Value), Value (*kExact)(Value, Value), class OnFloats>
Value arithmetic(Value self, Value other) {
  if (other.is_integer()) return kOnIntegers(self, other);
  if (other.is_float()) return Value::real(OnFloats{}(integer_to_double(self), other.as_float()));
  if (is_rational(other) && has_builtin_method(other, operator""_sym<kName>())) return kExact(self, other);
  return coerce_and_apply(self, operator""_sym<kName>(), other);
}

template <SymbolSpelling kName, Value (*kOnIntegers)(Value, Value)>
Value bitwise(Value self, Value other) {
  if (other.is_integer()) return kOnIntegers(self, other);
  if (other.is_float() || is_rational(other)) raise_not_coercible(self, other);
  return coerce_and_apply(self, operator""_sym<kName>(), other);
}

template <SymbolSpelling kName, class Relation>
Value relate(Value self, Value other) {
  if (is_real_primitive(other)) return Value::boolean(Relation{}(real_order(self, other), 0));
  return coerce_and_relate(self, operator""_sym<kName>(), other);
}

bool equals(Value self, Value other) {
  return is_real_primitive(other) ? real_order(self, other) == 0 : call(other, "=="_sym, self).truthy();
}

Value compare(Value self, Value other) {
  return is_real_primitive(other) ? order_to_value(real_order(self, other)) : coerce_and_compare(self, other);
}

void check_float_divisor(Value divisor) {
  if (divisor.as_float() == 0) raise_error(classes.ZeroDivisionError, "divided by 0");
}

Value modulo(Value self, Value other) {
  if (other.is_integer()) return integer_modulo(self, other);
  if (!other.is_float()) return coerce_and_apply(self, "%"_sym, other);
  check_float_divisor(other);
  return Value::real(float_modulo(integer_to_double(self), other.as_float()));
}

Value div(Value self, Value other) {
  if (other.is_integer()) return integer_divide(self, other);
  if (!other.is_float()) return coerce_and_apply(self, "div"_sym, other);
  check_float_divisor(other);
  return integer_from_double(std::floor(integer_to_double(self) / other.as_float()));
}

Value divmod(Value self, Value other) {
  if (other.is_integer()) return Array::of(integer_divide(self, other), integer_modulo(self, other));
  if (other.is_float()) return float_divmod(integer_to_double(self), other.as_float());
  return coerce_and_apply(self, "divmod"_sym, other);
}

Value fdiv(Value self, Value other) {
  if (other.is_integer()) return Value::real(integer_ratio_to_double(self, other));
  if (other.is_float()) return Value::real(integer_to_double(self) / other.as_float());
  return Value::real(to_double(coerce_and_apply(self, "fdiv"_sym, other)));
}

Value power(Value self, Value exponent) {
  if (exponent.is_float()) return float_power(integer_to_double(self), exponent.as_float());
  if (is_rational(exponent)) return rational_power(self, exponent);
  if (!exponent.is_integer()) return coerce_and_apply(self, "**"_sym, exponent);
  if (integer_sign(exponent) >= 0) return integer_power(self, exponent);
  const Value inverse = integer_power(self, integer_negate(exponent));
  return integer_abs(self) == kOne ? inverse : make_rational(kOne, inverse);
}

Value pow(Value self, Value exponent, std::optional<Value> modulus) {
  if (!modulus) return power(self, exponent);
  if (!exponent.is_integer()) {
    raise_error(classes.TypeError, "Integer#pow() 2nd argument not allowed unless a 1st argument is integer");
  }
  if (integer_sign(exponent) < 0) {
    raise_error(classes.RangeError, "Integer#pow() 1st argument cannot be negative when 2nd argument specified");
  }
  if (!modulus->is_integer()) {
    raise_error(classes.TypeError, "Integer#pow() 2nd argument not allowed unless all arguments are integers");
  }
  return integer_power_modulo(self, exponent, *modulus);
}

// No Integer is long enough to tell a Bignum from the largest long.
long bit_count(Value count) {
  if (count.is_fixnum()) return count.as_fixnum();
  count = to_integer(count);
  return count.is_fixnum() ? count.as_fixnum() : integer_sign(count) * LONG_MAX;
}

Value low_bits(Value integer, long count) {
  if (integer_sign(integer) >= 0 && count >= integer_bit_length(integer)) return integer;
  return integer_and(integer, integer_subtract(integer_shift_left(kOne, count), kOne));
}

Value bit_field(Value self, long start, long count) {
  const Value shifted = integer_shift_left(self, -start);
  return count < 0 ? shifted : low_bits(shifted, count);
}

Value bits_in_range(Value self, const Range& range) {
  const long extra = range.exclusive() ? 0 : 1;
  if (range.first().is_nil()) {
    const long last = bit_count(range.last());
    if (last < 0 || low_bits(self, last + extra) == kZero) return kZero;
    raise_error(classes.ArgumentError, "The beginless range for Integer#[] results in infinity");
  }
  const long first = bit_count(range.first());
  const long last = range.last().is_nil() ? LONG_MIN : bit_count(range.last());
  return bit_field(self, first, last < first ? -1 : std::min(last, Value::kMaxFixnum) - first + extra);
}

Value bits_at(Value self, Value index, std::optional<Value> count) {
  if (count) return bit_field(self, bit_count(index), bit_count(*count));
  if (index.is<Range>()) return bits_in_range(self, index.as<Range>());
  const long position = bit_count(index);
  return position >= 0 && integer_bit(self, position) ? kOne : kZero;
}

Value to_s(Value self, std::optional<int> base) {
  if (base && (*base < 2 || *base > 36)) raise_error(classes.ArgumentError, "invalid radix {}", *base);
  return make_ascii_string(integer_to_text(self, base.value_or(10)));
}

Value chr(Value self, std::optional<Value> encoding) {
  if (!self.is_fixnum()) raise_error(classes.RangeError, "bignum out of char range");
  const long code = self.as_fixnum();
  if (code < 0 || code > UINT32_MAX) raise_error(classes.RangeError, "{} out of char range", code);
  if (encoding) return character_string(code, to_encoding(*encoding));
  if (code <= UINT8_MAX) {
    const char byte = static_cast<char>(code);
    return String::make({&byte, 1}, code <= INT8_MAX ? EncodingId::UsAscii : EncodingId::Binary);
  }
  if (!default_internal_encoding()) raise_error(classes.RangeError, "{} out of char range", code);
  return character_string(code, *default_internal_encoding());
}

Value expect_integer(Value value) {
  if (!value.is_integer()) raise_error(classes.TypeError, "not an integer");
  return value;
}

Value lcm(Value self, Value other) {
  if (expect_integer(other) == kZero || self == kZero) return kZero;
  return integer_abs(integer_multiply(self, integer_divide(other, integer_gcd(self, other))));
}

Module* domain_error() { return &get_constant(*classes.Math, "DomainError"_sym).as<Module>(); }

Value square_root(Value value) {
  const Value integer = to_integer(value);
  if (integer_sign(integer) < 0) raise_error(domain_error(), "Numerical argument is out of domain - \"isqrt\"");
  return integer_sqrt(integer);
}

// Adds at least `least` digits. One division for each digit of a long number would take quadratic time.
void append_digits(Array& digits, Value number, Value base, long least) {
  constexpr long kFewDigits = 16;
  const long end = digits.size() + least;
  if (const long half = integer_bit_length(number) / integer_bit_length(base) / 2;
      half > kFewDigits && !number.is_fixnum()) {
    const Value unit = integer_power(base, Value::fixnum(half));
    const Value high = integer_divide(number, unit);
    append_digits(digits, integer_subtract(number, integer_multiply(high, unit)), base, half);
    return append_digits(digits, high, base, least - half);
  }
  for (; number != kZero || digits.size() < end; number = integer_divide(number, base)) {
    digits.push(integer_modulo(number, base));
  }
}

Value digits(Value self, std::optional<Value> radix) {
  const Value base = radix ? to_integer(*radix) : Value::fixnum(10);
  if (integer_sign(base) < 0) raise_error(classes.ArgumentError, "negative radix");
  if (base == kZero || base == kOne) raise_error(classes.ArgumentError, "invalid radix {}", base.as_fixnum());
  if (integer_sign(self) < 0) raise_error(domain_error(), "out of domain");
  Array& result = Array::make(self.is_fixnum() ? integer_bit_length(self) / 3 + 1 : 0);
  append_digits(result, self, base, 1);
  return result;
}

Value gcd(Value self, Value other) { return integer_gcd(self, expect_integer(other)); }
Value complement(Value self) { return integer_subtract(Value::fixnum(-1), self); }
Value shift_left(Value self, Value count) { return integer_shift_left(self, bit_count(count)); }
Value shift_right(Value self, Value count) { return integer_shift_left(self, -bit_count(count)); }
size_t byte_size(Value self) {
  return self.is_fixnum() ? sizeof(long) : std::max(sizeof(long), integer_to_bytes(self).size());
}

}  // namespace

void define_real_comparisons(ClassBuilder& klass) {
  klass.method("==", equals);
  klass.alias("===", "==");
  klass.method("<", relate<"<", std::less<>>, Effects::Pure);
  klass.method("<=", relate<"<=", std::less_equal<>>, Effects::Pure);
  klass.method(">", relate<">", std::greater<>>, Effects::Pure);
  klass.method(">=", relate<">=", std::greater_equal<>>, Effects::Pure);
}

void define_integer() {
  constexpr Effects kPure = Effects::Pure;
  ClassBuilder integer(classes.Integer);
  define_real_comparisons(integer);
  integer.method("<=>", compare, kPure);
  integer.method("+", arithmetic<"+", integer_add, exact_add, std::plus<>>, kPure);
  integer.method("-", arithmetic<"-", integer_subtract, exact_subtract, std::minus<>>, kPure);
  integer.method("*", arithmetic<"*", integer_multiply, exact_multiply, std::multiplies<>>, kPure);
  integer.method("/", arithmetic<"/", integer_divide, exact_quotient, std::divides<>>, kPure);
  integer.method("%", modulo, kPure);
  integer.alias("modulo", "%");
  integer.method("div", div, kPure);
  integer.method("divmod", divmod, kPure);
  integer.method("fdiv", fdiv, kPure);
  integer.method("**", power, kPure);
  integer.method("pow", pow, kPure);
  integer.method("-@", integer_negate, kPure);
  integer.method("abs", integer_abs, kPure);
  integer.alias("magnitude", "abs");
  integer.method("gcd", gcd, kPure);
  integer.method("lcm", lcm, kPure);
  integer.method("digits", digits, kPure);
  integer.singleton_function("sqrt", square_root, kPure);
  integer.singleton_function("try_convert",
                             [](Value value) { return try_convert(value, *classes.Integer, "to_int"_sym); });

  integer.method("&", bitwise<"&", integer_and>, kPure);
  integer.method("|", bitwise<"|", integer_or>, kPure);
  integer.method("^", bitwise<"^", integer_xor>, kPure);
  integer.method("~", complement, kPure);
  integer.method("<<", shift_left, kPure);
  integer.method(">>", shift_right, kPure);
  integer.method("[]", bits_at, kPure);
  integer.method("bit_length", integer_bit_length, kPure);
  integer.method("size", byte_size, kPure);

  integer.method("to_f", integer_to_double, kPure);
  integer.method("to_s", to_s, kPure);
  integer.alias("inspect", "to_s");
  integer.method("chr", chr, kPure);
  integer.method("hash", hash_number, kPure);
  define_primitive("integer_remainder", integer_remainder, kPure);
}

}  // namespace rvm
