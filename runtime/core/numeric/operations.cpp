#include "runtime/core/numeric/operations.h"

#include "runtime/core/numeric/arithmetic.h"
#include "runtime/core/numeric/complex.h"

namespace rvm {
namespace {

template <SymbolSpelling kName, Value (*kExact)(Value, Value), class OnFloats>
Value operate(Value left, Value right) {
  const Symbol name = operator""_sym<kName>();
  if (has_builtin_method(left, name)) {
    if (left.is_float() && right.is_float()) return Value::real(OnFloats{}(left.as_float(), right.as_float()));
    if (is_exact(left) && is_exact(right)) return kExact(left, right);
  }
  return call(left, name, right);
}

// Adding an exact zero keeps the sign of -0.0.
bool ignores_zero(Value number, Symbol name, Value operand) {
  return operand == Value::fixnum(0) && number.is_float() && has_builtin_method(number, name);
}

}  // namespace

Value number_add(Value left, Value right) {
  if (ignores_zero(left, "+"_sym, right)) return left;
  if (left == Value::fixnum(0) && right.is_float() && has_builtin_method(left, "+"_sym)) return right;
  return operate<"+", exact_add, std::plus<>>(left, right);
}

Value number_subtract(Value left, Value right) { return operate<"-", exact_subtract, std::minus<>>(left, right); }
Value number_multiply(Value left, Value right) { return operate<"*", exact_multiply, std::multiplies<>>(left, right); }
Value number_quo(Value left, Value right) { return operate<"quo", exact_quotient, std::divides<>>(left, right); }

Value number_negate(Value number) {
  if (number.is_float()) return Value::real(-number.as_float());
  return is_exact(number) ? exact_negate(number) : call(number, "-@"_sym);
}

Value number_abs(Value number) {
  if (number.is_float()) return Value::real(std::fabs(number.as_float()));
  if (!is_exact(number)) return call(number, "abs"_sym);
  return integer_sign(numerator_of(number)) < 0 ? exact_negate(number) : number;
}

bool number_equal(Value left, Value right) {
  if (is_real_primitive(left) && is_real_primitive(right)) return real_order(left, right) == 0;
  return call(left, "=="_sym, right).truthy();
}

bool number_less(Value left, Value right) {
  if (is_real_primitive(left) && is_real_primitive(right)) return real_order(left, right) < 0;
  if (is_exact(left) && is_exact(right)) return exact_compare(left, right) < 0;
  return call(left, "<"_sym, right).truthy();
}

double number_to_double(Value number) {
  if (number.is_float()) return number.as_float();
  return is_exact(number) ? exact_to_double(number) : to_double(call(number, "to_f"_sym));
}

bool is_exact_zero(Value value) { return !value.is_float() && is_numeric(value) && number_is_zero(value); }

bool is_real_number(Value value) {
  if (value.is_float() || is_exact(value)) return true;
  return !is_complex(value) && is_numeric(value) && call(value, "real?"_sym).truthy();
}

}  // namespace rvm
