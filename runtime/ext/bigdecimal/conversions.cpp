// Making a BigDecimal from other values, and those from it.
#include <charconv>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/complex.h"
#include "runtime/core/numeric/operations.h"
#include "runtime/ext/bigdecimal/big_decimal.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"

namespace rvm::decimal {
namespace {

ShapeId frozen_shape;

std::string complaint_about(const Decimal& number) {
  return fmt::format("Computation results in '{}'{}", to_text(number), number.is_nan() ? " (Not a Number)" : "");
}

Decimal from_rational(Value rational, long digits) {
  return quotient(Decimal::of(numerator_of(rational)), Decimal::of(denominator_of(rational)), digits);
}

std::string_view source_of(String& text) {
  if (text.view().find('\0') != std::string_view::npos) raise_error(classes.ArgumentError, "string contains null byte");
  return text.view();
}

// What to give for a value that cannot be converted.
struct Refusal {
  Value operator()(Module* klass, std::string_view message) const {
    if (raises) raise_error(klass, "{}", message);
    return Value::nil();
  }

  bool raises = true;
};

Value from_text(std::string_view text, Refusal refuse) {
  if (const std::optional<Decimal> number = parse(text, true)) return make_result(*number);
  return refuse(classes.ArgumentError, fmt::format("invalid value for BigDecimal(): \"{}\"", text));
}

Value from_value(Value value, std::optional<long> digits, Refusal refuse) {
  if (const auto* decimal = value.try_as<BigDecimal>()) {
    return decimal->number.is_finite() ? value : make_result(decimal->number);
  }
  if (value.is_integer()) return make_result(Decimal::of(value));
  if (value.is_float()) {
    const double number = value.as_float();
    if (digits > kFloatDigits && std::isfinite(number) && number != 0) {
      return refuse(classes.ArgumentError, "precision too large.");
    }
    return make_result(from_double(number, digits.value_or(0)));
  }
  if (is_rational(value)) {
    if (!digits) return refuse(classes.ArgumentError, "can't omit precision for a Rational.");
    return make_result(from_rational(value, *digits));
  }
  if (is_complex(value)) {
    if (number_is_zero(imaginary_part(value))) return from_value(real_part(value), digits, refuse);
    raise_error(classes.ArgumentError, "Unable to make a BigDecimal from non-zero imaginary number");
  }
  if (String* text = try_to_string(value)) return from_text(source_of(*text), refuse);
  const std::string source = value.truthy() && !value.is_true() ? class_name_of(value) : inspect(value);
  return refuse(classes.TypeError, fmt::format("can't convert {} into BigDecimal", source));
}

Value kernel_big_decimal(Value value, std::optional<long> digits, Keywords keywords) {
  keywords.allow_only({"exception"_sym});
  const Value wanted = keywords.get("exception"_sym);
  if (!wanted.is_unset() && !wanted.is_true() && !wanted.is_false()) {
    raise_error(classes.ArgumentError, "expected true or false as exception: {}", inspect(wanted));
  }
  const Refusal refuse{!wanted.is_false()};
  return digits && *digits < 0 ? refuse(classes.ArgumentError, "negative precision")
                               : from_value(value, digits, refuse);
}

Value load(String& dump) {
  const std::string_view text = source_of(dump);
  const size_t colon = std::min(text.find_first_not_of("0123456789"), text.size());
  if (colon < text.size() && text[colon] != ':') {
    raise_error(classes.TypeError, "load failed: invalid character in the marshaled string");
  }
  return from_text(text.substr(std::min(colon + 1, text.size())), {});
}

Value dump(BigDecimal& self, std::optional<Value>) {
  return String::make(fmt::format("{}:{}", self.number.room(), to_text(self.number)), EncodingId::Binary);
}

// An optional "+" or " " for positive numbers, a size for groups of digits, and "F" or "E".
Format format_from(std::string_view text) {
  Format format;
  if (text.starts_with('+') || text.starts_with(' ')) format.positive_sign = text[0];
  for (const char character : text.substr(format.positive_sign != 0 ? 1 : 0)) {
    if (std::isspace(static_cast<unsigned char>(character)) != 0) continue;
    format.plain = character == 'F' || character == 'f';
    if (character < '0' || character > '9') break;
    format.group = format.group * 10 + (character - '0');
  }
  return format;
}

Value to_s(BigDecimal& self, std::optional<Value> argument) {
  Format format;
  if (argument && argument->is<String>()) {
    format = format_from(source_of(argument->as<String>()));
  } else if (argument) {
    const int group = to_int32(*argument);
    if (group <= 0) raise_error(classes.ArgumentError, "argument must be positive");
    format.group = group;
  }
  return make_ascii_string(to_text(self.number, format));
}

Value split(BigDecimal& self) {
  const Decimal& number = self.number;
  const std::string digits = number.is_finite() ? integer_to_text(integer_abs(number.coefficient))
                                                : to_text(Decimal::special_value(std::fabs(number.special)));
  const long sign = number.is_negative() ? -1 : 1;
  return Array::of(Value::fixnum(number.is_nan() ? 0 : sign), make_ascii_string(digits), Value::fixnum(10),
                   Value::integer(number.exponent()));
}

Value to_i(BigDecimal& self) {
  check_finite(self.number);
  return truncate_to_integer(self.number);
}

Value to_r(BigDecimal& self) {
  if (self.number.power >= 0) return make_reduced_rational(to_i(self));
  return make_rational(self.number.coefficient, power_of_ten(self.number.scale()));
}

double to_f(BigDecimal& self) {
  const double number = to_double(self.number);
  if (!self.number.is_special() && (number == 0 || std::isinf(number))) {
    report(number == 0 ? Event::Underflow : Event::Infinity, "BigDecimal to Float conversion");
  }
  return number;
}

}  // namespace

Value make_result(const Decimal& number) {
  if (!number.is_finite()) report(number.is_nan() ? Event::NaN : Event::Infinity, complaint_about(number));
  return make_with_shape<BigDecimal>(frozen_shape, number);
}

void check_finite(const Decimal& number) {
  if (!number.is_finite()) raise_error(classes.FloatDomainError, "{}", complaint_about(number));
}

std::optional<Decimal> operand_beside(const Decimal& self, Value other, long digits) {
  if (const auto* decimal = other.try_as<BigDecimal>()) return decimal->number;
  if (other.is_integer()) return Decimal::of(other);
  if (other.is_float()) return from_double(other.as_float(), 0);
  if (!is_rational(other)) return std::nullopt;
  return from_rational(other, std::max(digits != 0 ? digits : self.room(), 2 * kFloatDigits));
}

void define_conversions(ClassBuilder& big_decimal) {
  frozen_shape = shape_table[initial_shape(big_decimal.module())]->with_frozen().id;
  ClassBuilder(classes.Kernel).module_function("BigDecimal", kernel_big_decimal);
  big_decimal.singleton_function(
      "interpret_loosely", [](String& text) { return make_result(parse(source_of(text), false).value_or(Decimal{})); });
  big_decimal.singleton_function("_load", load);
  big_decimal.method("_dump", dump);
  big_decimal.method("to_s", to_s);
  big_decimal.method("inspect", [](BigDecimal& self) { return to_s(self, std::nullopt); });
  big_decimal.method("split", split);
  for (const char* name : {"to_i", "to_int"}) big_decimal.method(name, to_i);
  big_decimal.method("to_r", to_r);
  big_decimal.method("to_f", to_f);
}

}  // namespace rvm::decimal
