// The slow paths of calls and operators, which also rewrite the instruction into the form that suits its profile.
// Each works on the frame's saved instruction, and returns what a `begin_` function does.
#pragma once

#include "runtime/interp/frame.h"
#include "runtime/interp/sites.h"

namespace rvm {

Value operate_slowly(Frame& frame);
Value call_slowly(Frame& frame);
Value yield_slowly(Frame& frame);
Value call_primitive_slowly(Frame& frame);

inline uint8_t operand_type_of(Value value) {
  if (value.is_fixnum()) return kSawFixnum;
  if (value.is_float()) return kSawFloat;
  if (!value.is_heap()) return kSawOther;
  return value.has_kind(Kind::Bignum) ? kSawBignum : (value.has_kind(Kind::Array) ? kSawArray : kSawOther);
}

// The answer to `==` or `!=` if the target's shortcut has one, or else unset.
inline Value try_identity_shortcut(const CallTarget& target, Value lhs, Value rhs) {
  const bool decides = target.shortcut == Shortcut::Identity ||
                       (target.shortcut == Shortcut::IntegerEquality && !rhs.is_heap() && !rhs.is_flonum());
  return decides ? Value::boolean((lhs == rhs) != target.negated) : Value::unset();
}

}  // namespace rvm
