// Choosing which thread runs: in turn, among those that are not waiting for a time, a descriptor or each other.
#include "runtime/core/concurrency/scheduler.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <deque>

#include "runtime/core/boot.h"
#include "runtime/core/concurrency/blocking_calls.h"
#include "runtime/core/concurrency/carriers.h"
#include "runtime/core/concurrency/pending_waits.h"
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/concurrency/waiters.h"
#include "runtime/core/library.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

using State = Thread::State;

constexpr long kTimeSliceNanoseconds = 10'000'000;
constexpr double kSecondsBetweenChecks = 0.0005;

std::vector<Thread*>& threads = *new std::vector<Thread*>;  // The main one first.
std::deque<Thread*>& run_queue = *new std::deque<Thread*>;  // Without the running one.
size_t stuck_count = 0;  // Of the threads that are waiting for another, with no deadline.
int slices_used = 0;     // By the running thread. It starts at -1 if its turn began in the middle of one.
bool is_between_slices = false;

bool is_stuck(const Wait& wait) { return wait.can_deadlock && wait.deadline == kNever; }

void break_any_deadlock() {
  if (stuck_count < threads.size() || has_pending_signals() || thread_settings.ignores_deadlock) return;
  main_thread().wait.is_cancelled = true;
  make_runnable(main_thread());
}

// Threads join the queue in about the order in which their waits end, at less than a system call for each switch.
void check_waits_if_due() {
  static double next_check = 0;
  const double now = monotonic_time();
  if (now < next_check) return;
  next_check = now + kSecondsBetweenChecks;
  wake_finished_waits(false);
}

// The running thread is already waiting, dead or queued.
void run_next() {
  if (!run_queue.empty()) check_waits_if_due();
  if (run_queue.empty()) break_any_deadlock();
  while (run_queue.empty()) wake_finished_waits(true);
  Thread& next = *run_queue.front();
  run_queue.pop_front();
  slices_used = std::exchange(is_between_slices, false) ? 0 : -1;
  if (&next != &current_thread()) switch_to(*next.fiber);
}

// Counts a time slice. A thread gets twice as many for each step of priority that it has over the next.
bool has_had_its_turn() {
  const int advantage = run_queue.empty() ? 0 : current_thread().priority - run_queue.front()->priority;
  return ++slices_used >= 1 << std::max(advantage, 0);
}

void end_time_slice() {
  if (!is_preemptible() || !has_had_its_turn()) return;
  is_between_slices = threads.size() > 1;
  pass();
}

}  // namespace

// The timer counts processor time, so it never disturbs a system call that blocks.
void update_slice_timer() {
  std::optional<timer_t>& slice_timer = running_carrier->slice_timer;
  if (!slice_timer && threads.size() > 1) {
    struct sigaction action = {};
    action.sa_handler = [](int) { request_poll(Poll::TimeSlice); };
    action.sa_flags = SA_RESTART;
    sigaction(SIGVTALRM, &action, nullptr);
    slice_timer = start_timer(CLOCK_THREAD_CPUTIME_ID, SIGVTALRM, kTimeSliceNanoseconds);
  } else if (slice_timer && threads.size() == 1) {
    timer_delete(*std::exchange(slice_timer, std::nullopt));
  }
}

std::optional<timer_t> start_timer(clockid_t clock, int signal, long period_nanoseconds) {
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event._sigev_un._tid = gettid();
  timer_t timer = {};
  if (timer_create(clock, &event, &timer) != 0) return std::nullopt;
  const itimerspec period = {{0, period_nanoseconds}, {0, period_nanoseconds}};
  timer_settime(timer, 0, &period, nullptr);
  return timer;
}

double monotonic_time() {
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

Thread& main_thread() { return *threads[0]; }
const std::vector<Thread*>& living_threads() { return threads; }
bool other_threads_exist() { return threads.size() > 1 || !current_fiber_scheduler().is_nil(); }
Value current_thread_object() { return current_thread(); }

bool is_preemptible() { return !is_loading_embedded(); }  // Another thread would see half a class.

void start_scheduler(Thread& main) {
  threads.push_back(&main);
  heap::add_roots([](Tracer& tracer) {
    for (Thread* thread : threads) tracer.mark(thread);
  });
  set_poll_handler(Poll::TimeSlice, end_time_slice);
}

void schedule_new(Thread& thread) {
  thread.state = State::Runnable;
  threads.push_back(&thread);
  run_queue.push_back(&thread);
  update_slice_timer();
}

void end_current_thread() {
  Thread& thread = current_thread();
  thread.state = State::Dead;
  thread.root->state = Fiber::State::Terminated;
  std::erase(threads, &thread);
  give_up_carrier(thread);
  update_slice_timer();
  run_next();
  __builtin_unreachable();
}

void make_runnable(Thread& thread) {
  if (thread.state != State::Waiting) return;
  thread.state = State::Runnable;
  run_queue.push_back(&thread);
}

void wake(Thread& thread) {
  thread.woken = true;
  make_runnable(thread);
}

void pass() {
  if (threads.size() > 1) {
    wake_finished_waits(false);
    run_queue.push_back(&current_thread());
    run_next();
  }
  take_interrupts(false);
}

void give_way() {
  if (threads.size() > 1) check_waits_if_due();
  if (!run_queue.empty()) park({0});
}

void park_without_interrupts(const Wait& wait) {
  Thread& thread = current_thread();
  thread.wait = wait;
  thread.state = State::Waiting;
  stuck_count += is_stuck(wait) ? 1 : 0;
  begin_wait(thread);
  run_next();
  end_wait(thread);
  stuck_count -= is_stuck(wait) ? 1 : 0;
  thread.wait = {.is_cancelled = thread.wait.is_cancelled};
}

void park(const Wait& wait) {
  Thread& thread = current_thread();
  thread.woken = false;
  const bool had_signals = &thread == &main_thread() && has_pending_signals();
  take_interrupts(true);
  if (had_signals) return;  // A handler may have brought about what the caller is waiting for.
  park_without_interrupts(wait);
  const bool was_cancelled = std::exchange(thread.wait.is_cancelled, false);
  take_interrupts(true);
  if (!was_cancelled) return;
  if (wait.descriptors.empty()) raise_exception(call(internal_module("Threads"_sym), "deadlock_error"_sym));
  raise_error(classes.IOError, "stream closed in another thread");
}

bool sleep_until_woken(const Wait& wait) {
  do {
    park(wait);
  } while (!current_thread().woken && monotonic_time() < wait.deadline);
  return current_thread().woken;
}

void sleep_for(double seconds) {
  const double deadline = deadline_after(seconds);
  const Value scheduler = current_fiber_scheduler();
  do {
    if (scheduler.is_nil()) {
      park({deadline});
    } else {
      call(scheduler, "kernel_sleep"_sym, time_left(deadline));
    }
  } while (monotonic_time() < deadline);
}

void after_fork() {
  for (Thread* thread : threads) thread->fiber_scheduler = Value::nil();
  for (Thread* thread : threads) {
    if (thread == &current_thread()) continue;
    thread->state = State::Dead;
    thread->fiber->state = thread->root->state = Fiber::State::Terminated;
  }
  for (Thread* thread : threads) {
    if (thread != &current_thread()) release_mutexes(*thread);
  }
  threads = {&current_thread()};
  run_queue.clear();
  stuck_count = 0;
  forget_all_waits();
  forget_pending_signals();
  make_running_fiber_root();
  forget_other_carriers();
  forget_blocking_calls();
}

}  // namespace rvm
