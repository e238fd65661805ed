// The native half of Fiber: resume, yield and transfer.
#include "runtime/core/concurrency/fiber.h"

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/library.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/backtrace.h"
#include "runtime/interp/native.h"
#include "runtime/interp/raising.h"
#include "runtime/interp/tracing.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

using State = Fiber::State;

// What one fiber hands to the next. It is read as soon as the switch is over.
struct Message {
  enum class Type : uint8_t { Result, Raise, Kill };

  Type type = Type::Result;
  Value value = {};
  const Arguments* arguments = nullptr;  // For a fiber that has not started.
};
Message message;

Message carrying(const Arguments& arguments) {
  const Values values = arguments.values;
  Value carried;
  if (values.size() == 1) carried = values[0];
  if (values.size() > 1) carried = Array::from(values);
  return {Message::Type::Result, carried, &arguments};
}

Value receive() {
  if (message.type == Message::Type::Result) return message.value;
  if (message.type == Message::Type::Raise) return begin_raise(message.value);
  return begin_unwind({Unwind::Reason::Kill, {}, {}});
}

void announce_switch() {
  const Message received = message;
  announce_event("fiber_switch"_sym, Value::nil());
  message = received;
}

Value send(Fiber& target, const Message& sent) {
  if (current_fiber().state == State::Running) current_fiber().state = State::Suspended;
  message = sent;
  switch_to(target);
  announce_switch();
  return receive();
}

// Where control goes when a fiber yields or ends.
Fiber& return_target(Fiber& fiber) {
  Fiber* target = std::exchange(fiber.resumer, nullptr);
  if (target == nullptr) {
    target = fiber.thread->root;
    while (target->resumed != nullptr) target = target->resumed;
  }
  target->resumed = nullptr;
  return *target;
}

void run_fiber() {
  Fiber& fiber = current_fiber();
  const Value result = protect([&] {
    announce_switch();
    if (message.type != Message::Type::Result) return receive();
    const Arguments& given = *message.arguments;
    return try_yield(Block(fiber.body), {Array::from(given.values).values(), given.has_keywords});
  });
  if (&fiber == fiber.thread->root) end_forked_program(result);
  Message last = {Message::Type::Result, result.is_unwind() ? Value::nil() : result};
  if (result.is_unwind() && pending_unwind.reason == Unwind::Reason::Raise) {
    last = {Message::Type::Raise, pending_unwind.value};
  } else if (result.is_unwind() && !fiber.killed && fiber.thread->killed) {
    last = {Message::Type::Kill};
  }
  fiber.state = State::Terminated;
  send(return_target(fiber), last);
}

void check_switchable(Fiber& fiber) {
  if (fiber.state == State::Uninitialised) raise_error(classes.FiberError, "uninitialized Fiber");
  if (fiber.thread != &current_thread()) raise_error(classes.FiberError, "fiber called across threads");
  if (fiber.state == State::Terminated) raise_error(classes.FiberError, "dead fiber called");
  if (fiber.context == nullptr && fiber.state == State::Created)
    fiber.prepare(fiber_stack_size, run_fiber, classes.FiberError);
}

const char* why_not_resumable(const Fiber& fiber) {
  if (fiber.state == State::Terminated) return "attempt to resume a terminated fiber";
  if (&fiber == running_fiber) return "attempt to resume the current fiber";
  if (fiber.resumer != nullptr) return "attempt to resume a resumed fiber (double resume)";
  if (fiber.resumed != nullptr) return "attempt to resume a resuming fiber";
  return fiber.state == State::Suspended && !fiber.yielded ? "attempt to resume a transferring fiber" : nullptr;
}

Value resume(Fiber& fiber, const Message& sent) {
  if (const char* problem = why_not_resumable(fiber)) raise_error(classes.FiberError, "{}", problem);
  check_switchable(fiber);
  fiber.resumer = running_fiber;
  fiber.yielded = false;
  running_fiber->resumed = &fiber;
  return send(fiber, sent);
}

Value transfer(Fiber& fiber, const Message& sent) {
  if (fiber.resumed != nullptr) raise_error(classes.FiberError, "attempt to transfer to a resuming fiber");
  if (fiber.yielded) raise_error(classes.FiberError, "attempt to transfer to a yielding fiber");
  check_switchable(fiber);
  return &fiber == running_fiber ? sent.value : send(fiber, sent);
}

