// The slow paths of calls and operators, which also rewrite the instruction into the form that suits its profile.
// Each works on the frame's saved instruction, and returns what a `begin_` function does.
#pragma once

#include "runtime/interp/frame.h"
#include "runtime/interp/shortcuts.h"

namespace rvm {

Value operate_slowly(Frame& frame);
Value call_slowly(Frame& frame);
Value yield_slowly(Frame& frame);
Value call_primitive_slowly(Frame& frame);

// For a positional call whose target is known, and which no handler makes itself.
Value begin_known_call(Frame& frame, CallSite& site, const CallTarget& target, Value receiver, Block block);
Value begin_known_operator(Frame& frame, const CallTarget& target, Value lhs, Value rhs, size_t count);

inline uint8_t operand_type_of(Value value) {
  if (value.is_fixnum()) return kSawFixnum;
  if (value.is_float()) return kSawFloat;
  if (!value.is_heap()) return kSawOther;
  return value.has_kind(Kind::Bignum) ? kSawBignum : (value.has_kind(Kind::Array) ? kSawArray : kSawOther);
}

}  // namespace rvm
