// Calls that need no frame, or no look at their Method.
//
// A shortcut runs no Ruby code and raises nothing but NoMemoryError, so that no backtrace can miss a frame. None is
// taken while a trace hook is set.
#pragma once

#include "runtime/interp/sites.h"

namespace rvm {

// How to call the method, which may be null, on any instance of the class.
CallTarget describe_target(Module& klass, Method* method);
// The same for one shape, as a site keeps it.
CallTarget narrow_target(CallTarget target, const Shape& shape, const CallSite& site);

// The result of the call, or unset if it has to be made.
Value try_shortcut(const CallTarget& target, Value receiver, Values arguments, Block block);

// The answer to `==` or `!=` if the target's shortcut has one, or else unset.
inline Value try_identity_shortcut(const CallTarget& target, Value lhs, Value rhs) {
  const bool decides = target.shortcut == Shortcut::Identity ||
                       (target.shortcut == Shortcut::IntegerEquality && !rhs.is_heap() && !rhs.is_flonum());
  return decides ? Value::boolean((lhs == rhs) != target.negated) : Value::unset();
}

Value try_hash_index(Value hash, Value key);  // As Hash#[], or unset.

}  // namespace rvm
