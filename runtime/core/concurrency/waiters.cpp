#include "runtime/core/concurrency/waiters.h"

#include <algorithm>

#include "runtime/core/concurrency/thread.h"
#include "runtime/interp/native.h"
#include "runtime/object/array.h"

namespace rvm {

Value current_fiber_scheduler() { return current_fiber().blocking ? Value::nil() : current_thread().fiber_scheduler; }

Value current_waiter() { return current_fiber_scheduler().is_nil() ? Value(current_thread()) : Value(current_fiber()); }

Value time_left(double deadline) {
  return deadline == kNever ? Value::nil() : Value::real(std::max(deadline - monotonic_time(), 0.0));
}

void block_on(Value blocker, double deadline) {
  const Value scheduler = current_fiber_scheduler();
  if (scheduler.is_nil()) return park({deadline, {}, true});
  call(scheduler, "block"_sym, blocker, time_left(deadline));
}

void unblock(Value waiter, Value blocker) {
  if (auto* thread = waiter.try_as<Thread>()) return wake(*thread);
  const Value scheduler = waiter.as<Fiber>().thread->fiber_scheduler;
  if (!scheduler.is_nil()) call(scheduler, "unblock"_sym, blocker, waiter);
}

Enlistment::Enlistment(Array& waiters) : waiters_(waiters), waiter_(current_waiter()) { waiters.push(waiter_); }

Enlistment::~Enlistment() {
  const long position = std::ranges::find(waiters_.values(), waiter_) - waiters_.values().begin();
  if (position < waiters_.size()) waiters_.splice(position, 1, {});
}

void define_waiters() {
  define_primitive("fiber_scheduler", [] { return current_thread().fiber_scheduler; });
  define_primitive("set_fiber_scheduler", [](Value scheduler) { current_thread().fiber_scheduler = scheduler; });
  define_primitive("current_fiber_scheduler", current_fiber_scheduler);
  define_primitive("current_waiter", current_waiter);
  define_primitive("block_on", block_on);
  define_primitive("unblock", unblock);
}

}  // namespace rvm
