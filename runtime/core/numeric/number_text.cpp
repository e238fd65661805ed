#include "runtime/core/numeric/number_text.h"

#include <charconv>
#include <cmath>

#include "runtime/core/numeric/numeric.h"
#include "runtime/core/text/encoding.h"
#include "runtime/interp/unwind.h"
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

std::string_view number_source(String& string) {
  if (!is_ascii_compatible(string.encoding())) {
    raise_error(&get_constant(*classes.Encoding, "CompatibilityError"_sym).as<Module>(),
                "ASCII incompatible encoding: {}", encoding_name(string.encoding()));
  }
  return string.view();
}

// Programs try these conversions on text that is no number, so a failure is returned and not thrown.
Value reject(String& string, const char* conversion, const char* about_null_byte) {
  const bool has_null_byte = string.view().find('\0') != std::string_view::npos;
  const std::string message =
      has_null_byte ? about_null_byte
                    : fmt::format("invalid value for {}(): {}", conversion, inspect_string(string).view());
  return begin_raise(make_exception(classes.ArgumentError, message));
}

Value try_string_to_integer(String& string, int base) {
  const Value integer = parse_integer(number_source(string), base, true);
  return integer.is_nil() ? reject(string, "Integer", "string contains null byte") : integer;
}

Value try_string_to_float(String& string) {
  const std::optional<double> number = parse_float(number_source(string), true);
  return number ? Value::real(*number) : reject(string, "Float", "string for Float contains null byte");
}

// For an Integer or a Float: sends an explicit conversion such as `to_i`, and checks what it gives.
Value convert_explicitly(Value value, Module& target, Symbol name) {
  const std::string source = value.is_heap() || value.is_symbol() ? class_name_of(value) : inspect(value);
  const Value result = value.is_nil() ? Value::unset() : call_if_responds(value, name);
  if (result.is_unset()) raise_error(classes.TypeError, "can't convert {} into {}", source, module_name(target));
  if (is_kind_of(result, target)) return result;
  raise_error(classes.TypeError, "can't convert {0} to {1} ({0}#{2} gives {3})", source, module_name(target),
              name_of(name), result.is_nil() ? "nil" : class_name_of(result));
}

bool raised_error(Value result) { return result.is_unwind() && pending_unwind.reason == Unwind::Reason::Raise; }

// Runs a conversion as its `exception:` keyword asks.
template <class Conversion>
Value convert_with(Keywords keywords, const Conversion& conversion) {
  if (keywords.hash == nullptr) return conversion();
  keywords.allow_only({"exception"_sym});
  const Value wanted = keywords.get("exception"_sym);
  if (wanted.is_true()) return conversion();
  if (!wanted.is_false())
    raise_error(classes.ArgumentError, "expected true or false as exception: {}", inspect(wanted));
  const Value result = protect(conversion);
  return raised_error(result) ? Value::nil() : result;
}

Value kernel_integer(Value value, std::optional<Value> base, Keywords keywords) {
  const Value radix = base && !base->is_nil() ? to_integer(*base) : Value::nil();
  return convert_with(keywords, [&] {
    if (radix.is_nil())
      return value.is<String>() ? try_string_to_integer(value.as<String>(), 0) : convert_to_integer(value);
    String* string = try_to_string(value);
    if (string == nullptr) raise_error(classes.ArgumentError, "base specified for non string value");
    return try_string_to_integer(*string, to_int32(radix));
  });
}

Value kernel_float(Value value, Keywords keywords) {
  if (value.is_float()) return value;
  return convert_with(keywords, [&] {
    return value.is<String>() ? try_string_to_float(value.as<String>()) : Value::real(convert_to_float(value));
  });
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
  const bool hexadecimal = strict && prefixed_base(scanner) == 16 && scanner.at_digit(16, 2);
  const int base = hexadecimal ? 16 : 10;
  const char exponent_letter = hexadecimal ? 'p' : 'e';
  if (hexadecimal) {
    scanner.take();
    scanner.take();
  }
  bool has_digits = scanner.take_digits(base);
  if (scanner.peek() == '.') {
    scanner.take();
    has_digits = scanner.take_digits(base) || has_digits;
  }
  if (has_digits && scanner.at_exponent(exponent_letter)) {
    scanner.take();
    if (scanner.at_sign()) scanner.take();
    scanner.take_digits(10);
  }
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

Value convert_to_integer(Value value) {
  if (value.is_integer()) return value;
  if (value.is_float()) return integer_from_double(value.as_float());
  if (value.is<String>()) return checked(try_string_to_integer(value.as<String>(), 0));
  const Value implicit = protect([&] { return call_if_responds(value, "to_int"_sym); });
  if (!raised_error(implicit) && checked(implicit).is_integer()) return implicit;
  if (String* string = try_to_string(value)) return checked(try_string_to_integer(*string, 0));
  return convert_explicitly(value, *classes.Integer, "to_i"_sym);
}

double convert_to_float(Value value) {
  if (is_real_primitive(value)) return primitive_to_double(value);
  if (String* string = try_to_string(value)) return checked(try_string_to_float(*string)).as_float();
  return convert_explicitly(value, *classes.Float, "to_f"_sym).as_float();
}

void define_number_text() {
  ClassBuilder kernel(classes.Kernel);
  kernel.module_function("Integer", kernel_integer);
  kernel.module_function("Float", kernel_float);
}

}  // namespace rvm
