#include "runtime/interp/polls.h"

#include "runtime/heap/pages.h"
#include "runtime/interp/call.h"
#include "runtime/interp/semantics.h"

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

}  // namespace

unsigned long native_stack_limit = 0;

void set_native_stack_limit(unsigned long limit) {
  native_stack_limit = limit;
  rvm_machine.stack_limit = limit;
  if (rvm_machine.polls != 0) rvm_machine.stack_limit = ~0UL;
}

void request_poll(Poll poll) {
  __atomic_fetch_or(&rvm_machine.polls, 1U << static_cast<unsigned>(poll), __ATOMIC_SEQ_CST);
  rvm_machine.stack_limit = ~0UL;
}

void set_poll_handler(Poll poll, void (*handler)()) { poll_handlers[static_cast<unsigned>(poll)] = handler; }

void poll() {
  if (rvm_machine.polls != 0) run_handlers_below(Poll::Count);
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
