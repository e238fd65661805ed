// What a fiber needs in order to run Ruby code, the polls that interrupt it, and running whole scripts.
//
// Polls are the only places where the collector, signal handlers and other threads get to run.
#pragma once

#include "runtime/interp/env.h"

namespace rvm {

class Script;
class Scope;

// The stacks of one fiber. The owner allocates both; registers need about an eighth of the native stack's size.
struct ExecutionStacks {
  char* native_low = nullptr;
  char* native_high = nullptr;
  char* registers_low = nullptr;
  char* registers_high = nullptr;

  // Saved while another fiber runs.
  RvmLink* frame = nullptr;
  char* registers_top = nullptr;
  const void* native_top = nullptr;

  // For a suspended fiber. The running one is a root.
  void trace(Tracer& tracer) const;
};

ExecutionStacks& running_stacks();
// Call just before switching native stacks. `native_top` is at or below everything that the suspended fiber needs,
// its saved processor registers included; the switching code may correct it afterwards.
void switch_stacks(ExecutionStacks& to, const void* native_top);

enum class Poll : uint8_t { Collect, Jit, Signal, TimeSlice, Finalise, Extension, Count };

// Safe in a signal handler and from any thread. The handler runs soon, on the Ruby thread.
void request_poll(Poll poll);
// A handler may run Ruby code, switch fibers, and raise.
void set_poll_handler(Poll poll, void (*handler)());

// Each returns Value::unwind() if the code does not end normally.
Value run_file(Script& script, Scope& scope, Value self);
// Runs an eval in `env`, which Env::make_in_heap made for its code, with self set.
Value run_eval(Env& env);
Value run_body(Code& body, Module& module);

}  // namespace rvm
