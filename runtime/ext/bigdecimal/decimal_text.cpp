// Decimals to and from text, and by way of text to and from doubles.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <climits>

#include "runtime/ext/bigdecimal/decimal.h"
#include "runtime/object/error.h"
#include "runtime/object/string.h"

namespace rvm::decimal {
namespace {

constexpr std::string_view kSpaces = " \t\n\v\f\r";

class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  std::optional<Decimal> read(bool strict) {
    const bool negative = take_sign();
    std::string digits = take_digits();
    if (!digits.empty() && rest_ == "_") rest_ = {};
    const std::string fraction = take(".") ? take_digits() : "";
    digits += fraction;
    const std::optional<__int128> exponent = take("eEdD") ? take_exponent() : 0;
    if (strict && (digits.empty() || !exponent || !rest_.empty())) return std::nullopt;
    const Decimal number = Decimal::of(integer_from_digits(digits, 10), exponent.value_or(0) - std::ssize(fraction));
    return negative ? negate(number) : number;
  }

 private:
  bool take(std::string_view choices) {
    const bool found = !rest_.empty() && choices.find(rest_[0]) != std::string_view::npos;
    if (found) rest_.remove_prefix(1);
    return found;
  }

  bool take_sign() { return !take("+") && take("-"); }
  bool is_digit_at(size_t index) const { return index < rest_.size() && rest_[index] >= '0' && rest_[index] <= '9'; }

  // An underscore may stand between two of them.
  std::string take_digits() {
    std::string digits;
    while (is_digit_at(0)) {
      size_t count = 1;
      while (is_digit_at(count)) ++count;
      digits += rest_.substr(0, count);
      rest_.remove_prefix(count);
      if (is_digit_at(1) && !take("_")) break;
    }
    return digits;
  }

  std::optional<__int128> take_exponent() {
    const bool negative = take_sign();
    const std::string digits = take_digits();
    if (digits.empty()) return std::nullopt;
    const std::optional<long> size = integer_as_long(integer_from_digits(digits, 10));
    const __int128 exponent = size ? *size : __int128{LONG_MAX} * 2;
    return negative ? -exponent : exponent;
  }

  std::string_view rest_;
};

std::string digits_of(const Decimal& number) { return integer_to_text(integer_abs(number.coefficient)); }

// The first group has `first` digits.
void append_groups(std::string& text, std::string_view digits, size_t first, size_t group) {
  for (size_t count = first; group != 0 && count < digits.size(); count = group) {
    text.append(digits.substr(0, count)) += ' ';
    digits.remove_prefix(count);
  }
  text += digits;
}

void append_plain(std::string& text, const Decimal& number, size_t group) {
  if (number.precision() > INT_MAX) raise_no_memory();
  std::string digits = digits_of(number);
  digits.append(std::max(number.power + 1, 0L), '0');
  const size_t places = std::max(number.scale(), 1L);
  if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
  const size_t whole = digits.size() - places;
  append_groups(text, std::string_view(digits).substr(0, whole), group == 0 ? 0 : (whole - 1) % group + 1, group);
  text += '.';
  append_groups(text, std::string_view(digits).substr(whole), group, group);
}

}  // namespace

std::optional<Decimal> parse(std::string_view text, bool strict) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  text = text.substr(0, text.find_last_not_of(kSpaces) + 1);
  if (text == "NaN") return Decimal::special_value(NAN);
  if (text == "Infinity" || text == "+Infinity") return Decimal::special_value(HUGE_VAL);
  if (text == "-Infinity") return Decimal::special_value(-HUGE_VAL);
  return Reader(text.substr(text.starts_with('#') ? 1 : 0)).read(strict);
}

std::string to_text(const Decimal& number, Format format) {
  if (number.is_nan()) return "NaN";
  std::string text;
  if (number.is_negative() || format.positive_sign != 0) text += number.is_negative() ? '-' : format.positive_sign;
  if (number.is_special()) return text + (number.is_zero() ? "0.0" : "Infinity");
  if (format.plain) {
    append_plain(text, number, format.group);
  } else {
    append_groups(text += "0.", digits_of(number), format.group, format.group);
    text += 'e' + std::to_string(number.exponent());
  }
  return text;
}

double to_double(const Decimal& number) {
  if (number.is_special()) return number.special;
  const std::string text = integer_to_text(number.coefficient) + 'e' + std::to_string(number.power);
  double result = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), result).ec == std::errc{}) return result;
  return std::strtod(text.c_str(), nullptr);  // It is too large or too small for a normal double.
}

Decimal from_double(double number, long digits) {
  if (number == 0 || !std::isfinite(number)) return Decimal::special_value(number);
  const std::string text = digits == 0 ? fmt::format("{}", number) : fmt::format("{:.{}e}", number, digits - 1);
  return round_to(parse(text, false).value_or(Decimal{}), {kFloatDigits, Rounding::Down});
}

}  // namespace rvm::decimal
