// ThreadGroup.
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/library.h"

namespace rvm {
namespace {

struct ThreadGroup : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "ThreadGroup";

  bool enclosed = false;
};

void check_movable(Value group, const char* direction) {
  if (is_frozen(group)) raise_error(classes.ThreadError, "can't move {} the frozen thread group", direction);
  if (group.as<ThreadGroup>().enclosed)
    raise_error(classes.ThreadError, "can't move {} the enclosed thread group", direction);
}

ThreadGroup& add(ThreadGroup& self, Thread& thread) {
  check_movable(self, "to");
  if (!thread.group.get().is_nil()) check_movable(thread.group, "from");
  thread.group.set(thread, self);
  return self;
}

Array& members(ThreadGroup& self) {
  Array& list = Array::make();
  for (Thread* thread : living_threads()) {
    if (thread->group.get() == Value(self)) list.push(thread);
  }
  return list;
}

}  // namespace

void define_thread_groups() {
  ClassBuilder group(define_class(*classes.Object, "ThreadGroup", *classes.Object));
  group.allocator([](Module& klass) { return Value(make<ThreadGroup>(klass)); });
  group.method("add", add);
  group.method("list", members);
  group.method("enclosed?", [](ThreadGroup& self) { return self.enclosed; });
  group.method("enclose", [](ThreadGroup& self) -> ThreadGroup& {
    self.enclosed = true;
    return self;
  });
  main_thread().group.set(main_thread(), make<ThreadGroup>(group.module()));
  group.constant("Default", main_thread().group);
  ClassBuilder(classes.Thread).method("group", [](Thread& self) { return self.group.get(); });
}

}  // namespace rvm
