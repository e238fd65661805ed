// Queue and SizedQueue. A plain Queue is one whose capacity is never reached.
#include <climits>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/library.h"

namespace rvm {
namespace {

struct Queue : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Thread::Queue";

  void trace(Tracer& tracer) const {
    tracer.mark(stored);
    takers.trace(tracer);
    givers.trace(tracer);
  }

  Array& items() const {
    if (stored == nullptr) raise_error(classes.TypeError, "{} not initialized", inspect(this));
    return *stored;
  }
  bool is_full() const { return items().size() >= capacity; }

  Array* stored = nullptr;
  long capacity = LONG_MAX;
  bool closed = false;
  WaitList takers;
  WaitList givers;
};

Module* closed_queue_error;

double deadline_for(std::optional<bool> non_block, Keywords keywords) {
  if (keywords.hash == nullptr) return kNever;
  keywords.allow_only({"timeout"_sym});
  const Value timeout = keywords.get("timeout"_sym);
  if (non_block.value_or(false) && !timeout.is_nil()) {
    raise_error(classes.ArgumentError, "can't set a timeout if non_block is enabled");
  }
  return deadline_for_timeout(timeout);
}

bool has_passed(double deadline) { return deadline != kNever && deadline <= monotonic_time(); }

Array& elements_of(Value enumerable) {
  const Value array = enumerable.is<Array>() ? enumerable : call_if_responds(enumerable, "to_a"_sym);
  if (array.is<Array>()) return array.as<Array>();
  const std::string name = class_name_of(enumerable);
  if (array.is_unset()) raise_error(classes.TypeError, "can't convert {} into Array", name);
  raise_error(classes.TypeError, "can't convert {0} to Array ({0}#to_a gives {1})", name, class_name_of(array));
}

void initialise(Queue& self, std::optional<Value> items) {
  self.stored = items ? &Array::from(elements_of(*items).values()) : &Array::make();
  self.write_barrier(self.stored);
}

Value push(Queue& self, Value item) {
  if (self.closed) raise_error(closed_queue_error, "queue closed");
  self.items().push(item);
  self.takers.wake_one(self);
  return self;
}

Value push_when_there_is_room(Queue& self, Value item, std::optional<bool> non_block, Keywords keywords) {
  const double deadline = deadline_for(non_block, keywords);
  while (self.is_full() && !self.closed) {
    if (non_block.value_or(false)) raise_error(classes.ThreadError, "queue full");
    if (has_passed(deadline)) return Value::nil();
    self.givers.wait(self, deadline);
  }
  return push(self, item);
}

// Keywords alone are the item, since that is required.
Value push_to_sized(Queue& self, const Arguments& arguments) {
  const bool has_keywords = arguments.has_keywords && arguments.values.size() > 1;
  const Values values = arguments.values.first(arguments.values.size() - (has_keywords ? 1 : 0));
  if (values.empty() || values.size() > 2) raise_argument_count(values.size(), 1, 2);
  return push_when_there_is_room(self, values[0], values.size() == 2 && values[1].truthy(),
                                 {has_keywords ? &to_hash(arguments.values.back()) : nullptr});
}

Value pop(Queue& self, std::optional<bool> non_block, Keywords keywords) {
  const double deadline = deadline_for(non_block, keywords);
  while (self.items().empty()) {
    if (non_block.value_or(false)) raise_error(classes.ThreadError, "queue empty");
    if (self.closed || has_passed(deadline)) return Value::nil();
    self.takers.wait(self, deadline);
  }
  Array& items = self.items();
  const Value item = items[0];
  items.size() == 1 ? static_cast<void>(items.pop()) : items.drop_front(1);
  if (!self.is_full()) self.givers.wake_one(self);
  return item;
}

Value close_queue(Queue& self) {
  self.closed = true;
  self.takers.wake_all(self);
  self.givers.wake_all(self);
  return self;
}

Value clear(Queue& self) {
  self.items().resize(0);
  self.givers.wake_all(self);
  return self;
}

long set_capacity(Queue& self, long capacity) {
  if (capacity <= 0) raise_error(classes.ArgumentError, "queue size must be positive");
  self.capacity = capacity;
  self.givers.wake_all(self);
  return capacity;
}

// Both classes have these as their own.
void define_shared_methods(ClassBuilder& queue) {
  queue.alias("<<", "push");
  queue.alias("enq", "push");
  queue.method("pop", pop);
  queue.alias("shift", "pop");
  queue.alias("deq", "pop");
  queue.method("close", close_queue);
  queue.method("clear", clear);
  queue.method("num_waiting", [](Queue& self) { return self.takers.size() + self.givers.size(); });
}

void define_sized_queue(ClassBuilder sized) {
  define_constant(*classes.Object, "SizedQueue", sized.module());
  sized.private_method("initialize", [](Queue& self, long capacity) {
    set_capacity(self, capacity);
    initialise(self, std::nullopt);
  });
  NativeFunction push = native::method(push_to_sized, Effects::Anything);
  push.arity = -2;
  sized.add("push", push, Visibility::Public);
  sized.method("max", [](Queue& self) { return self.capacity; });
  sized.method("max=", set_capacity);
  define_shared_methods(sized);
}

}  // namespace

void define_queues() {
  closed_queue_error = &define_class(*classes.Object, "ClosedQueueError", *classes.StopIteration);
  heap::pin(closed_queue_error);
  ClassBuilder queue(define_class(*classes.Thread, "Queue", *classes.Object));
  define_constant(*classes.Object, "Queue", queue.module());
  queue.allocator([](Module& klass) -> Value { return make<Queue>(klass); });
  queue.private_method("initialize", initialise);
  queue.undefine("initialize_copy");
  queue.method("push", push);
  queue.method("closed?", [](Queue& self) { return self.closed; });
  queue.method("empty?", [](Queue& self) { return self.items().empty(); });
  queue.method("length", [](Queue& self) { return self.items().size(); });
  queue.alias("size", "length");
  queue.method("freeze", [](Value self) { raise_error(classes.TypeError, "cannot freeze {}", inspect(self)); });
  queue.method("marshal_dump",
               [](Value self) { raise_error(classes.TypeError, "can't dump {}", class_name_of(self)); });
  define_shared_methods(queue);
  define_sized_queue(ClassBuilder(define_class(*classes.Thread, "SizedQueue", queue.module())));
}

}  // namespace rvm
