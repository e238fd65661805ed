// Carriers: the threads of the system that run Ruby code. One at a time has the turn, and most programs have only one.
//
// C code counts on thread-local state and on the locks that its thread holds. So a Ruby thread that is in the middle of
// a foreign call is bound to its carrier, and no other thread makes one there meanwhile: it moves to a free carrier
// first. Threads that are not bound run on whichever carrier has the turn. All of this is touched only with the turn.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include "runtime/core/concurrency/thread.h"

namespace rvm {

struct Carrier {
  pthread_t id = {};
  sem_t doorbell = {};                      // Rung when it gets the turn, or an errand.
  void* idle_context = nullptr;             // Where it waits for that.
  void (*errand)(Carrier& self) = nullptr;  // Runs without the turn, and returns once it has taken it.
  Thread* owner = nullptr;                  // The last to make a foreign call on it.
  bool is_reserved = false;                 // For an errand.
  std::optional<timer_t> slice_timer;
};

extern Carrier* running_carrier;

void claim_carrier(Thread& thread);  // Raises ThreadError if it needs a new one and cannot have it.
void give_up_carrier(Thread& thread);

// Binds the running thread for as long as it lives.
class ForeignCall {
 public:
  ForeignCall() : thread_(current_thread()) {
    if (thread_.carrier != running_carrier) claim_carrier(thread_);
    ++thread_.foreign_calls;
  }
  ForeignCall(const ForeignCall&) = delete;
  ~ForeignCall() { --thread_.foreign_calls; }

 private:
  Thread& thread_;
};

// Leaves `source`, and has the other carrier go on with the running fiber. Returns when `source` runs again.
void go_on_with(Carrier& other, Fiber& source);
void send_on_errand(void (*errand)(Carrier& self));  // A free carrier. Raises as `claim_carrier` does.
// For a carrier whose turn was taken from it, and which is still on its fiber's stack.
void wait_for_turn(Carrier& self);
bool is_carrier();  // Whether the calling thread of the system is one. Safe in any.

void give_thread_a_signal_stack();  // For handling a fault of its own stack. Later carriers have one from the start.

// A signal that does nothing but end a system call with EINTR.
int interrupting_signal();
void nudge_running_carrier();  // For a signal handler that may have run in another thread.

void forget_other_carriers();  // In the child of a fork.

}  // namespace rvm
