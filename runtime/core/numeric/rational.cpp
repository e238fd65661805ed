// Making Rationals and Complex numbers: frozen objects with two hidden variables. Their methods are written in Ruby.
#include "runtime/core/numeric/numeric.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

Value make_pair(Module& klass, Symbol first_name, Value first, Symbol second_name, Value second) {
  const Value number = allocate_object(klass);
  set_ivar(number, first_name, first);
  set_ivar(number, second_name, second);
  freeze(number);
  return number;
}

}  // namespace

bool is_rational(Value value) { return value.is_heap() && &class_of(value) == classes.Rational; }
Value rational_numerator(Value rational) { return get_ivar(rational, "@__numerator"_sym); }
Value rational_denominator(Value rational) { return get_ivar(rational, "@__denominator"_sym); }

Value make_rational(Value numerator, Value denominator) {
  if (denominator == Value::fixnum(0)) raise_error(classes.ZeroDivisionError, "divided by 0");
  Value common = integer_gcd(numerator, denominator);
  if (integer_sign(denominator) < 0) common = integer_negate(common);
  return make_pair(*classes.Rational, "@__numerator"_sym, integer_divide(numerator, common), "@__denominator"_sym,
                   integer_divide(denominator, common));
}

Value make_complex(Value real, Value imaginary) {
  return make_pair(*classes.Complex, "@__real"_sym, real, "@__imaginary"_sym, imaginary);
}

Value make_rational_literal(Value numerator, Value denominator) { return make_rational(numerator, denominator); }
Value make_imaginary_literal(Value imaginary) { return make_complex(Value::fixnum(0), imaginary); }

void define_rational() {
  define_primitive("make_rational", make_rational, Effects::Pure);
  define_primitive("make_complex", make_complex, Effects::Pure);
  define_primitive("rational?", is_rational, Effects::Pure);
  define_primitive(
      "complex?", [](Value value) { return &class_of(value) == classes.Complex; }, Effects::Pure);
}

}  // namespace rvm
