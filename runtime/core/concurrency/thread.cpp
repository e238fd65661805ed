// The native half of Thread: starting, joining and interrupting.
#include "runtime/core/concurrency/thread.h"

#include <algorithm>

#include "runtime/core/boot.h"
#include "runtime/core/concurrency/pending_waits.h"
#include "runtime/core/library.h"
#include "runtime/interp/raising.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/hash.h"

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
  while (thread.joiners.size() > 0) {
    const bool failed = protect([&] { return thread.joiners.wake_one(thread), Value::nil(); }).is_unwind();
    if (failed && pending_unwind.reason == Unwind::Reason::Raise) thread.error.set(thread, pending_unwind.value);
  }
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

Thread& start(Thread& thread, const Arguments& arguments) {
  if (!arguments.block) raise_error(classes.ThreadError, "must be called with a block");
  if (is_frozen(current_thread().group))
    raise_error(classes.ThreadError, "can't start a new thread (frozen thread group)");
  if (thread.state != State::Unstarted) raise_error(classes.ThreadError, "already initialized thread");
  if (main_thread().finished) raise_error(classes.ThreadError, "can't alloc thread");
  prepare_for_several_waits();
  thread.priority = current_thread().priority;
  thread.root->prepare(StackSize::Thread, run_thread, classes.ThreadError);
  thread.root->write_barrier(thread.root->body = arguments.block.to_proc());
  thread.root->storage.set(*thread.root, inherited_storage());
  thread.reports_failure = thread_settings.reports_failure;
  thread.group.set(thread, current_thread().group);
  thread.arguments.set(thread, Array::of(Array::from(arguments.values), Value::boolean(arguments.has_keywords)));
  thread.masks->replace(*current_thread().masks);
  schedule_new(thread);
  return thread;
}

Thread& start_unconstructed(Module& klass, const Arguments& arguments) {
  if (!arguments.block) raise_error(classes.ArgumentError, "tried to create Proc object without a block");
  return start(allocate_thread(klass), arguments);
}

Thread& construct(Module& klass, const Arguments& arguments) {
  Thread& thread = allocate_thread(klass);
  checked(try_call(thread, "initialize"_sym, arguments));
  if (thread.state != State::Unstarted) return thread;
  raise_error(classes.ThreadError, "uninitialized thread - check '{}#initialize'", module_name(klass));
}

Value call_body(Thread& thread) {
  auto& given = thread.arguments.get().as<Array>();
  thread.arguments.set(thread, Value::nil());
  return try_yield(Block(thread.root->body), {given[0].as<Array>().values(), given[1].truthy()});
}

bool wait_for_end(Thread& thread, Value limit) {
  const double deadline = deadline_for_timeout(limit);
  if (&thread == &current_thread()) raise_error(classes.ThreadError, "Target thread must not be current thread");
  if (&thread == &main_thread()) raise_error(classes.ThreadError, "Target thread must not be main thread");
  while (!thread.is_over()) {
    thread.joiners.wait(thread, deadline);
    if (monotonic_time() >= deadline) break;
  }
  return thread.is_over();
}

Value join(Thread& self, std::optional<Value> given) {
  Value limit = given.value_or(Value::nil());
  if (!limit.is_nil() && !is_kind_of(limit, *classes.Numeric)) {
    if (limit.is<String>() || !responds_to(limit, "to_f"_sym)) {
      raise_error(classes.TypeError, "timeout must be non-negative Float or Integer, not {}", class_name_of(limit));
    }
    limit = call(limit, "to_f"_sym);
  }
  if (!wait_for_end(self, limit)) return Value::nil();
  return self.error.get().is_nil() ? Value(self) : begin_raise(self.error);
}

void push_mask(Hash& given) {
  Hash& mask = Hash::make();
  mask.compare_by_identity();
  for (const auto [type, timing, code] : given) {
    if (timing != Value("immediate"_sym) && timing != Value("on_blocking"_sym) && timing != Value("never"_sym)) {
      raise_error(classes.ArgumentError, "unknown mask signature");
    }
    mask.store(type, timing);
  }
  current_thread().masks->push(mask);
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

Value public_status(Thread& self) {
  if (self.is_over()) return self.error.get().is_nil() ? Value::boolean(false) : Value::nil();
  return String::make(self.state == State::Waiting ? "sleep" : status(self));
}

Value wakeup(Thread& self) {
  if (self.state == State::Dead) raise_error(classes.ThreadError, "killed thread");
  wake(self);
  return self;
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
    // One that has finished may still be in a fiber scheduler, telling its joiners.
    const auto wait = [&] {
      return last.finished ? sleep_for(0.001) : static_cast<void>(wait_for_end(last, {})), Value();
    };
    if (protect(wait).is_unwind()) break;
  }
  current_thread().finished = false;
}

}  // namespace

void Thread::trace(Tracer& tracer) {
  tracer.mark({{root, fiber, interrupts, masks, mutexes, fiber_scheduler}});
  tracer.mark({{arguments, value, error, name, group, variables, child_status}});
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
  thread.singleton().method("new", construct);
  thread.singleton().method("start", start_unconstructed);
  thread.singleton().alias("fork", "start");
  thread.private_method("initialize", start);
  thread.method("join", join);
  thread.method("value", [](Thread& self) { return join(self, {}).is_unwind() ? Value::unwind() : self.value.get(); });
  thread.method("status", public_status);
  thread.method("kill", kill_thread);
  thread.alias("terminate", "kill");
  thread.alias("exit", "kill");
  thread.method("wakeup", wakeup);
  thread.method("alive?", [](Thread& self) { return !self.is_over(); });
  thread.method("stop?", [](Thread& self) { return self.is_over() || self.state == State::Waiting; });
  define_primitive("current_thread", current_thread);
  define_primitive("thread_call_body", call_body);
  define_primitive("thread_set_value", [](Thread& self, Value value) { self.value.set(self, value); });
  define_primitive("thread_set_error", [](Thread& self, Value error) { self.error.set(self, error); });
  define_primitive("thread_status", status);
  define_primitive("thread_fiber", [](Thread& self) { return self.fiber; });
  define_primitive("thread_body", [](Thread& self) { return self.root->body; });
  define_primitive("push_interrupt_mask", push_mask);
  define_primitive("pop_interrupt_mask", [] {
    if (!current_thread().masks->empty()) current_thread().masks->pop();
    take_interrupts(false);
  });
  define_primitive("thread_interrupts", [](Thread& self) { return self.interrupts; });
  define_primitive("take_interrupts", [] { take_interrupts(false); });
  define_primitive("stop_other_threads", stop_other_threads);
}

void define_concurrency_area() {
  define_threads();
  define_thread_settings();
  define_thread_groups();
  define_fibers();
  define_locals();
  define_waiters();
  define_sleeping();
  define_mutexes();
  define_monitor();
  define_queues();
  define_condition_variables();
  define_signals();
}

}  // namespace rvm
