// Deciding whose heat a sample of the interpreter is.
//
// It goes to the outermost code that is entered often and would inline the rest, so that a whole nest of iterators,
// blocks and small methods becomes one unit, and its parts are never compiled by themselves.
#pragma once

#include "jit/engine/histories.h"
#include "jit/engine/settings.h"
#include "runtime/interp/frame.h"

namespace rvm::jit {

// Each is null if the code cannot be compiled that way.
Target* target_for_calls(Code& code, bool is_lambda);
inline Target* target_for_calls(Frame& frame) {
  return target_for_calls(frame.env.code(), frame.env.has(RVM_ENV_LAMBDA));
}
Target* target_for_loop(Frame& frame, uint32_t header);

// Null if all that could use it has its code. The frame is the current one.
Target* target_to_credit(Frame& frame, const Settings& settings);

}  // namespace rvm::jit
