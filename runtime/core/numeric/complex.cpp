// The methods of Complex.
#include "runtime/core/numeric/complex.h"

#include <cmath>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/core/numeric/operations.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

const Value kZero = Value::fixnum(0);

Value checked_real(Value value) {
  if (is_complex(value) && number_is_zero(imaginary_part(value))) return real_part(value);
  if (!is_real_number(value)) raise_error(classes.TypeError, "not a real");
  return value;
}

template <Value (*kMake)(Value, Value)>
Value construct(Value first, std::optional<Value> second) {
  const Value real = checked_real(first);
  return kMake(real, second ? checked_real(*second) : kZero);
}

Value parts(Value self) { return Array::of(real_part(self), imaginary_part(self)); }
Value polar(Value self) { return Array::of(complex_magnitude(self), Value::real(complex_angle(self))); }
Value conjugate(Value self) { return make_complex(real_part(self), number_negate(imaginary_part(self))); }
Value negate(Value self) { return make_complex(number_negate(real_part(self)), number_negate(imaginary_part(self))); }

Value squared_magnitude(Value self) {
  const Value real_square = number_multiply(real_part(self), real_part(self));
  return number_add(real_square, number_multiply(imaginary_part(self), imaginary_part(self)));
}

bool is_finite(Value self) {
  return call(real_part(self), "finite?"_sym).truthy() && call(imaginary_part(self), "finite?"_sym).truthy();
}

Value infinite(Value self) {
  const auto is_infinite = [](Value part) { return call(part, "infinite?"_sym).truthy(); };
  return is_infinite(real_part(self)) || is_infinite(imaginary_part(self)) ? Value::fixnum(1) : Value::nil();
}

bool equals(Value self, Value other) {
  if (is_complex(other)) {
    return number_equal(real_part(self), real_part(other)) && number_equal(imaginary_part(self), imaginary_part(other));
  }
  if (!is_real_number(other)) return equal(other, self);
  return number_equal(real_part(self), other) && number_is_zero(imaginary_part(self));
}

Value compare(Value self, Value other) {
  if (!is_numeric(other)) return coerce_and_compare(self, other);
  if (!number_is_zero(imaginary_part(self))) return Value::nil();
  if (!is_real_number(other)) {
    if (!number_is_zero(call(other, "imaginary"_sym))) return Value::nil();
    other = call(other, "real"_sym);
  }
  return call(real_part(self), "<=>"_sym, other);
}

bool is_eql(Value self, Value other) {
  return is_complex(other) && &real_class_of(real_part(self)) == &real_class_of(real_part(other)) &&
         &real_class_of(imaginary_part(self)) == &real_class_of(imaginary_part(other)) && equals(self, other);
}

long hash_complex(Value self) {
  const long real_code = hash_of(real_part(self));
  return combine_hashes(real_code, ~hash_of(imaginary_part(self)));
}

Value coerce(Value self, Value other) {
  if (is_complex(other)) return Array::of(other, self);
  if (!is_real_number(other)) raise_error(classes.TypeError, "{} can't be coerced into Complex", class_name_of(other));
  return Array::of(make_complex(other, kZero), self);
}

Value denominator(Value self) {
  const Value real_denominator = call(real_part(self), "denominator"_sym);
  return call(real_denominator, "lcm"_sym, call(imaginary_part(self), "denominator"_sym));
}

Value numerator(Value self) {
  const Value common = denominator(self);
  const auto scaled = [&](Value part) {
    const Value factor = call(common, "/"_sym, call(part, "denominator"_sym));
    return number_multiply(call(part, "numerator"_sym), factor);
  };
  const Value real = scaled(real_part(self));
  return make_complex(real, scaled(imaginary_part(self)));
}

String& text_of(Value self, String& (*describe)(Value)) {
  const Value imaginary = imaginary_part(self);
  const bool negative = imaginary.is_float() ? std::signbit(imaginary.as_float()) && !std::isnan(imaginary.as_float())
                                             : number_is_negative(imaginary);
  String& text = make_ascii_string("");
  append_string(text, describe(real_part(self)));
  append_ascii(text, negative ? "-" : "+");
  append_string(text, describe(number_abs(imaginary)));
  append_ascii(text, std::isdigit(static_cast<unsigned char>(text.view().back())) ? "i" : "*i");
  return text;
}