Value yield_to_resumer(const Arguments& arguments) {
  Fiber& fiber = current_fiber();
  if (fiber.resumer == nullptr) raise_error(classes.FiberError, "attempt to yield on a not resumed fiber");
  fiber.yielded = true;
  return send(return_target(fiber), carrying(arguments));
}

Value interrupt(Fiber& fiber, const Message& sent) {
  if (&fiber == running_fiber) {
    message = sent;
    return receive();
  }
  if (fiber.resumed != nullptr) return interrupt(*fiber.resumed, sent);
  return fiber.state == State::Suspended && !fiber.yielded ? transfer(fiber, sent) : resume(fiber, sent);
}

Value raise_in(Fiber& self, const Arguments& arguments) {
  const Value exception = exception_for(arguments);
  if (self.state == State::Created) raise_error(classes.FiberError, "cannot raise exception on unborn fiber");
  if (self.state == State::Terminated) raise_error(classes.FiberError, "dead fiber called");
  return interrupt(self, {Message::Type::Raise, exception});
}

Value kill_fiber(Fiber& self) {
  if (self.killed || self.state == State::Terminated) return self;
  if (self.thread != &current_thread())
    raise_error(classes.FiberError, "Attempt to kill a fiber belonging to another thread");
  self.killed = true;
  if (self.state == State::Created) {
    self.state = State::Terminated;
    return self;
  }
  return interrupt(self, {Message::Type::Kill}).is_unwind() ? Value::unwind() : Value(self);
}

void initialise(Fiber& fiber, Keywords keywords, Block block) {
  keywords.allow_only({"blocking"_sym, "storage"_sym});
  if (!block) raise_error(classes.ArgumentError, "tried to create Proc object without a block");
  const Value blocking = keywords.get("blocking"_sym);
  const Value given = keywords.get("storage"_sym);
  const Value storage = given.is_unset() || given.is_true() ? inherited_storage() : checked_storage(given);
  if (fiber.state != State::Uninitialised) raise_error(classes.FiberError, "cannot initialize twice");
  fiber.state = State::Created;
  fiber.thread = &current_thread();
  fiber.body = block.to_proc();
  fiber.blocking = !blocking.is_unset() && blocking.truthy();
  fiber.storage.set(fiber, storage);
  fiber.write_barrier_for_all();
}

std::string_view status(Fiber& fiber) {
  constexpr std::string_view kNames[] = {"created", "created", "resumed", "suspended", "terminated"};
  return kNames[static_cast<size_t>(fiber.state)];
}

}  // namespace

void make_running_fiber_root() {
  Thread& thread = current_thread();
  if (thread.root == running_fiber) return;
  heap::pin(thread.root);  // Its frames may hold variables that the running code shares.
  thread.write_barrier(thread.root = running_fiber);
  running_fiber->resumer = nullptr;
  running_fiber->blocking = true;
}

void define_fibers() {
  heap::add_root(&fiber_specials.extras);
  heap::add_root(&fiber_specials.caught);
  ClassBuilder fiber(classes.Fiber);
  fiber.allocator([](Module& klass) -> Value { return make<Fiber>(klass); });
  fiber.method("resume", [](Fiber& self, const Arguments& arguments) { return resume(self, carrying(arguments)); });
  fiber.method("transfer", [](Fiber& self, const Arguments& arguments) { return transfer(self, carrying(arguments)); });
  fiber.private_method("initialize", initialise);
  fiber.method("raise", raise_in);
  fiber.method("kill", kill_fiber);
  fiber.method("alive?", [](Fiber& self) { return self.state != State::Terminated; });
  fiber.method("blocking?", [](Fiber& self) { return self.blocking; });
  fiber.singleton_function("yield", yield_to_resumer);
  fiber.singleton_function("current", current_fiber);
  define_primitive("current_fiber", current_fiber);
  define_primitive("fiber_status", status);
  define_primitive("fiber_body", [](Fiber& self) { return self.body; });
  define_primitive("fiber_set_blocking", [](Fiber& self, bool blocking) { self.blocking = blocking; });
  define_primitive("fiber_frames", [](Fiber& self) { return &capture_backtrace(self.top_frame()); });
}

}  // namespace rvm
