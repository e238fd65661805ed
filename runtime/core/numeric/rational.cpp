// Making Rationals and Complex numbers: frozen objects with two hidden variables. Their methods are written in Ruby.
#include "runtime/core/numeric/numeric.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

// All the numbers of a class have one shape, so only the first has to find its way there.
template <SymbolSpelling kFirstName, SymbolSpelling kSecondName>
Value make_pair(Module& klass, Value first, Value second) {
  static const Shape* finished = nullptr;
  Object& number = allocate_object(root_shape(klass, 2));
  if (finished == nullptr) {
    set_ivar(number, operator""_sym<kFirstName>(), first);
    set_ivar(number, operator""_sym<kSecondName>(), second);
    freeze(number);
    finished = &shape_of(number);
  }
  number.header.shape = finished->id;
  number.inline_slots()[0] = first;
  number.inline_slots()[1] = second;
  return number;
}

bool is_complex(Value value) { return &class_of(value) == classes.Complex; }

}  // namespace

bool is_rational(Value value) { return value.is_heap() && &class_of(value) == classes.Rational; }
Value rational_numerator(Value rational) { return get_ivar(rational, "@__numerator"_sym); }
Value rational_denominator(Value rational) { return get_ivar(rational, "@__denominator"_sym); }

Value make_rational(Value numerator, Value denominator) {
  if (denominator == Value::fixnum(0)) raise_error(classes.ZeroDivisionError, "divided by 0");
  Value common = integer_gcd(numerator, denominator);
  if (integer_sign(denominator) < 0) common = integer_negate(common);
  return make_pair<"@__numerator", "@__denominator">(*classes.Rational, integer_divide(numerator, common),
                                                     integer_divide(denominator, common));
}

Value make_complex(Value real, Value imaginary) {
  return make_pair<"@__real", "@__imaginary">(*classes.Complex, real, imaginary);
}

Value make_rational_literal(Value numerator, Value denominator) { return make_rational(numerator, denominator); }
Value make_imaginary_literal(Value imaginary) { return make_complex(Value::fixnum(0), imaginary); }

void define_rational() {
  define_primitive("make_rational", make_rational, Effects::Pure);
  define_primitive("make_complex", make_complex, Effects::Pure);
  define_primitive("rational?", is_rational, Effects::Pure);
  define_primitive("complex?", is_complex, Effects::Pure);
}

}  // namespace rvm
