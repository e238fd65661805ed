// The native half of Thread: starting, joining and interrupting.
#include "runtime/core/concurrency/thread.h"

#include <algorithm>
#include <cmath>

#include "runtime/core/boot.h"
#include "runtime/core/concurrency/waiters.h"
#include "runtime/core/kernel/exceptions.h"
#include "runtime/core/kernel/kernel.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/hash.h"
#include "runtime/object/raising.h"

namespace rvm {
namespace {

using State = Thread::State;

Thread& allocate_thread(Module& klass) {
  auto& thread = make<Thread>(klass);
  thread.fiber = thread.root = &make<Fiber>(*classes.Fiber);
  thread.root->thread = &thread;
  thread.root->blocking = true;
  thread.root->state = Fiber::State::Running;
  for (Array** list : {&thread.interrupts, &thread.masks, &thread.joiners, &thread.mutexes}) *list = &Array::make();
  return thread;
}

void release_joiners(Thread& thread) {
  while (!thread.joiners->empty()) {
    const Value joiner = (*thread.joiners)[0];
    thread.joiners->drop_front(1);
    protect([&] {
      unblock(joiner, thread);
      return Value::nil();
    });
  }
}

void run_thread() {
  Thread& thread = current_thread();
  const Value result = protect([&] { return call(internal_module("Threads"_sym), "run"_sym, thread); });
  // After a fork from this thread, it is the whole program.
  if (&thread == &main_thread()) {
    const bool failed = result.is_unwind() && pending_unwind.reason == Unwind::Reason::Raise;
    protect([&] {
      return call(internal_module("Shutdown"_sym), "end_process"_sym, failed ? pending_unwind.value : Value());
    });
  }
  release_mutexes(thread);
  thread.finished = true;
  release_joiners(thread);
  end_current_thread();
}

void start(Thread& thread, Proc& body) {
  if (thread.state != State::Unstarted) raise_error(classes.ThreadError, "already initialized thread");
  thread.root->prepare(StackSize::Thread, run_thread, classes.ThreadError);
  thread.root->write_barrier(thread.root->body = body);
  thread.masks->replace(*current_thread().masks);
  schedule_new(thread);
}

bool join(Thread& thread, double deadline) {
  if (&thread == &current_thread()) raise_error(classes.ThreadError, "Target thread must not be current thread");
  if (&thread == &main_thread()) raise_error(classes.ThreadError, "Target thread must not be main thread");
  const auto is_over = [&] { return thread.finished || thread.state == State::Dead; };
  if (is_over()) return true;
  const Enlistment enlistment(*thread.joiners);
  do {
    block_on(thread, deadline);
  } while (!is_over() && monotonic_time() < deadline);
  return is_over();
}

// :immediate, :on_blocking or :never. Being killed counts as an Integer, so that only a mask for Object holds it back.
Value timing_for(const Thread& thread, Value interrupt) {
  const Module& type = interrupt.is_nil() ? *classes.Integer : class_of(interrupt);
  for (long index = thread.masks->size() - 1; index >= 0; --index) {
    for (Module* ancestor : type.ancestors) {
      const Value timing = (*thread.masks)[index].as<Hash>().find(ancestor);
      if (!timing.is_unset()) return timing;
    }
  }
  return "immediate"_sym;
}

Value send_interrupt(Thread& thread, Value exception) {
  interrupt_thread(thread, exception);
  if (&thread == &current_thread()) take_interrupts(false);
  return thread;
}

void raise_in(Thread& self, const Arguments& arguments) {
  if (self.state == State::Dead) return;
  send_interrupt(self, arguments.values.empty() ? make_exception(classes.RuntimeError, "") : exception_for(arguments));
  pass();
}

Value kill_thread(Thread& self) {
  if (self.killed || self.state == State::Dead) return self;
  return send_interrupt(self,
                        &self == &main_thread() ? call(classes.SystemExit, "new"_sym, String::make("exit")) : Value());
}

std::string_view status(Thread& self) {
  if (self.state == State::Dead) return "dead";
  if (self.state == State::Waiting)
    return self.wait.deadline == kNever && self.wait.descriptors.empty() ? "sleep_forever" : "sleep";
  return self.killed ? "aborting" : "run";
}

Value wakeup(Thread& self) {
  if (self.state == State::Dead) raise_error(classes.ThreadError, "killed thread");
  wake(self);
  return self;
}

// Thread#[] and #[]=, whose table belongs to the thread's current fiber.
Value get_local(Thread& self, Symbol key) {
  auto* locals = get_ivar(self.fiber, "@__locals"_sym).try_as<Hash>();
  return locals != nullptr ? locals->get(key) : Value::nil();
}

Value set_local(Thread& self, Symbol key, Value value) {
  if (is_frozen(self)) raise_error(classes.FrozenError, "can't modify frozen thread locals");
  Value locals = get_ivar(self.fiber, "@__locals"_sym);
  if (locals.is_nil()) set_ivar_even_if_frozen(self.fiber, "@__locals"_sym, locals = Hash::make());
  if (value.is_nil()) {
    locals.as<Hash>().erase(key);
  } else {
    locals.as<Hash>().store(key, value);
  }
  return value;
}

Array& list_threads() {
  Array& list = Array::make();
  for (Thread* thread : living_threads()) list.push(thread);
  return list;
}

Timeout timeout_from(Value seconds) {
  if (seconds.is_nil()) return {};
  if (seconds.is<String>() || seconds.is_true() || seconds.is_false()) {
    raise_error(classes.TypeError, "no implicit conversion to float from {}",
                seconds.is<String>() ? "string" : inspect(seconds));
  }
  return to_double(seconds);
}

void define_waits() {
  define_primitive("deadline_after", [](Value seconds) { return deadline_after(timeout_from(seconds)); });
  define_primitive("monotonic_time", monotonic_time);
  define_primitive("sleep_until_woken", [](double deadline, bool can_deadlock) {
    return sleep_until_woken({deadline, {}, can_deadlock});
  });
  define_primitive("sleep_for", sleep_for);
  define_primitive("after_fork", after_fork);
  define_primitive("wait_for_descriptor", [](int descriptor, int events, Value seconds) {
    return wait_for_descriptor(descriptor, events, timeout_from(seconds));
  });
}

}  // namespace

void Thread::trace(Tracer& tracer) {
  for (const Value value :
       std::initializer_list<Value>{root, fiber, interrupts, masks, joiners, mutexes, fiber_scheduler})
    tracer.mark(value);
}

void interrupt_thread(Thread& thread, Value exception) {
  thread.interrupts->push(exception);
  make_runnable(thread);
}

void take_interrupts(bool blocking) {
  Thread& thread = current_thread();
  if (&thread == &main_thread()) run_signal_handlers();
  for (long index = 0; index < thread.interrupts->size(); ++index) {
    const Value interrupt = (*thread.interrupts)[index];
    const Value timing = timing_for(thread, interrupt);
    if (timing == Value("never"_sym) || (timing == Value("on_blocking"_sym) && !blocking)) continue;
    thread.interrupts->splice(index, 1, {});
    if (!interrupt.is_nil()) raise_exception(exception_to_raise(Values(&interrupt, 1), false));
    thread.killed = true;
    thread.interrupts->resize(0);
    checked(begin_unwind({Unwind::Reason::Kill, {}, {}}));
  }
}

void define_threads() {
  Thread& main = allocate_thread(*classes.Thread);
  main.state = State::Runnable;
  running_fiber = main.root;
  running_fiber->stacks = &running_stacks();
  start_scheduler(main);

  ClassBuilder thread(classes.Thread);
  thread.allocator(nullptr);
  thread.singleton_function("current", current_thread);
  thread.singleton_function("main", main_thread);
  thread.singleton_function("list", list_threads);
  thread.singleton_function("pass", pass);
  thread.method("raise", raise_in);
  thread.method("kill", kill_thread);
  thread.alias("terminate", "kill");
  thread.alias("exit", "kill");
  thread.method("wakeup", wakeup);
  thread.method("[]", get_local);
  thread.method("[]=", set_local);
  thread.method("alive?", [](Thread& self) { return self.state != State::Dead; });
  thread.method("stop?", [](Thread& self) { return self.state == State::Dead || self.state == State::Waiting; });
  define_primitive("current_thread", current_thread);
  define_primitive("thread_allocate", allocate_thread);
  define_primitive("thread_start", start);
  define_primitive("thread_join", join);
  define_primitive("thread_status", status);
  define_primitive("thread_fiber", [](Thread& self) { return self.fiber; });
  define_primitive("thread_body", [](Thread& self) { return self.root->body; });
  define_primitive("thread_masks", [](Thread& self) { return self.masks; });
  define_primitive("thread_interrupts", [](Thread& self) { return self.interrupts; });
  define_primitive("take_interrupts", [] { take_interrupts(false); });
  define_waits();
}

void define_concurrency_area() {
  define_threads();
  define_fibers();
  define_waiters();
  define_mutexes();
  define_signals();
  define_tracing();
}

}  // namespace rvm
