// Core methods that are written in Ruby pass for native ones, so they are atomic between calls of the program's own
// code: another thread, a signal handler or a finalizer waits for the next poll outside the core library.
#include "runtime/interp/polls.h"

#include <algorithm>
#include <ctime>

#include "runtime/heap/pages.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/call.h"
#include "runtime/interp/frame.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/builtin_classes.h"

namespace rvm {
namespace {

constexpr auto kPollCount = static_cast<unsigned>(Poll::Count);
constexpr unsigned kKeepPolling = 1U << kPollCount;

void (*poll_handlers[kPollCount])() = {heap::collect_as_needed};

void refresh_stack_limit() {
  rvm_machine.stack_limit = native_stack_limit;
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (rvm_machine.polls != 0) rvm_machine.stack_limit = ~0UL;
}

// One at a time, since a handler may raise or switch fibers.
void run_handlers_below(Poll end) {
  for (unsigned index = 0; index < static_cast<unsigned>(end); ++index) {
    const unsigned bit = 1U << index;
    if ((rvm_machine.polls & bit) == 0) continue;
    __atomic_fetch_and(&rvm_machine.polls, ~bit, __ATOMIC_SEQ_CST);
    refresh_stack_limit();
    if (poll_handlers[index] != nullptr) poll_handlers[index]();
  }
}

// Some core methods never end, such as `(1..).sum`, and Timeout, `kill` and Ctrl-C have to reach them. So one that has
// kept them waiting for long is interrupted after all, but only in the loop that is spinning: the methods that it
// calls stay whole.
class Patience {
 public:
  bool has_run_out() {
    const char* depth = register_stack.top;
    shallowest_ = std::min(shallowest_, reinterpret_cast<uintptr_t>(depth));
    const long now = coarse_milliseconds();
    if (period_end_ == 0) period_end_ = now + kPeriodMilliseconds;
    if (now >= period_end_) {
      spinning_ = ++periods_ >= kPeriods ? shallowest_ : 0;
      shallowest_ = UINTPTR_MAX;
      period_end_ = now + kPeriodMilliseconds;
    }
    return reinterpret_cast<uintptr_t>(depth) <= spinning_;
  }

 private:
  static constexpr long kPeriodMilliseconds = 125;
  static constexpr int kPeriods = 4;

  static long coarse_milliseconds() {
    timespec now = {};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  }

  long period_end_ = 0;
  int periods_ = 0;
  uintptr_t shallowest_ = UINTPTR_MAX;  // Of the polls in this period.
  uintptr_t spinning_ = 0;
};

Patience patience;

// Going through a Hash always ends, and meanwhile no other thread could add to it.
bool is_walking_table() {
  for (ActivationWalker walker; walker.next();) {
    if (walker->code == nullptr) continue;
    if (!walker->code->is_core()) return false;
    const Method* method = walker->code->method();
    if (method != nullptr && method->owner == classes.Hash) return true;
  }
  return false;
}

bool may_interrupt(const Code* code) {
  if (code != nullptr && code->is_core() && (!patience.has_run_out() || is_walking_table())) return false;
  patience = {};
  return true;
}

}  // namespace

unsigned long native_stack_limit = 0;

void set_native_stack_limit(unsigned long limit) {
  patience = {};  // Another fiber is about to run.
  native_stack_limit = limit;
  rvm_machine.stack_limit = limit;
  if (rvm_machine.polls != 0) rvm_machine.stack_limit = ~0UL;
}

void request_poll(Poll poll) {
  __atomic_fetch_or(&rvm_machine.polls, 1U << static_cast<unsigned>(poll), __ATOMIC_SEQ_CST);
  __atomic_store_n(&rvm_machine.stack_limit, ~0UL, __ATOMIC_RELEASE);  // No thread may see this before the request.
}

void set_poll_handler(Poll poll, void (*handler)()) { poll_handlers[static_cast<unsigned>(poll)] = handler; }

// A native method that waits, or sends a signal, has to see signals even if a core method has called it.
void poll() {
  RVM_ASSERT(heap::NoCollection::depth == 0, "no poll is reached where values are out of the collector's sight");
  if (rvm_machine.polls == 0) return;
  run_handlers_below(may_interrupt(current_activation().code) ? Poll::Count : Poll::TimeSlice);
}

void poll_in(const Code& code) {
  if (poll_without_ruby_code() && rvm_machine.polls != kKeepPolling && may_interrupt(&code))
    run_handlers_below(Poll::Count);
}

bool poll_without_ruby_code() {
  refresh_stack_limit();
  run_handlers_below(Poll::Signal);
  return (rvm_machine.polls >> static_cast<unsigned>(Poll::Signal)) != 0;
}

void keep_polling(bool wanted) {
  if (wanted) {
    __atomic_fetch_or(&rvm_machine.polls, kKeepPolling, __ATOMIC_SEQ_CST);
  } else {
    __atomic_fetch_and(&rvm_machine.polls, ~kKeepPolling, __ATOMIC_SEQ_CST);
  }
  refresh_stack_limit();
}

void check_stack_depth() {
  if (native_stack_is_full()) raise_stack_overflow();
}

void heap::collection_is_due() { request_poll(Poll::Collect); }
void heap::out_of_memory() { raise_no_memory(); }

}  // namespace rvm
