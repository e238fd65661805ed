// Arithmetic that is too long to be inlined into generated code.
#include "headers/support.h"
#include "jit/support/attempt.h"
#include "runtime/core/numeric/numeric.h"
#include "runtime/core/numeric/random.h"
#include "runtime/object/bignum.h"

namespace rvm::jit {
namespace {

constexpr long kLongestShift = 1 << 20;

RvmValue apply(Value (*operation)(Value, Value), RvmValue left, RvmValue right) {
  return attempt([&] { return operation(value(left), value(right)); });
}

RvmValue divide(Value (*operation)(Value, Value), RvmValue left, RvmValue right) {
  return right == rvm_fixnum(0) ? RVM_UNSET : apply(operation, left, right);
}

RvmValue shift(RvmValue integer, RvmValue count, long direction) {
  if (!value(count).is_fixnum() || std::abs(value(count).as_fixnum()) > kLongestShift) return RVM_UNSET;
  return attempt([&] { return integer_shift_left(value(integer), value(count).as_fixnum() * direction); });
}

}  // namespace

extern "C" {

RvmValue rvm_add_slowly(RvmValue left, RvmValue right) { return apply(integer_add, left, right); }
RvmValue rvm_subtract_slowly(RvmValue left, RvmValue right) { return apply(integer_subtract, left, right); }
RvmValue rvm_multiply_slowly(RvmValue left, RvmValue right) { return apply(integer_multiply, left, right); }
RvmValue rvm_divide_slowly(RvmValue left, RvmValue right) { return divide(integer_divide, left, right); }
RvmValue rvm_modulo_slowly(RvmValue left, RvmValue right) { return divide(integer_modulo, left, right); }
RvmValue rvm_and_slowly(RvmValue left, RvmValue right) { return apply(integer_and, left, right); }
RvmValue rvm_or_slowly(RvmValue left, RvmValue right) { return apply(integer_or, left, right); }
RvmValue rvm_xor_slowly(RvmValue left, RvmValue right) { return apply(integer_xor, left, right); }
RvmValue rvm_shift_left_slowly(RvmValue left, RvmValue right) { return shift(left, right, 1); }
RvmValue rvm_shift_right_slowly(RvmValue left, RvmValue right) { return shift(left, right, -1); }
long rvm_compare_slowly(RvmValue left, RvmValue right) { return integer_compare(value(left), value(right)); }
long rvm_low_word_slowly(RvmValue integer) { return static_cast<long>(integer_low_word(value(integer))); }

double rvm_float_modulo(double dividend, double divisor) { return float_modulo(dividend, divisor); }
double rvm_random_float() { return random_float(); }
long rvm_random_below(long limit) { return random_index(Value::unset(), limit); }
}

}  // namespace rvm::jit
