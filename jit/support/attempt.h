// For operations that generated code calls without a site.
#pragma once

#include "runtime/heap/value.h"
#include "runtime/object/error.h"

namespace rvm::jit {

// The caller has ruled out all that can raise but a lack of memory. The interpreter is left to run into that again.
template <class Action>
RvmValue attempt(const Action& action) {
  try {
    return Value(action()).bits();
  } catch (const Unwinding&) {
    return RVM_UNSET;
  }
}

inline Value value(RvmValue bits) { return Value::from_bits(bits); }

}  // namespace rvm::jit
