// Calling Ruby from native code.
#pragma once

#include "runtime/object/error.h"
#include "runtime/object/method.h"
#include "runtime/object/symbol.h"

namespace rvm {

// The `try_` forms return Value::unwind() instead of throwing. Return that from the native method, or deal with it
// through runtime/interp/unwind.h. Calls by name ignore visibility, and fall back on method_missing.
Value try_call(Value receiver, Symbol name, const Arguments& arguments);
Value try_call_public(Value receiver, Symbol name, const Arguments& arguments);
Value try_invoke(Method& method, Value receiver, const Arguments& arguments);
Value try_yield(Block block, const Arguments& arguments);
// For instance_exec and class_exec. `definee` is where `def` puts methods; null means self's singleton class.
Value try_yield_under(Block block, Value self, Module* definee, const Arguments& arguments);

// Turns the result of a `try_` call into a C++ exception if it is unwinding.
inline Value checked(Value result) {
  if (result.is_unwind()) throw Unwinding{};
  return result;
}

// The reverse: runs C++ code that may raise, and returns its result or Value::unwind().
template <class Function>
Value protect(const Function& function) {
  try {
    return function();
  } catch (const Unwinding&) {
    return Value::unwind();
  }
}

template <class... Parameters>
Value call(Value receiver, Symbol name, const Parameters&... arguments) {
  const Value values[] = {Value(arguments)..., Value()};
  return checked(try_call(receiver, name, {Values(values, sizeof...(arguments))}));
}

// As `call`, but unset if the receiver does not respond, by the protocol that implicit conversions follow.
Value call_if_responds(Value receiver, Symbol name, Values arguments = {});
bool responds_to(Value receiver, Symbol name, bool include_private = false);

// Whether the receiver's method of this name is still the core library's, so that a fast path may stand in for it.
bool has_builtin_method(Value receiver, Symbol name);

// `left == right`, with identity as a short cut, as Array#include? tests it.
bool equal(Value left, Value right);

// For long native loops: may collect, run signal handlers, switch threads and raise.
void poll();
// For recursive native code: raises SystemStackError when the native stack is nearly full.
void check_stack_depth();

}  // namespace rvm
