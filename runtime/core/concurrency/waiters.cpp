#include "runtime/core/concurrency/waiters.h"

#include <algorithm>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/library.h"
#include "runtime/interp/unwind.h"

namespace rvm {
namespace {

bool has_had_scheduler = false;

}  // namespace

Value current_fiber_scheduler() { return current_fiber().blocking ? Value::nil() : current_thread().fiber_scheduler; }

bool scheduler_has_hook(Symbol name) {
  const Value scheduler = current_fiber_scheduler();
  return !scheduler.is_nil() && responds_to(scheduler, name);
}

void interrupt_scheduled_waits(Value stream) {
  if (has_had_scheduler) call(internal_module("FiberScheduling"_sym), "interrupt_waits_for"_sym, stream);
}

Value time_left(double deadline) {
  return deadline == kNever ? Value::nil() : Value::real(std::max(deadline - monotonic_time(), 0.0));
}

WaitList::Entry::Entry(WaitList& list, const HeapObject& blocker)
    : list_(&list), previous_(list.last_), fiber_(running_fiber), is_scheduled_(!current_fiber_scheduler().is_nil()) {
  (previous_ != nullptr ? previous_->next_ : list.first_) = this;
  list.last_ = this;
  ++list.size_;
  blocker.write_barrier(fiber_);
}

void WaitList::Entry::leave() {
  if (list_ == nullptr) return;
  (previous_ != nullptr ? previous_->next_ : list_->first_) = next_;
  (next_ != nullptr ? next_->previous_ : list_->last_) = previous_;
  --std::exchange(list_, nullptr)->size_;
}

void WaitList::wait(const HeapObject& blocker, double deadline) {
  const Entry entry(*this, blocker);
  const Value result = protect([&] {
    const Value scheduler = current_fiber_scheduler();
    if (!scheduler.is_nil()) return call(scheduler, "block"_sym, blocker, time_left(deadline));
    park({deadline, {}, true});
    return Value::nil();
  });
  if (!result.is_unwind()) return;
  const Unwind unwind = pending_unwind;
  if (entry.was_woken()) wake_one(blocker);
  checked(begin_unwind(unwind));
}

// A fork leaves the entries of the other threads behind, ahead of any new one.
void WaitList::drop_the_dead() {
  while (first_ != nullptr && first_->fiber_->thread->state == Thread::State::Dead) first_->leave();
}

void WaitList::wake_first(const HeapObject& blocker) {
  drop_the_dead();
  if (first_ == nullptr) return;
  Fiber& fiber = *first_->fiber_;
  const Value scheduler = first_->is_scheduled_ ? fiber.thread->fiber_scheduler : Value::nil();
  first_->leave();
  if (scheduler.is_nil()) return wake(*fiber.thread);
  call(scheduler, "unblock"_sym, blocker, fiber);
}

// A scheduler may run a waiter at once, and it may come back to wait again.
void WaitList::wake_all(const HeapObject& blocker) {
  for (long count = size(); count > 0; --count) wake_one(blocker);
}

long WaitList::size() {
  drop_the_dead();
  return size_;
}

void WaitList::trace(Tracer& tracer) const {
  for (const Entry* entry = first_; entry != nullptr; entry = entry->next_) tracer.mark(entry->fiber_);
}

void define_waiters() {
  define_primitive("fiber_scheduler", [] { return current_thread().fiber_scheduler; });
  define_primitive("set_fiber_scheduler", [](Value scheduler) {
    has_had_scheduler = true;
    current_thread().write_barrier(current_thread().fiber_scheduler = scheduler);
  });
  define_primitive("current_fiber_scheduler", current_fiber_scheduler);
}

}  // namespace rvm
