// The inside of polls and of the stack limit. runtime/interp/execution.h has what the core library uses.
//
// Compiled code has one test for both, so a request for a poll also raises the limit that it compares with.
#pragma once

#include "runtime/interp/execution.h"

namespace rvm {

class Code;

// The running fiber's real limit, which `rvm_machine.stack_limit` equals unless a poll is due.
extern unsigned long native_stack_limit;
void set_native_stack_limit(unsigned long limit);

inline bool native_stack_is_full() {
  return reinterpret_cast<unsigned long>(__builtin_frame_address(0)) < native_stack_limit;
}

// The poll of a call or a loop. In the core library it leaves pending whatever runs Ruby code.
void poll_in(const Code& code);

// Does what runs no Ruby code. True if more is due.
bool poll_without_ruby_code();

// Sends every entry to a method through the slow path, for tracing.
void keep_polling(bool wanted);

}  // namespace rvm
