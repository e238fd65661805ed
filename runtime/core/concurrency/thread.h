// Green threads, and the scheduler's side of waiting. scheduler.h has what the rest of the library uses.
//
// A thread loses the processor only when it waits, or at a poll once its time slice is over. runtime/interp/polls.cpp
// keeps such a poll out of core methods, so each of them is atomic between its waits and its calls of the program.
#pragma once

#include <vector>

#include "runtime/core/concurrency/fiber.h"
#include "runtime/core/concurrency/scheduler.h"
#include "runtime/core/concurrency/waiters.h"

namespace rvm {

class Array;
struct Carrier;

struct Wait {
  double deadline = kNever;
  std::span<pollfd> descriptors = {};
  bool can_deadlock = false;  // Only another thread can end it.
  bool is_cancelled = false;  // A descriptor was closed, or there is a deadlock.
};

class Thread : public Native {
 public:
  static constexpr const char* kName = "Thread";
  static constexpr bool kHasBarriers = true;
  enum class State : uint8_t { Unstarted, Runnable, Waiting, Dead };

  void trace(Tracer& tracer);
  bool is_over() const { return finished || state == State::Dead; }
  bool is_bound() const { return foreign_calls != 0 && carrier != nullptr; }  // See carriers.h.

  State state = State::Unstarted;
  bool killed = false;    // It is unwinding for good.
  bool finished = false;  // It can be joined, and has only its joiners left to tell.
  bool woken = false;     // Its wait was ended on purpose, not by a signal or a masked interrupt.
  bool reports_failure = true;
  bool aborts_on_failure = false;
  int8_t priority = 0;
  uint32_t foreign_calls = 0;  // Those that its fibers are in the middle of.
  Carrier* carrier = nullptr;
  Wait wait;
  Fiber* root = nullptr;
  Fiber* fiber = nullptr;       // The one that runs when the thread does.
  Array* interrupts = nullptr;  // Exceptions to raise; nil means being killed.
  Array* masks = nullptr;       // The Hashes of Thread.handle_interrupt, innermost last.
  WaitList joiners;
  Value fiber_scheduler;
  Array* mutexes = nullptr;  // Those that it holds.
  Field arguments;           // For its block, until that is called.
  Field value;
  Field error;
  Field name;
  Field group;
  Field variables;     // Nil or a Hash.
  Field child_status;  // $?
};

struct ThreadSettings {
  bool reports_failure = true;  // For new threads.
  bool aborts_on_failure = false;
  bool ignores_deadlock = false;
};
extern ThreadSettings thread_settings;

inline Thread& current_thread() { return *current_fiber().thread; }
Thread& main_thread();
const std::vector<Thread*>& living_threads();

// Lets the others run until this thread is woken or its wait is over, then takes interrupts. May return early.
void park(const Wait& wait);
void park_without_interrupts(const Wait& wait);
// Goes back to waiting after a signal. False if the deadline passed.
bool sleep_until_woken(const Wait& wait);
void wake(Thread& thread);
void pass();
// Lets any other thread that can run do so, while this one counts as waiting.
void give_way();

void start_scheduler(Thread& main);
void update_slice_timer();  // Of the running carrier.
void schedule_new(Thread& thread);
[[noreturn]] void end_current_thread();
// When the thread or fiber that called `fork` is over in the child. `result` is what its block gave.
void end_forked_program(Value result);
void make_runnable(Thread& thread);

// Has the thread raise the exception, or die if that is nil, as soon as its masks allow.
void interrupt_thread(Thread& thread, Value exception);
// Runs signal handlers and takes the interrupts that are due.
void take_interrupts(bool blocking);
// Whether the running code may be interrupted at a poll.
bool is_preemptible();

void release_mutexes(Thread& thread);

bool has_pending_signals();
void hold_signals(bool held);  // While the main thread cannot take them, none counts as pending.
void forget_pending_signals();
void run_signal_handlers();
bool is_handling_signal();

void define_threads();
void define_thread_settings();
void define_thread_groups();
void define_locals();
void define_sleeping();
void define_mutexes();
void define_monitor();
void define_queues();
void define_condition_variables();
void define_signals();

}  // namespace rvm
