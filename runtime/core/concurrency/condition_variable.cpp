// ConditionVariable. It sleeps by sending `sleep`, so any lock that has that method will do.
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/library.h"

namespace rvm {
namespace {

struct ConditionVariable : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Thread::ConditionVariable";

  void trace(Tracer& tracer) const { waiters.trace(tracer); }

  WaitList waiters;
};

Value wait_for_signal(ConditionVariable& self, Value lock, std::optional<Value> timeout) {
  const WaitList::Entry entry(self.waiters, self);
  const Value duration = timeout.value_or(Value::nil());
  return try_call(lock, "sleep"_sym, {Values(&duration, 1)});
}

}  // namespace

void define_condition_variables() {
  ClassBuilder condition(define_class(*classes.Thread, "ConditionVariable", *classes.Object));
  define_constant(*classes.Object, "ConditionVariable", condition.module());
  condition.allocator([](Module& klass) -> Value { return make<ConditionVariable>(klass); });
  condition.private_method("initialize", [](Value) {});
  condition.undefine("initialize_copy");
  condition.method("wait", wait_for_signal);
  condition.method("signal", [](ConditionVariable& self) -> Value { return self.waiters.wake_one(self), self; });
  condition.method("broadcast", [](ConditionVariable& self) -> Value { return self.waiters.wake_all(self), self; });
  condition.method("marshal_dump",
                   [](Value self) { raise_error(classes.TypeError, "can't dump {}", class_name_of(self)); });
}

}  // namespace rvm
