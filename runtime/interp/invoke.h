// Beginning calls. Each `begin_` function returns the result, Value::unwind(), or kEntered if it has pushed a frame
// that the interpreter still has to run. So a call from Ruby to Ruby does not recurse on the native stack.
#pragma once

#include "runtime/interp/activations.h"
#include "runtime/interp/arguments.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/tracing.h"
#include "runtime/object/error.h"

namespace rvm {

// `flags` are the environment's. All of these may also throw.
Value begin_code(Code& code, Value self, Env* outer, const Passed& passed, unsigned flags, BindingRules rules);
Value begin_method(Method& method, Value self, const Passed& passed);
Value begin_block(Block block, const Passed& passed);
Value begin_send(Value receiver, Symbol name, const Passed& passed);
Value begin_public_send(Value receiver, Symbol name, const Passed& passed);
Value begin_missing(Value receiver, Symbol name, MissingReason reason, const Passed& passed);

// For a frame whose parameters are bound: counts the call, polls, and runs compiled code instead if there is some.
Value begin_frame(Frame& frame);

// Runs the current frame, which has the flag RVM_ENV_ENTRY or is above one that has, until that one leaves.
Value interpret();
Value interpret_from_unwinding();

// Runs what a `begin_` function may have entered.
inline Value finish(Value begun) {
  if (begun != kEntered) return begun;
  current_frame().env.header.flags |= RVM_ENV_ENTRY;
  return interpret();
}

// Turns the C++ exception in flight into an unwinding. Call it in `catch (...)`.
Value unwind_from_exception();

// The call of a native method, between its events for TracePoint.
Value invoke_traced(Method& method, Value self, const Arguments& arguments);

// Does not throw.
inline Value invoke_native(Method& method, Value self, const Arguments& arguments) {
  NativeFrame frame{{rvm_machine.frame, reinterpret_cast<unsigned long>(&method) | RVM_SITE_NATIVE}, self};
  rvm_machine.frame = &frame;
  Value result;
  try {
    result =
        RVM_LIKELY(trace_hook == nullptr) ? method.native(self, arguments) : invoke_traced(method, self, arguments);
  } catch (const Unwinding&) {
    result = Value::unwind();
  } catch (...) {
    result = unwind_from_exception();
  }
  RVM_ASSERT(rvm_machine.frame == &frame, "a native method leaves no frame behind");
  rvm_machine.frame = frame.caller;
  return result;
}

// Compiled code takes at most this many parameters.
constexpr uint32_t kMostCompiledParameters = 16;
// `context` is a method's block or a block's outer environment.
Value call_compiled(Code& code, Value self, RvmValue context, const Value* parameters);
// The `direct_entry` of code that is not compiled.
RvmValue interpret_for_compiled_code(Code* code, RvmValue self, RvmValue context, ...);

}  // namespace rvm
