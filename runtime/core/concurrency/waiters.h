// Waiting for a lock, a queue or a thread, with or without a fiber scheduler.
//
// A waiter is the Fiber that is waiting if a scheduler does that for it, and otherwise its Thread.
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

class Array;

// Nil unless the thread has a scheduler and the running fiber is non-blocking.
Value current_fiber_scheduler();
Value current_waiter();
Value time_left(double deadline);  // As a scheduler takes it: seconds, or nil for ever.

// Waits for `blocker` until it unblocks this waiter or the deadline passes. May return early.
void block_on(Value blocker, double deadline);
void unblock(Value waiter, Value blocker);

// Keeps the current waiter in a list while it is in scope.
class Enlistment {
 public:
  explicit Enlistment(Array& waiters);
  Enlistment(const Enlistment&) = delete;
  ~Enlistment();

 private:
  Array& waiters_;
  Value waiter_;
};

void define_waiters();

}  // namespace rvm
