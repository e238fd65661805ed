// Starting `break` and `return`, and carrying any unwinding through interpreted frames.
//
// It stops at a frame that native or compiled code entered, and returns Value::unwind() for that code to pass on.
#pragma once

#include "runtime/interp/frame.h"
#include "runtime/interp/unwind.h"

namespace rvm {

// These set `pending_unwind`, or raise LocalJumpError if the target has gone.
void begin_break(Env& env, Value value);
void begin_return(Env& env, Value value);
// The same for a block that is no lambda, and has only the environment around it.
void begin_break_out_of(Code& block, Env& outer, Value value);
void begin_return_through(Env& outer, Value value);
bool is_target(const Env& env, Unwind::Reason reason);  // Of `pending_unwind`.
// Goes on with what a handler caught. Compiled code has no environment to name as the target of a `break` or `return`,
// so its `ensure` clauses catch an Array: the value, how many callers away the target is, and true for a `break`.
void resume_caught(Value caught);

// Pops frames until one can go on, and returns kEntered. If it pops an entry frame, it returns that frame's result or
// Value::unwind() instead.
Value unwind_to_handler();

// The exception that the frame's running rescue or ensure clause caught, or nil.
Value exception_being_handled(const Frame& frame);

}  // namespace rvm
