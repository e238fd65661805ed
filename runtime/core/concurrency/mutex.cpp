#include "runtime/core/concurrency/mutex.h"

#include <cmath>

#include "runtime/core/library.h"
#include "runtime/interp/unwind.h"

namespace rvm {
namespace {

void remove_last(Array& list, Value element) {
  for (long index = list.size() - 1; index >= 0; --index) {
    if (list[index] != element) continue;
    if (index == list.size() - 1) {
      list.pop();
    } else {
      list.splice(index, 1, {});
    }
    return;
  }
}

bool sleep_until(double deadline, Value duration) {
  const Value scheduler = current_fiber_scheduler();
  if (scheduler.is_nil()) return sleep_until_woken({deadline, {}, true});
  call(scheduler, "kernel_sleep"_sym, duration);
  return monotonic_time() < deadline;
}

Value lock(Mutex& self) {
  self.lock();
  return self;
}

Value unlock(Mutex& self) {
  self.unlock();
  return self;
}

std::optional<long> sleep_unlocked(Mutex& self, std::optional<Value> duration) {
  const double started = monotonic_time();
  if (!self.sleep(duration.value_or(Value::nil()))) return std::nullopt;
  return std::lround(monotonic_time() - started);
}

}  // namespace

bool Mutex::try_lock() {
  if (owner_ != nullptr) return false;
  write_barrier(owner_ = running_fiber);
  current_thread().mutexes->push(this);
  return true;
}

void Mutex::lock() {
  if (is_handling_signal()) raise_error(classes.ThreadError, "can't be called from trap context");
  while (!try_lock()) {
    if (is_owned()) raise_error(classes.ThreadError, "deadlock; recursive locking");
    if (owner_->thread == &current_thread() && current_fiber_scheduler().is_nil()) {
      raise_error(classes.ThreadError, "deadlock; lock already owned by another fiber belonging to the same thread");
    }
    waiters_.wait(*this, kNever);
  }
}

void Mutex::unlock() {
  if (!is_locked()) raise_error(classes.ThreadError, "Attempt to unlock a mutex which is not locked");
  if (!is_owned()) {
    raise_error(classes.ThreadError, "Attempt to unlock a mutex which is locked by another thread/fiber");
  }
  remove_last(*current_thread().mutexes, this);
  abandon();
}

void Mutex::abandon() {
  owner_ = nullptr;
  waiters_.wake_one(*this);
}

bool Mutex::sleep(Value duration) {
  const double deadline = deadline_after(to_interval(duration));
  unlock();
  Value result = protect([&] { return Value::boolean(sleep_until(deadline, duration)); });
  Unwind unwind = pending_unwind;
  while (!try_lock()) {
    if (!protect([&] { return waiters_.wait(*this, kNever), Value::nil(); }).is_unwind()) continue;
    result = Value::unwind();
    unwind = pending_unwind;
  }
  return checked(result.is_unwind() ? begin_unwind(unwind) : result).truthy();
}

void release_mutexes(Thread& thread) {
  while (!thread.mutexes->empty()) {
    protect([&] { return thread.mutexes->pop().as<Mutex>().abandon(), Value::nil(); });
  }
}

void define_mutexes() {
  ClassBuilder mutex(define_class(*classes.Thread, "Mutex", *classes.Object));
  define_constant(*classes.Object, "Mutex", mutex.module());
  mutex.allocator([](Module& klass) -> Value { return make<Mutex>(klass); });
  mutex.method("lock", lock);
  mutex.method("unlock", unlock);
  mutex.method("try_lock", [](Mutex& self) { return self.try_lock(); });
  mutex.method("locked?", [](Mutex& self) { return self.is_locked(); });
  mutex.method("owned?", [](Mutex& self) { return self.is_owned(); });
  mutex.method("sleep", sleep_unlocked);
  define_primitive("mutex_lock", lock);
  define_primitive("mutex_unlock", unlock);
}

}  // namespace rvm
