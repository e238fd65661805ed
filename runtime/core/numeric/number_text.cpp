#include "runtime/core/numeric/number_text.h"

#include <charconv>
#include <cmath>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/complex.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

int digit_value(char character) {
  if (character >= '0' && character <= '9') return character - '0';
  const int letter = character | 0x20;
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : INT8_MAX;
}

// Reads a number from the front of some text, and collects its characters without underscores.
struct Scanner {
  char peek(size_t ahead = 0) const { return ahead < rest.size() ? rest[ahead] : '\0'; }
  bool at_letter(char lower, size_t ahead = 0) const { return (peek(ahead) | 0x20) == lower; }
  bool at_digit(int base, size_t ahead = 0) const { return digit_value(peek(ahead)) < base; }
  bool at_sign(size_t ahead = 0) const { return peek(ahead) == '+' || peek(ahead) == '-'; }

  void skip_spaces() {
    while (peek() == ' ' || (peek() >= '\t' && peek() <= '\r')) rest.remove_prefix(1);
  }
  void take() {
    if (peek() != '+') clean += peek();
    rest.remove_prefix(1);
  }
  bool take_digits(int base) {
    if (!at_digit(base)) return false;
    while (at_digit(base)) {
      take();
      if (peek() == '_' && at_digit(base, 1)) rest.remove_prefix(1);
    }
    return true;
  }
  bool at_exponent(char letter, size_t ahead = 0) const {
    return at_letter(letter, ahead) && at_digit(10, ahead + (at_sign(ahead + 1) ? 2 : 1));
  }
  bool take_unsigned_real(int base, char exponent_letter) {
    bool has_digits = take_digits(base);
    if (peek() == '.') {
      take();
      has_digits = take_digits(base) || has_digits;
    }
    if (has_digits && at_exponent(exponent_letter)) {
      take();
      if (at_sign()) take();
      take_digits(10);
    }
    return has_digits;
  }
  bool finished() {
    skip_spaces();
    return rest.empty();
  }

  std::string_view rest;
  std::string clean = {};
};

int prefixed_base(const Scanner& scanner) {
  if (scanner.peek() != '0') return 0;
  if (scanner.at_letter('x', 1)) return 16;
  if (scanner.at_letter('b', 1)) return 2;
  if (scanner.at_letter('o', 1)) return 8;
  return scanner.at_letter('d', 1) ? 10 : 0;
}

// Digits with an optional sign, point and exponent. False, with nothing taken, if there are no digits.
bool take_decimal(Scanner& scanner, bool signed_too) {
  const size_t start = signed_too && scanner.at_sign() ? 1 : 0;
  if (!scanner.at_digit(10, start) && !(scanner.peek(start) == '.' && scanner.at_digit(10, start + 1))) return false;
  scanner.clean.clear();
  if (start != 0) scanner.take();
  scanner.take_unsigned_real(10, 'e');
  return true;
}

// The exact value of what `take_decimal` collected.
Value exact_decimal(std::string digits) {
  Value exponent = Value::fixnum(0);
  if (const size_t letter = digits.find_first_of("eE"); letter != std::string::npos) {
    exponent = integer_from_digits(std::string_view(digits).substr(letter + 1), 10);
    digits.resize(letter);
  }
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent = integer_subtract(exponent, Value::fixnum(static_cast<long>(digits.size() - point)));
  }
  const Value whole = integer_from_digits(digits, 10);
  if (whole == Value::fixnum(0) || exponent == Value::fixnum(0)) return whole;
  if (!exponent.is_fixnum()) return integer_from_double(integer_sign(exponent) < 0 ? 0 : HUGE_VAL);
  const Value scale = power_of_ten(std::abs(exponent.as_fixnum()));
  return exponent.as_fixnum() < 0 ? make_rational(whole, scale) : integer_multiply(whole, scale);
}

// One part of a Complex: an Integer, a Float or a Rational. Unset if there is none.
Value take_part(Scanner& scanner) {
  if (!take_decimal(scanner, true)) return Value::unset();
  if (scanner.peek() == '/' && scanner.at_digit(10, 1)) {
    const Value numerator = exact_decimal(std::exchange(scanner.clean, {}));
    scanner.rest.remove_prefix(1);
    scanner.take_digits(10);
    return exact_quotient(numerator, integer_from_digits(scanner.clean, 10));
  }
  if (scanner.clean.find_first_of(".eE") == std::string::npos) return integer_from_digits(scanner.clean, 10);
  return Value::real(*parse_float(scanner.clean, false));
}

