#include "runtime/core/concurrency/carriers.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <boost/context/detail/fcontext.hpp>
#include <csignal>
#include <cstring>

#include "runtime/core/profiling/profiling.h"
#include "runtime/heap/log.h"
#include "runtime/interp/own_signals.h"
#include "runtime/interp/sanitizer.h"
#include "runtime/object/error.h"

namespace rvm {
namespace {

namespace boost_context = boost::context::detail;

// Fibers bring their own stacks, but an exit's handlers and the thread-local data of libraries need some room.
constexpr size_t kIdleStackBytes = 256 << 10;

Carrier first_carrier;
std::vector<Carrier*>& carriers = *new std::vector<Carrier*>;  // Empty until a second one is needed.
Carrier* destination = nullptr;
std::atomic<pthread_t> thread_with_turn = 0;
thread_local bool is_carrier_thread = false;
sigset_t running_signal_mask;

// Signals should go to the carrier that can act on them.
void block_signals(sigset_t* previous) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, previous);
}

void follow_clock_of(const Carrier& carrier) {
  clockid_t clock = CLOCK_THREAD_CPUTIME_ID;
  pthread_getcpuclockid(carrier.id, &clock);
  heap::follow_processor_clock(clock);
}

void wait_for_doorbell(Carrier& self) {
  while (sem_wait(&self.doorbell) != 0) continue;
}

void take_turn(Carrier& self) {
  running_carrier = &self;
  thread_with_turn = self.id;
  pthread_sigmask(SIG_SETMASK, &running_signal_mask, nullptr);
  follow_clock_of(self);
  update_slice_timer();
  profiling::sample_this_thread();
  const ExecutionStacks& stacks = running_stacks();
  sanitizer::note_switch({stacks.native_low, static_cast<size_t>(stacks.native_high - stacks.native_low)});
}

void pass_turn_on(boost_context::transfer_t from_fiber) {
  arrive_from(static_cast<Fiber*>(from_fiber.data), from_fiber.fctx);
  block_signals(&running_signal_mask);
  sem_post(&destination->doorbell);
}

[[noreturn]] void serve(Carrier& self) {
  for (;;) {
    wait_for_doorbell(self);
    if (self.errand != nullptr) std::exchange(self.errand, nullptr)(self);
    self.is_reserved = false;
    take_turn(self);
    pass_turn_on(boost_context::jump_fcontext(running_fiber->context, nullptr));
  }
}

// The process's own thread has left its stack for the main fiber's, and needs another place to be idle in.
void enlist_running_carrier() {
  Carrier& self = *running_carrier;
  self.id = pthread_self();
  sem_init(&self.doorbell, 0, 0);
  const auto begin = [](boost_context::transfer_t from_fiber) {
    Carrier& idle = *running_carrier;
    pass_turn_on(from_fiber);
    serve(idle);
  };
  static auto* const stack = new char[kIdleStackBytes];
  if (self.idle_context == nullptr) {
    self.idle_context = boost_context::make_fcontext(stack + kIdleStackBytes, kIdleStackBytes, begin);
  }
  carriers.push_back(&self);
  interrupting_signal();
  thread_with_turn = self.id;
  follow_clock_of(self);
}

Carrier& start_carrier() {
  auto& carrier = *new Carrier;
  sem_init(&carrier.doorbell, 0, 0);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kIdleStackBytes);
  const auto begin = [](void* self) -> void* {
    is_carrier_thread = true;
    give_thread_a_signal_stack();
    serve(*static_cast<Carrier*>(self));
  };
  block_signals(&running_signal_mask);
  const int error = pthread_create(&carrier.id, &attributes, begin, &carrier);
  pthread_sigmask(SIG_SETMASK, &running_signal_mask, nullptr);
  pthread_attr_destroy(&attributes);
  if (error == 0) return *carriers.emplace_back(&carrier);
  delete &carrier;
  raise_error(classes.ThreadError, "can't create Thread: {}", std::strerror(error));
}

bool is_free(const Carrier* carrier) {
  return !carrier->is_reserved && (carrier->owner == nullptr || carrier->owner->foreign_calls == 0);
}

Carrier& another_free_carrier() {
  if (carriers.empty()) enlist_running_carrier();
  const auto found =
      std::ranges::find_if(carriers, [](Carrier* each) { return each != running_carrier && is_free(each); });
  return found != carriers.end() ? **found : start_carrier();
}

void evict_owner(Carrier& carrier) {
  if (carrier.owner != nullptr) give_up_carrier(*carrier.owner);
}

}  // namespace

Carrier* running_carrier = &first_carrier;

void claim_carrier(Thread& thread) {
  if (!is_free(running_carrier)) go_on_with(another_free_carrier(), current_fiber());
  give_up_carrier(thread);
  evict_owner(*running_carrier);
  thread.carrier = running_carrier;
  running_carrier->owner = &thread;
  is_carrier_thread = true;
}

void give_up_carrier(Thread& thread) {
  if (thread.carrier != nullptr) std::exchange(thread.carrier, nullptr)->owner = nullptr;
}

void go_on_with(Carrier& other, Fiber& source) {
  destination = &other;
  const boost_context::transfer_t back = boost_context::jump_fcontext(running_carrier->idle_context, &source);
  arrive_from(static_cast<Fiber*>(back.data), back.fctx);
}

void send_on_errand(void (*errand)(Carrier& self)) {
  Carrier& carrier = another_free_carrier();
  evict_owner(carrier);
  carrier.is_reserved = true;
  carrier.errand = errand;
  sem_post(&carrier.doorbell);
}

void wait_for_turn(Carrier& self) {
  wait_for_doorbell(self);
  take_turn(self);
}

bool is_carrier() { return is_carrier_thread; }

void give_thread_a_signal_stack() {
  stack_t stack = {};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  stack = {mmap(nullptr, kIdleStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 0,
           kIdleStackBytes};
  if (stack.ss_sp != MAP_FAILED) sigaltstack(&stack, nullptr);
}

int interrupting_signal() {
  static const int number = [] {
    struct sigaction action = {};
    action.sa_handler = [](int) {};
    sigaction(own_signal(OwnSignal::Interrupting), &action, nullptr);
    return own_signal(OwnSignal::Interrupting);
  }();
  return number;
}

void nudge_running_carrier() {
  const pthread_t running = thread_with_turn;
  if (running != 0 && running != pthread_self()) pthread_kill(running, interrupting_signal());
}

void forget_other_carriers() {
  running_carrier->slice_timer.reset();  // A child inherits no timers.
  if (running_carrier->owner != &current_thread()) evict_owner(*running_carrier);
  if (carriers.empty()) return;
  if (current_thread().carrier != running_carrier) give_up_carrier(current_thread());
  carriers.clear();
  thread_with_turn = 0;
  heap::follow_processor_clock(CLOCK_THREAD_CPUTIME_ID);
}

}  // namespace rvm
