// Green threads, and the scheduler's side of waiting. scheduler.h has what the rest of the library uses.
//
// A thread loses the processor only when it waits, or at a poll once its time slice is over. The Ruby files of this
// folder are never interrupted at a poll, so each of their methods is atomic between its waits.
#pragma once

#include <limits>
#include <vector>

#include "runtime/core/concurrency/fiber.h"
#include "runtime/core/concurrency/scheduler.h"

namespace rvm {

class Array;

constexpr double kNever = std::numeric_limits<double>::infinity();

struct Wait {
  double deadline = kNever;  // On the clock of `monotonic_time`.
  std::span<pollfd> descriptors = {};
  bool can_deadlock = false;  // Only another thread can end it.
};

class Thread : public Native {
 public:
  static constexpr const char* kName = "Thread";
  enum class State : uint8_t { Unstarted, Runnable, Waiting, Dead };

  void trace(Tracer& tracer);

  State state = State::Unstarted;
  bool killed = false;    // It is unwinding for good.
  bool finished = false;  // It can be joined, and has only its joiners left to tell.
  bool woken = false;     // Its wait was ended on purpose, not by a signal or a masked interrupt.
  Wait wait;
  Fiber* root = nullptr;
  Fiber* fiber = nullptr;       // The one that runs when the thread does.
  Array* interrupts = nullptr;  // Exceptions to raise; nil means being killed.
  Array* masks = nullptr;       // The Hashes of Thread.handle_interrupt, innermost last.
  Array* joiners = nullptr;     // Waiters.
  Value fiber_scheduler;
  Array* mutexes = nullptr;  // Those that it holds.
};

inline Thread& current_thread() { return *current_fiber().thread; }
Thread& main_thread();
const std::vector<Thread*>& living_threads();

double monotonic_time();
inline double deadline_after(Timeout timeout) { return timeout ? monotonic_time() + *timeout : kNever; }

// Lets the others run until this thread is woken or its wait is over, then takes interrupts. May return early.
void park(const Wait& wait);
// Goes back to waiting after a signal. False if the deadline passed.
bool sleep_until_woken(const Wait& wait);
void wake(Thread& thread);
void pass();

void start_scheduler(Thread& main);
void schedule_new(Thread& thread);
[[noreturn]] void end_current_thread();
void make_runnable(Thread& thread);

// Has the thread raise the exception, or die if that is nil, as soon as its masks allow.
void interrupt_thread(Thread& thread, Value exception);
// Runs signal handlers and takes the interrupts that are due.
void take_interrupts(bool blocking);
// Whether the running code may be interrupted at a poll.
bool is_preemptible();

void release_mutexes(Thread& thread);

bool has_pending_signals();
void run_signal_handlers();
bool is_handling_signal();

// Tells any TracePoint of an event that does not come from the interpreter.
void announce_event(Symbol name, Value subject);

void define_threads();
void define_mutexes();
void define_signals();
void define_tracing();

}  // namespace rvm
