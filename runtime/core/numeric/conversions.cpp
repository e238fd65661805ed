// Kernel#Integer, Float, Rational and Complex, which make a number of nearly anything.
#include "runtime/core/encoding/text.h"
#include "runtime/core/numeric/complex.h"
#include "runtime/core/numeric/number_text.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/core/numeric/operations.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

std::string_view number_source(String& string) {
  check_ascii_compatible(string);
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

Value to_float_object(Value value) {
  if (is_real_primitive(value)) return value.is_float() ? value : Value::real(integer_to_double(value));
  if (String* string = try_to_string(value)) return try_string_to_float(*string);
  return convert_explicitly(value, *classes.Float, "to_f"_sym);
}

Value kernel_float(Value value, Keywords keywords) {
  return convert_with(keywords, [&] { return to_float_object(value); });
}

Value read_strictly(String& string, Value (*parse)(std::string_view text, bool strict)) {
  const Value number = parse(number_source(string), true);
  return number.is_nil() ? checked(reject(string, "convert", "string contains null byte")) : number;
}

// Nil if the conversion fails in any way.
Value attempt(Value value, Module& target, Symbol name) {
  const Value result = protect([&] { return try_convert(value, target, name); });
  return raised_error(result) ? Value::nil() : checked(result);
}

Value without_zero_imaginary(Value value) {
  return is_complex(value) && is_exact_zero(imaginary_part(value)) ? real_part(value) : value;
}

Value rational_operand(Value value) {
  if (value.is_nil()) raise_error(classes.TypeError, "can't convert nil into Rational");
  value = without_zero_imaginary(value);
  if (value.is_float()) return rational_from_double(value.as_float());
  if (is_numeric(value)) return value;
  if (String* text = try_to_string(value)) return read_strictly(*text, parse_rational);
  const Value integer = attempt(value, *classes.Integer, "to_int"_sym);
  return integer.is_nil() ? value : integer;
}

Value to_rational(Value value) { return convert(value, *classes.Rational, "to_r"_sym); }

Value rational_from_parts(Value top, Value bottom) {
  top = rational_operand(top);
  bottom = rational_operand(bottom);
  if (!is_numeric(top)) top = to_rational(top);
  if (!is_numeric(bottom)) bottom = to_rational(bottom);
  if (is_exact(top) && is_exact(bottom)) return exact_quotient(top, bottom);
  const Value exact = attempt(top, *classes.Rational, "to_r"_sym);
  return call(exact.is_nil() ? top : exact, "/"_sym, bottom);
}

// Text in UTF-16 and its like raises, whatever the `exception:` keyword says.
void check_sources(Value first, std::optional<Value> second) {
  for (const Value value : {first, second.value_or(Value::nil())}) {
    if (value.is<String>()) check_ascii_compatible(value.as<String>());
  }
}

Value kernel_rational(Value top, std::optional<Value> bottom, Keywords keywords) {
  check_sources(top, bottom);
  return convert_with(keywords, [&] {
    if (!bottom) return convert_to_rational(top);
    return top.is_integer() && bottom->is_integer() ? make_rational(top, *bottom) : rational_from_parts(top, *bottom);
  });
}

Value complex_operand(Value value) {
  if (value.is_nil()) raise_error(classes.TypeError, "can't convert nil into Complex");
  return without_zero_imaginary(value.is<String>() ? read_strictly(value.as<String>(), parse_complex) : value);
}

Value convert_to_complex(Value value) {
  if (is_complex(value)) return value;
  value = complex_operand(value);
  if (!is_numeric(value)) return convert(value, *classes.Complex, "to_c"_sym);
  return is_real_number(value) ? make_complex(value, Value::fixnum(0)) : value;
}

Value complex_from_parts(Value real, Value imaginary) {
  real = complex_operand(real);
  imaginary = complex_operand(imaginary);
  if (is_complex(real) && is_exact_zero(imaginary)) return real;
  if (!is_numeric(real) || !is_numeric(imaginary)) raise_error(classes.TypeError, "not a real");
  const bool real_is_real = is_real_number(real);
  if (is_real_number(imaginary) && real_is_real) return make_complex(real, imaginary);
  return number_add(real, number_multiply(imaginary, make_complex(Value::fixnum(0), Value::fixnum(1))));
}

Value kernel_complex(Value real, std::optional<Value> imaginary, Keywords keywords) {
  check_sources(real, imaginary);
  // CRuby raises this whatever the `exception:` keyword says.
  if (imaginary && is_numeric(*imaginary) && !real.is_nil() && !real.is<String>() && !is_numeric(real)) {
    raise_error(classes.TypeError, "not a real");
  }
  return convert_with(keywords,
                      [&] { return imaginary ? complex_from_parts(real, *imaginary) : convert_to_complex(real); });
}

}  // namespace

Value convert_to_integer(Value value) {
  if (value.is_integer()) return value;
  if (value.is_float()) return integer_from_double(value.as_float());
  if (value.is<String>()) return checked(try_string_to_integer(value.as<String>(), 0));
  const Value implicit = protect([&] { return call_if_responds(value, "to_int"_sym); });
  if (!raised_error(implicit) && checked(implicit).is_integer()) return implicit;
  if (String* string = try_to_string(value)) return checked(try_string_to_integer(*string, 0));
  return convert_explicitly(value, *classes.Integer, "to_i"_sym);
}

Value convert_decimal(String& string) { return checked(try_string_to_integer(string, 10)); }

double convert_to_float(Value value) { return checked(to_float_object(value)).as_float(); }

Value convert_to_rational(Value value) { return to_rational(rational_operand(value)); }

void define_conversions() {
  ClassBuilder kernel(classes.Kernel);
  kernel.module_function("Integer", kernel_integer);
  kernel.module_function("Float", kernel_float);
  kernel.module_function("Rational", kernel_rational);
  kernel.module_function("Complex", kernel_complex);

  ClassBuilder string(classes.String);
  string.method("to_r", [](String& self) { return parse_rational(number_source(self), false); });
  string.method("to_c", [](String& self) { return parse_complex(number_source(self), false); });
}

}  // namespace rvm