// As in "2i" or "-j". Unset, with nothing taken, if there is none.
Value take_imaginary(Scanner& scanner) {
  const std::string_view start = scanner.rest;
  Value part = take_part(scanner);
  if (part.is_unset()) {
    part = Value::fixnum(scanner.peek() == '-' ? -1 : 1);
    if (scanner.at_sign()) scanner.rest.remove_prefix(1);
  }
  const bool found = scanner.at_letter('i') || scanner.at_letter('j');
  scanner.rest = found ? scanner.rest.substr(1) : start;
  return found ? part : Value::unset();
}

Value take_complex(Scanner& scanner) {
  const Value zero = Value::fixnum(0);
  if (const Value alone = take_imaginary(scanner); !alone.is_unset()) return make_complex(zero, alone);
  const Value real = take_part(scanner);
  if (real.is_unset()) return real;
  if (scanner.peek() == '@') {
    Scanner after{scanner.rest.substr(1)};
    const Value angle = take_part(after);
    if (angle.is_unset()) return make_complex(real, zero);
    scanner.rest = after.rest;
    return make_polar_complex(real, angle);
  }
  const Value imaginary = scanner.at_sign() ? take_imaginary(scanner) : Value::unset();
  return make_complex(real, imaginary.is_unset() ? zero : imaginary);
}

}  // namespace

Value parse_integer(std::string_view text, int base, bool strict) {
  if (base == 1 || base > 36 || base < -36) raise_error(classes.ArgumentError, "invalid radix {}", std::abs(base));
  Scanner scanner{text};
  scanner.skip_spaces();
  if (scanner.at_sign()) scanner.take();
  const int prefixed = prefixed_base(scanner);
  if (prefixed != 0 && (base <= 0 || base == prefixed)) {
    base = prefixed;
    scanner.rest.remove_prefix(2);
  } else if (base <= 0) {
    base = scanner.peek() == '0' ? 8 : (base < -1 ? -base : 10);
  }
  if (!scanner.take_digits(base)) return strict ? Value::nil() : Value::fixnum(0);
  if (strict && !scanner.finished()) return Value::nil();
  return integer_from_digits(scanner.clean, base);
}

std::optional<double> parse_float(std::string_view text, bool strict) {
  Scanner scanner{text};
  scanner.skip_spaces();
  if (scanner.at_sign()) scanner.take();
  const bool hexadecimal =
      strict && prefixed_base(scanner) == 16 && scanner.at_digit(16, scanner.peek(2) == '.' ? 3 : 2);
  const int base = hexadecimal ? 16 : 10;
  const char exponent_letter = hexadecimal ? 'p' : 'e';
  if (hexadecimal) {
    scanner.take();
    scanner.take();
  }
  const bool has_digits = scanner.take_unsigned_real(base, exponent_letter);
  if (strict && (!has_digits || !scanner.finished())) return std::nullopt;
  const std::string& clean = scanner.clean;
  double number = 0;
  if (!hexadecimal && std::from_chars(clean.data(), clean.data() + clean.size(), number).ec == std::errc{})
    return number;
  return std::strtod(clean.c_str(), nullptr);
}

std::string float_to_text(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  const double magnitude = std::fabs(number);
  const bool has_fraction = magnitude != std::floor(magnitude);
  const bool fixed = has_fraction ? magnitude >= 1e-4 : magnitude < 1e15;
  char buffer[40];
  const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(buffer, std::to_chars(buffer, std::end(buffer), number, format).ptr);
  if (text.find('.') == std::string::npos) text.insert(fixed ? text.size() : text.find('e'), ".0");
  return text;
}

Value parse_rational(std::string_view text, bool strict) {
  Scanner scanner{text};
  scanner.skip_spaces();
  if (!take_decimal(scanner, true)) return strict ? Value::nil() : make_reduced_rational(Value::fixnum(0));
  const std::string numerator = scanner.clean;
  Scanner below{scanner.rest.substr(scanner.peek() == '/' ? 1 : 0)};
  const bool divides = scanner.peek() == '/' && take_decimal(below, false);
  if (strict && !(divides ? below : scanner).finished()) return Value::nil();
  return exact_quotient(exact_decimal(numerator), divides ? exact_decimal(below.clean) : Value::fixnum(1));
}

Value parse_complex(std::string_view text, bool strict) {
  Scanner scanner{text};
  scanner.skip_spaces();
  const Value number = take_complex(scanner);
  if (strict) return number.is_unset() || !scanner.finished() ? Value::nil() : number;
  return number.is_unset() ? make_complex(Value::fixnum(0), Value::fixnum(0)) : number;
}

}  // namespace rvm