String& to_s(Value self) { return text_of(self, stringify); }

String& inspect_complex(Value self) {
  String& text = make_ascii_string("(");
  append_string(text, text_of(self, inspect_to_string));
  append_ascii(text, ")");
  return text;
}

[[noreturn]] void raise_not_real(Value self, const char* target) {
  raise_error(classes.RangeError, "can't convert {} into {}", to_s(self).view(), target);
}

Value real_for(Value self, const char* target) {
  if (!is_exact_zero(imaginary_part(self))) raise_not_real(self, target);
  return real_part(self);
}

Value to_r(Value self) {
  const Value imaginary = imaginary_part(self);
  if (!number_is_zero(imaginary)) {
    const Value exact = imaginary.is_float() ? Value::nil() : try_convert(imaginary, *classes.Rational, "to_r"_sym);
    if (!is_exact_zero(exact)) raise_not_real(self, "Rational");
  }
  return call(real_part(self), "to_r"_sym);
}

Value rationalize(Value self, std::optional<Value> tolerance) {
  const Value real = real_for(self, "Rational");
  return tolerance ? call(real, "rationalize"_sym, *tolerance) : call(real, "rationalize"_sym);
}

void define_parts(ClassBuilder& complex) {
  constexpr Effects kPure = Effects::Pure;
  for (const char* name : {"rectangular", "rect"}) {
    complex.singleton_function(name, construct<make_complex>);
    complex.method(name, parts, kPure);
  }
  complex.singleton_function("polar", construct<make_polar_complex>);
  complex.method("polar", polar);
  complex.method("real", real_part, kPure);
  for (const char* name : {"imaginary", "imag"}) complex.method(name, imaginary_part, kPure);
  for (const char* name : {"abs", "magnitude"}) complex.method(name, complex_magnitude);
  for (const char* name : {"arg", "angle", "phase"}) complex.method(name, complex_angle);
  complex.method("abs2", squared_magnitude);
  complex.method("real?", [](Value) { return false; });
  complex.method("finite?", is_finite);
  complex.method("infinite?", infinite);
  complex.method("denominator", denominator);
  complex.method("numerator", numerator);
  complex.private_method("marshal_dump", parts);
}

}  // namespace

Value make_imaginary_literal(Value imaginary) { return make_complex(kZero, imaginary); }

void define_complex() {
  ClassBuilder complex(classes.Complex);
  complex.constant("I", make_imaginary_literal(Value::fixnum(1)));
  for (const char* name : {"%", "div", "divmod", "floor", "ceil", "modulo", "remainder", "round", "step", "truncate",
                           "i", "<", "<=", ">", ">=", "between?", "clamp", "positive?", "negative?"}) {
    complex.undefine(name);
  }
  define_parts(complex);
  complex.method("+", complex_add);
  complex.method("-", complex_subtract);
  complex.method("*", complex_multiply);
  for (const char* name : {"/", "quo"}) complex.method(name, complex_quo);
  complex.method("fdiv", complex_fdiv);
  complex.method("**", complex_power);
  complex.method("-@", negate);
  for (const char* name : {"conjugate", "conj"}) complex.method(name, conjugate);
  complex.method("==", equals);
  complex.method("<=>", compare);
  complex.method("eql?", is_eql);
  complex.method("hash", hash_complex);
  complex.method("coerce", coerce);
  complex.method("to_c", [](Value self) { return self; });
  complex.method("to_i", [](Value self) { return call(real_for(self, "Integer"), "to_i"_sym); });
  complex.method("to_f", [](Value self) { return call(real_for(self, "Float"), "to_f"_sym); });
  complex.method("to_r", to_r);
  complex.method("rationalize", rationalize);
  complex.method("to_s", to_s);
  complex.method("inspect", inspect_complex);
  ClassBuilder(classes.NilClass).method("to_c", [](Value) { return make_complex(kZero, kZero); });

  define_primitive("make_complex", make_complex, Effects::Pure);
}

}  // namespace rvm
