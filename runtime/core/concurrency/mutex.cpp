// Mutex. A fiber owns it, and its thread remembers it so that dying releases it.
#include <algorithm>
#include <cmath>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/concurrency/waiters.h"
#include "runtime/core/kernel/kernel.h"
#include "runtime/interp/unwind.h"

namespace rvm {
namespace {

struct Mutex : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Thread::Mutex";

  void trace(Tracer& tracer) {
    tracer.mark(owner);
    tracer.mark(waiters);
  }

  Fiber* owner = nullptr;
  Array* waiters = nullptr;
};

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

bool try_lock(Mutex& mutex) {
  if (mutex.owner != nullptr) return false;
  mutex.write_barrier(mutex.owner = running_fiber);
  current_thread().mutexes->push(mutex);
  return true;
}

void wake_next_waiter(const Mutex& mutex) {
  if (mutex.owner == nullptr && mutex.waiters != nullptr && !mutex.waiters->empty()) {
    unblock((*mutex.waiters)[0], mutex);
  }
}

// Nil, or Value::unwind() if the thread was interrupted.
Value wait_for_release(Mutex& mutex) {
  if (mutex.waiters == nullptr) mutex.write_barrier(mutex.waiters = &Array::make());
  const Value result = protect([&] {
    const Enlistment enlistment(*mutex.waiters);
    block_on(mutex, kNever);
    return Value::nil();
  });
  if (!result.is_unwind()) return result;
  const Unwind unwind = pending_unwind;
  wake_next_waiter(mutex);
  return begin_unwind(unwind);
}

Value lock(Mutex& self) {
  if (is_handling_signal()) raise_error(classes.ThreadError, "can't be called from trap context");
  while (!try_lock(self)) {
    if (self.owner == running_fiber) raise_error(classes.ThreadError, "deadlock; recursive locking");
    if (self.owner->thread == &current_thread() && current_fiber_scheduler().is_nil()) {
      raise_error(classes.ThreadError, "deadlock; lock already owned by another fiber belonging to the same thread");
    }
    checked(wait_for_release(self));
  }
  return self;
}

Value unlock(Mutex& self) {
  if (self.owner == nullptr) raise_error(classes.ThreadError, "Attempt to unlock a mutex which is not locked");
  if (self.owner != running_fiber) {
    raise_error(classes.ThreadError, "Attempt to unlock a mutex which is locked by another thread/fiber");
  }
  self.owner = nullptr;
  remove_last(*current_thread().mutexes, self);
  wake_next_waiter(self);
  return self;
}

bool sleep_until(double deadline) {
  const Value scheduler = current_fiber_scheduler();
  if (scheduler.is_nil()) return sleep_until_woken({deadline, {}, true});
  call(scheduler, "kernel_sleep"_sym, time_left(deadline));
  return monotonic_time() < deadline;
}

// Whether it was woken. The mutex is held again however this ends.
Value sleep_unlocked(Mutex& mutex, double deadline) {
  unlock(mutex);
  Value result = protect([&] { return Value::boolean(sleep_until(deadline)); });
  Unwind unwind = pending_unwind;
  while (!try_lock(mutex)) {
    if (!wait_for_release(mutex).is_unwind()) continue;
    result = Value::unwind();
    unwind = pending_unwind;
  }
  return result.is_unwind() ? begin_unwind(unwind) : result;
}

}  // namespace

void release_mutexes(Thread& thread) {
  while (!thread.mutexes->empty()) {
    auto& mutex = thread.mutexes->pop().as<Mutex>();
    mutex.owner = nullptr;
    protect([&] {
      wake_next_waiter(mutex);
      return Value::nil();
    });
  }
}

void define_mutexes() {
  ClassBuilder mutex(define_class(*classes.Thread, "Mutex", *classes.Object));
  define_constant(*classes.Object, "Mutex", mutex.module());
  mutex.allocator([](Module& klass) -> Value { return make<Mutex>(klass); });
  mutex.method("lock", lock);
  mutex.method("unlock", unlock);
  mutex.method("try_lock", try_lock);
  mutex.method("locked?", [](Mutex& self) { return self.owner != nullptr; });
  mutex.method("owned?", [](Mutex& self) { return self.owner == running_fiber; });
  define_primitive("mutex_lock", lock);
  define_primitive("mutex_lock_unless_owned",
                   [](Mutex& self) { return self.owner != running_fiber && lock(self).truthy(); });
  define_primitive("mutex_unlock", unlock);
  define_primitive("mutex_sleep", sleep_unlocked);
}

}  // namespace rvm
