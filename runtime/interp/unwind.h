// Why the stack is unwinding, while Value::unwind() is being returned.
//
// There is one for the process. Any Ruby code may overwrite it, so nothing runs between setting it and acting on it
// unless a copy is kept.
#pragma once

#include "runtime/interp/env.h"

namespace rvm {

struct Unwind {
  enum class Reason : uint8_t {
    Raise,   // `value` is the exception
    Break,   // out of the call to which `target` passed a block
    Return,  // from `target`
    Throw,   // to the `catch` of `tag`
    Kill,    // the whole fiber or thread; only ensure clauses run
    Defer,   // not unwinding: compiled code has to make this call from the interpreter
  };

  Reason reason = Reason::Raise;
  Value value;
  Value tag;
  Env* target = nullptr;
};

// To stop an unwinding, read this and return an ordinary value. To go on after running Ruby code, copy it to a local
// first and pass that to begin_unwind.
extern Unwind pending_unwind;

inline Value begin_unwind(const Unwind& unwind) {
  pending_unwind = unwind;
  return Value::unwind();
}

}  // namespace rvm
