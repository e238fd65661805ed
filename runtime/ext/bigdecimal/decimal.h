// Decimal numbers of any precision, and their arithmetic. Nothing here runs Ruby code or reads BigDecimal's settings.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "runtime/object/bignum.h"

namespace rvm::decimal {

constexpr long kFloatDigits = 16;

// The numbers are those of BigDecimal's constants.
enum class Rounding : uint8_t { Up = 1, Down, HalfUp, HalfDown, Ceiling, Floor, HalfEven };

// A finite one is `coefficient * 10**power`, and its coefficient does not end in 0. NaN, the infinities and the two
// zeros behave as Floats do, so each of them is kept as that double, with a coefficient of 0.
struct Decimal {
  static Decimal of(Value integer, __int128 power = 0);  // Infinite or zero if the power is out of range.
  static Decimal special_value(double number) { return {Value::fixnum(0), 0, number}; }

  bool is_special() const { return coefficient == Value::fixnum(0); }
  bool is_zero() const { return is_special() && special == 0; }
  bool is_finite() const { return std::isfinite(special); }
  bool is_nan() const { return std::isnan(special); }
  bool is_negative() const { return is_special() ? std::signbit(special) && !is_nan() : integer_sign(coefficient) < 0; }

  long digit_count() const;
  long exponent() const { return digit_count() + power; }  // Of the form 0.digits * 10**exponent.
  long scale() const { return std::max(-power, 0L); }
  long precision() const { return std::max(exponent(), 0L) + scale(); }
  // CRuby keeps digits in words of nine on either side of the point, and the room that they take shows in places.
  long room() const;

  Value coefficient = Value::fixnum(0);
  long power = 0;
  double special = 0;
};

// How many digits a result has at most, or 0 for all of them.
struct Precision {
  long digits = 0;
  Rounding rounding = Rounding::HalfUp;
};

Decimal negate(const Decimal& number);
Decimal round_to_places(const Decimal& number, __int128 places, Rounding rounding);
Decimal round_to(const Decimal& number, Precision precision);
double order(const Decimal& left, const Decimal& right);  // To compare with zero: NaN if either is.

Decimal add(const Decimal& left, const Decimal& right, Precision precision = {});
Decimal multiply(const Decimal& left, const Decimal& right, Precision precision = {});
// These two need a number of digits.
Decimal divide(const Decimal& left, const Decimal& right, Precision precision);
Decimal square_root(const Decimal& number, Precision precision);  // The number is finite and positive.
Decimal whole_power(const Decimal& number, Value count);          // So is the count, and the number is not special.

struct Division {
  Decimal quotient;  // A whole number.
  Decimal rest;
};
Division divide_whole(const Decimal& left, const Decimal& right, Rounding direction);  // Floor or Down.

Value truncate_to_integer(const Decimal& number);  // It is finite.
double to_double(const Decimal& number);
Decimal from_double(double number, long digits);  // With 0 digits, as few as identify it.

// Without `strict`, whatever follows the number is ignored and there is always a result.
std::optional<Decimal> parse(std::string_view text, bool strict);

struct Format {
  char positive_sign = 0;
  size_t group = 0;  // A space parts so many digits from the next.
  bool plain = false;
};
std::string to_text(const Decimal& number, Format format = {});

}  // namespace rvm::decimal
