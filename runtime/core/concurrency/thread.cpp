// The native half of Thread: starting, joining and interrupting.
#include "runtime/core/concurrency/thread.h"

#include <algorithm>

#include "runtime/core/boot.h"
#include "runtime/core/concurrency/pending_waits.h"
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
  for (Array** list : {&thread.interrupts, &thread.masks, &thread.mutexes}) *list = &Array::make();
  return thread;
}

void release_joiners(Thread& thread) {
  while (thread.joiners.size() > 0) protect([&] { return thread.joiners.wake_one(thread), Value::nil(); });
}

void run_thread() {
  Thread& thread = current_thread();
  const Value result = protect([&] { return call(internal_module("Threads"_sym), "run"_sym, thread); });
  if (&thread == &main_thread()) end_forked_program(result);
  release_mutexes(thread);
  thread.finished = true;
  release_joiners(thread);
  end_current_thread();
}

void start(Thread& thread, Proc& body) {
  if (thread.state != State::Unstarted) raise_error(classes.ThreadError, "already initialized thread");
  if (main_thread().finished) raise_error(classes.ThreadError, "can't alloc thread");
  prepare_for_several_waits();
  thread.priority = current_thread().priority;
  thread.root->prepare(StackSize::Thread, run_thread, classes.ThreadError);
  thread.root->write_barrier(thread.root->body = body);
  thread.masks->replace(*current_thread().masks);
  schedule_new(thread);
}

bool join(Thread& thread, Value limit) {
  const double deadline = deadline_for_timeout(limit);
  if (&thread == &current_thread()) raise_error(classes.ThreadError, "Target thread must not be current thread");
  if (&thread == &main_thread()) raise_error(classes.ThreadError, "Target thread must not be main thread");
  while (!thread.is_over()) {
    thread.joiners.wait(thread, deadline);
    if (monotonic_time() >= deadline) break;
  }
  return thread.is_over();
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
  if (self.is_over()) return;
  send_interrupt(self, arguments.values.empty() ? make_exception(classes.RuntimeError, "") : exception_for(arguments));
  pass();
}

Value kill_thread(Thread& self) {
  if (self.killed || self.is_over()) return self;
  return send_interrupt(self,
                        &self == &main_thread() ? call(classes.SystemExit, "new"_sym, String::make("exit")) : Value());
}

std::string_view status(Thread& self) {
  if (self.is_over()) return "dead";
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

void stop_current_thread() {
  if (living_threads().size() == 1) {
    raise_error(classes.ThreadError, "stopping only thread\n\tnote: use sleep to stop forever");
  }
  sleep_until_woken({kNever, {}, true});
}

// At the end of the program, when the main thread already counts as dead.
void stop_other_threads() {
  current_thread().finished = true;
  while (living_threads().size() > 1) {
    for (Thread* thread : living_threads()) kill_thread(*thread);
    Thread& last = *living_threads().back();
    if (protect([&] { return Value::boolean(join(last, Value::nil())); }).is_unwind()) break;
  }
  current_thread().finished = false;
}

int set_priority(Thread& self, int priority) {
  constexpr int kHighest = 3;
  return self.priority = static_cast<int8_t>(std::clamp(priority, -kHighest, kHighest));
}

}  // namespace

void Thread::trace(Tracer& tracer) {
  tracer.mark({{root, fiber, interrupts, masks, mutexes, fiber_scheduler}});
  joiners.trace(tracer);
}

void end_forked_program(Value result) {
  const bool failed = result.is_unwind() && pending_unwind.reason == Unwind::Reason::Raise;
  const Value error = failed ? pending_unwind.value : Value::nil();
  protect([&] { return call(internal_module("Shutdown"_sym), "end_process"_sym, error); });
}

void take_blocking_interrupts() {
  if (!current_thread().interrupts->empty()) take_interrupts(true);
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
  thread.singleton_function("stop", stop_current_thread);
  thread.singleton_function("kill", kill_thread);
  thread.method("raise", raise_in);
  thread.method("priority", [](Thread& self) { return self.priority; });
  thread.method("priority=", set_priority);
  thread.method("kill", kill_thread);
  thread.alias("terminate", "kill");
  thread.alias("exit", "kill");
  thread.method("wakeup", wakeup);
  thread.method("[]", get_local);
  thread.method("[]=", set_local);
  thread.method("alive?", [](Thread& self) { return !self.is_over(); });
  thread.method("stop?", [](Thread& self) { return self.is_over() || self.state == State::Waiting; });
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
  define_primitive("stop_other_threads", stop_other_threads);
}

void define_concurrency_area() {
  define_threads();
  define_fibers();
  define_waiters();
  define_sleeping();
  define_mutexes();
  define_monitor();
  define_queues();
  define_condition_variables();
  define_signals();
  define_tracing();
}

}  // namespace rvm
