// Calling Ruby from native code.
//
// Any of these calls may collect, switch threads and change any object, so pointers into a String, Array or Hash do not
// survive one.
#pragma once

#include "runtime/object/error.h"
#include "runtime/object/method.h"
#include "runtime/object/symbol.h"

namespace rvm {

// The `try_` forms return Value::unwind() instead of throwing. Return that from the native method, or deal with it
// through runtime/interp/unwind.h. `try_call`, `call` and `checked` are in runtime/object/upcalls.h.
Value try_call_public(Value receiver, Symbol name, const Arguments& arguments);
Value try_invoke(Method& method, Value receiver, const Arguments& arguments);
Value try_yield(Block block, const Arguments& arguments);
// For instance_exec and class_exec. `definee` is where `def` puts methods; null means self's singleton class.
Value try_yield_under(Block block, Value self, Module* definee, const Arguments& arguments);

// The reverse of `checked`: runs C++ code that may raise, and returns its result or Value::unwind().
template <class Function>
Value protect(const Function& function) {
  try {
    return function();
  } catch (const Unwinding&) {
    return Value::unwind();
  }
}

// As `call`, but unset if the receiver does not respond, by the protocol that implicit conversions follow.
Value call_if_responds(Value receiver, Symbol name, Values arguments = {});
bool responds_to(Value receiver, Symbol name, bool include_private = false);

// As `search_method`, through the cache.
Method* find_method(Module& klass, Symbol name);
Method* find_super_method(Module& receiver_class, const Method& current);

// `left == right`, with identity as a short cut, as Array#include? tests it.
bool equal(Value left, Value right);

// For long native loops: may collect, run signal handlers, switch threads and raise.
void poll();
// For recursive native code: raises SystemStackError when the native stack is nearly full.
void check_stack_depth();

}  // namespace rvm
