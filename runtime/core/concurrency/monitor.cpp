// The native half of Monitor: a Mutex, and how often its owner has entered it.
#include "runtime/core/concurrency/mutex.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/native.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

struct Monitor : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Monitor";

  explicit Monitor(Mutex& own) : mutex(own) {}
  void trace(Tracer& tracer) const { tracer.mark(mutex); }

  Mutex& mutex;
  long depth = 0;
};

Module* mutex_class;

bool try_enter(Monitor& self) {
  if (self.mutex.try_lock()) self.depth = 0;
  if (self.mutex.is_owned()) ++self.depth;
  return self.mutex.is_owned();
}

void enter(Monitor& self) {
  if (!self.mutex.is_owned()) {
    self.mutex.lock();
    self.depth = 0;
  }
  ++self.depth;
}

void check_owner(Monitor& self) {
  if (!self.mutex.is_owned()) raise_error(classes.ThreadError, "current fiber not owner");
}

void leave(Monitor& self) {
  check_owner(self);
  if (--self.depth == 0) self.mutex.unlock();
}

Value wait_for_condition(Monitor& self, Value condition, Value timeout) {
  const long depth = self.depth;
  const Value result = try_call(condition, "wait"_sym, {{{Value(self.mutex), timeout}}});
  if (self.mutex.is_owned()) self.depth = depth;
  return result.is_unwind() ? result : Value::boolean(result.truthy());
}

void define_methods(Module& klass) {
  mutex_class = &get_constant(*classes.Thread, "Mutex"_sym).as<Module>();
  heap::pin(mutex_class);
  ClassBuilder monitor(klass);
  monitor.allocator([](Module& target) -> Value { return make<Monitor>(target, make<Mutex>(*mutex_class)); });
  monitor.method("enter", enter);
  monitor.method("try_enter", try_enter);
  monitor.method("exit", leave);
  monitor.method("mon_locked?", [](Monitor& self) { return self.mutex.is_locked(); });
  monitor.method("mon_owned?", [](Monitor& self) { return self.mutex.is_owned(); });
  monitor.method("mon_check_owner", check_owner);
  monitor.method("wait_for_cond", wait_for_condition);
}

}  // namespace

void define_monitor() {
  define_primitive("define_monitor", define_methods);
  define_primitive("monitor_enter", enter);
  define_primitive("monitor_exit", leave);
}

}  // namespace rvm
