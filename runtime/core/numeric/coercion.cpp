// The protocol by which numbers of different classes work together.
#include "runtime/core/boot.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

std::string describe_operand(Value operand) {
  return inspect(!operand.is_heap() || operand.is_float() ? operand : Value(real_class_of(operand)));
}

Array* try_coerce(Value left, Value right, bool required) {
  const Value pair = call_if_responds(right, "coerce"_sym, {&left, 1});
  if (pair.is_unset() && required) raise_not_coercible(left, right);
  if (pair.is_unset() || (pair.is_nil() && !required)) return nullptr;
  if (!pair.is<Array>() || pair.as<Array>().size() != 2) raise_error(classes.TypeError, "coerce must return [x, y]");
  return &pair.as<Array>();
}

template <SymbolSpelling kRelation>
bool relates_to_zero(Value number) {
  const Value zero = Value::fixnum(0);
  const Value answer = call_if_responds(number, operator""_sym<kRelation>(), {&zero, 1});
  if (answer.is_unset()) raise_comparison_failure(number, zero);
  return answer.truthy();
}

}  // namespace

Value coerce_and_try(Value left, Symbol name, Value right) {
  const Array* pair = try_coerce(left, right, false);
  return pair != nullptr ? call((*pair)[0], name, (*pair)[1]) : Value::nil();
}

bool is_numeric(Value value) { return is_real_primitive(value) || is_kind_of(value, *classes.Numeric); }

Value coerce_and_apply(Value left, Symbol name, Value right) {
  const Array& pair = *try_coerce(left, right, true);
  return call(pair[0], name, pair[1]);
}

Value coerce_and_compare(Value left, Value right) { return coerce_and_try(left, "<=>"_sym, right); }

Value coerce_and_relate(Value left, Symbol name, Value right) {
  const Value result = coerce_and_try(left, name, right);
  if (result.is_nil()) raise_comparison_failure(left, right);
  return result;
}

void raise_not_coercible(Value left, Value right) {
  raise_error(classes.TypeError, "{} can't be coerced into {}", describe_operand(right), class_name_of(left));
}

void raise_comparison_failure(Value left, Value right) {
  raise_error(classes.ArgumentError, "comparison of {} with {} failed", class_name_of(left), describe_operand(right));
}

int comparison_sign(Value order, Value left, Value right) {
  if (order.is_integer()) return integer_sign(order);
  if (order.is_nil()) raise_comparison_failure(left, right);
  if (call(order, ">"_sym, Value::fixnum(0)).truthy()) return 1;
  return call(order, "<"_sym, Value::fixnum(0)).truthy() ? -1 : 0;
}

void define_coercion() {
  define_primitive("coerce_and_apply", coerce_and_apply);
  define_primitive("coerce_and_compare", coerce_and_compare);
  define_primitive("coerce_and_relate", coerce_and_relate);
  define_primitive("coerce_pair", [](Value left, Value right) { return try_coerce(left, right, true); });
  define_primitive("order_sign", comparison_sign);
  define_primitive("positive?", relates_to_zero<">">);
  define_primitive("negative?", relates_to_zero<"<">);
}

void define_numeric_area() {
  ClassBuilder(classes.Numeric).include(classes.Comparable);
  for (Module* klass : {classes.Integer, classes.Float, classes.Rational, classes.Complex}) {
    ClassBuilder(klass).allocator(nullptr);
    ClassBuilder(klass).singleton().undefine("new");
  }
  define_coercion();
  define_integer();
  define_float();
  define_rounding();
  define_conversions();
  define_math();
  define_rational();
  define_complex();
  define_random();
}

}  // namespace rvm
