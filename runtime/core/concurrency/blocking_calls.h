// Calls that may block or take long, and have no descriptor to wait for.
//
// Such a call runs where it is, and if it is short it costs two atomic operations. A spare carrier watches, and takes
// the turn from one that lasts, so that the other Ruby threads go on. The call may not touch the heap.
#pragma once

#include "runtime/core/concurrency/carriers.h"

namespace rvm {

using BlockingFunction = void* (*)(void* argument);

// How another thread's `raise`, `kill` or `wakeup`, or a signal, makes a blocking call return early.
struct Unblocker {
  void (*function)(void* argument) = nullptr;
  void* argument = nullptr;
  bool interrupts_system_call = false;
};

// The thread is in a ForeignCall. This keeps errno, and takes no interrupts. It raises only before the call, if the
// system has no thread or stack to spare.
void* call_blocking(BlockingFunction function, void* argument, const Unblocker& unblocker = {});

// For the runtime's own slow system calls.
template <class Call>
long call_blocking(const Call& call) {
  if (living_threads().size() == 1) return call();
  const ForeignCall binding;
  const auto run = [](void* erased) { return reinterpret_cast<void*>(long{(*static_cast<const Call*>(erased))()}); };
  return reinterpret_cast<long>(call_blocking(run, const_cast<Call*>(&call)));
}

// These are safe in any thread. The first is for a blocking call that has to run Ruby code.
void* call_with_turn(BlockingFunction function, void* argument);
bool is_in_blocking_call();
RvmLink* frame_of_blocking_call();  // Null outside one.

void forget_blocking_calls();  // In the child of a fork.

}  // namespace rvm
