// While a call lasts, a stand-in fiber takes its place in its Ruby thread. So the scheduler sees an ordinary wait for a
// descriptor, which the call's carrier makes ready when it is done.
#include "runtime/core/concurrency/blocking_calls.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "runtime/object/array.h"
#include "runtime/object/error.h"

namespace rvm {
namespace {

constexpr long kShortestPauseMicroseconds = 50;
constexpr long kLongestPauseMicroseconds = 2000;
constexpr int kLooksBeforeRelaxing = 20;
// The signal is lost if it comes just before the system call.
constexpr double kSecondsBetweenSignals = 0.01;

struct Call {
  const Unblocker& unblocker;
  RvmLink* frame = rvm_machine.frame;
  bool is_watched = false;
  uint64_t number = 0;
  const void* native_top = nullptr;
  Carrier* carrier = nullptr;
  int bell = -1;
};

// Odd while the turn is with a blocking call. Whoever makes it even again has the turn.
std::atomic<uint64_t> call_number = 0;
Call* latest_call = nullptr;
thread_local Call* own_call = nullptr;

// What it takes to go on without a call. It is made ready beforehand, since taking the turn must not fail.
bool has_watcher = false;
Value spare_stand_in;
int spare_bell = -1;

std::atomic<bool> watcher_is_asleep = false;
sem_t watcher_alarm;

void unblock(const Call& call) {
  if (call.unblocker.interrupts_system_call) pthread_kill(call.carrier->id, interrupting_signal());
  if (call.unblocker.function != nullptr) call.unblocker.function(call.unblocker.argument);
}

void wait_until_done(Thread& thread, const Call& call) {
  pollfd done = {call.bell, POLLIN, 0};
  bool is_interrupted = false;
  for (eventfd_t count = 0; eventfd_read(call.bell, &count) != 0;) {
    const bool has_signals = &thread == &main_thread() && has_pending_signals();
    if (has_signals) hold_signals(true);
    is_interrupted |= has_signals || std::exchange(thread.woken, false) || !thread.interrupts->empty();
    if (is_interrupted) unblock(call);
    const bool repeats = is_interrupted && call.unblocker.interrupts_system_call;
    park_without_interrupts({repeats ? deadline_after(kSecondsBetweenSignals) : kNever, {&done, 1}});
  }
  if (&thread == &main_thread()) hold_signals(false);
}

void stand_in_for_call() {
  const Call& call = *latest_call;
  Thread& thread = current_thread();
  Fiber& stand_in = current_fiber();
  wait_until_done(thread, call);
  renew_waits_for(call.bell);
  close(call.bell);
  thread.carrier = call.carrier;
  stand_in.resumer->locals.set(*stand_in.resumer, stand_in.locals);
  stand_in.state = Fiber::State::Terminated;
  switch_to(*stand_in.resumer);
}

void take_over(Call& call) {
  has_watcher = false;
  spare_bell = -1;
  auto& stand_in = std::exchange(spare_stand_in, Value::nil()).as<Fiber>();
  stand_in.thread = &current_thread();
  stand_in.resumer = running_fiber;
  stand_in.locals.set(stand_in, running_fiber->locals);
  stand_in.stacks->frame = rvm_machine.frame;  // For Thread#backtrace.
  stand_in.thread->carrier = nullptr;          // The carrier stays its own, but is busy.
  make_running(stand_in, call.native_top);
}

void sleep_until_next_call(uint64_t last_seen) {
  watcher_is_asleep = true;
  if (call_number == last_seen) sem_wait(&watcher_alarm);
  watcher_is_asleep = false;
}

// It looks less often while all calls are short, and not at all while there are none.
void watch(Carrier&) {
  long pause = kShortestPauseMicroseconds;
  for (int looks = 0, looks_in_vain = 0;; ++looks) {
    uint64_t seen = call_number;
    usleep(pause);
    if (seen % 2 == 1 && call_number.compare_exchange_strong(seen, seen + 1)) return take_over(*latest_call);
    if (looks > kLooksBeforeRelaxing) pause = std::min(2 * pause, kLongestPauseMicroseconds);
    looks_in_vain = seen % 2 == 0 && call_number == seen ? looks_in_vain + 1 : 0;
    if (looks_in_vain < kLooksBeforeRelaxing) continue;
    sleep_until_next_call(seen);
    pause = kShortestPauseMicroseconds;
    looks = looks_in_vain = 0;
  }
}

void prepare_watcher() {
  [[maybe_unused]] static const bool is_rooted = (heap::add_root(&spare_stand_in), true);
  if (spare_stand_in.is_nil()) {
    auto& stand_in = make<Fiber>(*classes.Fiber);
    stand_in.blocking = true;
    stand_in.prepare(StackSize::Fiber, stand_in_for_call, classes.NoMemoryError);
    spare_stand_in = stand_in;
  }
  if (spare_bell < 0) spare_bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (spare_bell < 0) raise_errno(errno, "eventfd");
  sem_init(&watcher_alarm, 0, 0);
  send_on_errand(watch);
  has_watcher = true;
}

// The caller has put the processor's registers on the stack, where the collector can see them.
[[gnu::noinline]] void offer_turn(Call& call) {
  call.is_watched = living_threads().size() > 1 || call.unblocker.function != nullptr;
  if (call.is_watched && !has_watcher) prepare_watcher();
  own_call = &call;
  if (!call.is_watched) return;
  current_thread().woken = false;
  call.native_top = __builtin_frame_address(0);
  call.carrier = running_carrier;
  call.bell = spare_bell;
  latest_call = &call;
  call.number = ++call_number;
  if (watcher_is_asleep && watcher_is_asleep.exchange(false)) sem_post(&watcher_alarm);
}

[[gnu::noinline]] void regain_turn(Call& call) {
  own_call = nullptr;
  uint64_t number = call.number;
  if (!call.is_watched || call_number.compare_exchange_strong(number, number + 1)) return;
  const int error = errno;
  eventfd_write(call.bell, 1);
  wait_for_turn(*call.carrier);
  errno = error;
}

}  // namespace

void* call_blocking(BlockingFunction function, void* argument, const Unblocker& unblocker) {
  RVM_ASSERT(current_thread().is_bound(), "a blocking call is part of a foreign call");
  __builtin_unwind_init();
  Call call = {unblocker};
  offer_turn(call);
  void* const result = function(argument);
  regain_turn(call);
  return result;
}

void* call_with_turn(BlockingFunction function, void* argument) {
  if (own_call == nullptr) return function(argument);
  __builtin_unwind_init();
  Call& call = *own_call;
  regain_turn(call);
  void* const result = function(argument);
  offer_turn(call);
  return result;
}

bool is_in_blocking_call() { return own_call != nullptr; }
RvmLink* frame_of_blocking_call() { return own_call != nullptr ? own_call->frame : nullptr; }

void forget_blocking_calls() {
  has_watcher = false;
  watcher_is_asleep = false;
  if (spare_bell >= 0) close(std::exchange(spare_bell, -1));
}

}  // namespace rvm
