// Threads and fibers, and running C code while other threads go on.
#include <sys/time.h>

#include "runtime/capi/api/api.h"
#include "runtime/capi/boundary/faults.h"
#include "runtime/core/concurrency/blocking_calls.h"

namespace rvm::capi {
namespace {

using UnblockFunction = void (*)(void*);

constexpr int kFailsIfInterrupted = 0x1;

// That of this carrier's blocking call. Other threads make their own calls meanwhile.
thread_local Boundary* blocking_boundary = nullptr;

Unblocker unblocker_for(UnblockFunction function, void* argument) {
  const bool is_for_io = reinterpret_cast<intptr_t>(function) == -1;
  return {is_for_io ? nullptr : function, argument, is_for_io};
}

bool is_interrupted(const Thread& thread) {
  return !thread.interrupts->empty() || (&thread == &main_thread() && has_pending_signals());
}

Value run_thread_body(AnyFunction function, void* data, const Arguments&) {
  return call_from_ruby({}, [&] { return reinterpret_cast<VALUE (*)(void*)>(function)(data); });
}

Value send_to_fiber(Symbol name, VALUE fiber, int count, const VALUE* values, int keywords) {
  return try_builtin(*classes.Fiber, name, fiber, ValueList(count, values).arguments(keywords));
}

}  // namespace

RVM_API void* rb_nogvl(BlockingFunction function, void* argument, UnblockFunction unblock, void* unblock_argument,
                       int flags) {
  const bool takes_interrupts = (flags & kFailsIfInterrupted) == 0;
  int error = 0;
  void* const result = quietly([&, boundary = innermost_boundary]() -> void* {
    if (is_interrupted(current_thread())) {
      if (!takes_interrupts) return nullptr;
      take_interrupts(true);
    }
    blocking_boundary = boundary;
    void* const outcome = call_blocking(function, argument, unblocker_for(unblock, unblock_argument));
    error = errno;
    // A loop of short calls has to give way too.
    if (takes_interrupts && rvm_machine.polls != 0) poll();
    if (takes_interrupts && is_interrupted(current_thread())) take_interrupts(true);
    return outcome;
  });
  errno = error;
  return result;
}

RVM_API void* rb_thread_call_without_gvl(BlockingFunction function, void* argument, UnblockFunction unblock,
                                         void* unblock_argument) {
  return rb_nogvl(function, argument, unblock, unblock_argument, 0);
}

RVM_API void* rb_thread_call_without_gvl2(BlockingFunction function, void* argument, UnblockFunction unblock,
                                          void* unblock_argument) {
  return rb_nogvl(function, argument, unblock, unblock_argument, kFailsIfInterrupted);
}

RVM_API void* rb_thread_io_blocking_region(BlockingFunction function, void* argument, int) {
  return rb_nogvl(function, argument, reinterpret_cast<UnblockFunction>(-1), nullptr,
                  0);  // NOLINT(performance-no-int-to-ptr)
}

RVM_API void* rb_thread_call_with_gvl(BlockingFunction function, void* argument) {
  if (!is_carrier()) report_crash("rb_thread_call_with_gvl() is called from non-ruby thread");
  struct Work {
    BlockingFunction function;
    void* argument;
    Boundary* boundary;
  } work = {function, argument, is_in_blocking_call() ? blocking_boundary : innermost_boundary};
  const auto run = [](void* erased) {
    const Work& given = *static_cast<Work*>(erased);
    innermost_boundary = given.boundary;
    refresh_mirrors();
    void* const result = given.function(given.argument);
    if (has_loans) take_back_loans();
    blocking_boundary = given.boundary;
    return result;
  };
  return call_with_turn(run, &work);
}

RVM_API int ruby_native_thread_p() { return is_carrier(); }
RVM_API int ruby_thread_has_gvl_p() { return is_carrier() && !is_in_blocking_call(); }

RVM_API void rb_thread_check_ints() {
  guarded([] {
    poll();
    take_interrupts(false);
  });
}

RVM_API int rb_thread_interrupted(VALUE thread) {
  return quietly([&] { return is_interrupted(expect<Thread>(thread, Type::Data)); });
}

RVM_API VALUE rb_thread_current() {
  return quietly([] { return &current_thread(); });
}

RVM_API int rb_thread_alone() { return living_threads().size() == 1; }
RVM_API void rb_thread_atfork() { after_fork(); }

RVM_API VALUE rb_thread_create(AnyFunction function, void* data) {
  return guarded([&] {
    return try_call(classes.Thread, "start"_sym, {.block = Block(make_proc(function, data, run_thread_body))});
  });
}

RVM_API VALUE rb_thread_local_aref(VALUE thread, ID name) {
  return quietly([&] { return builtin(classes.Thread, "[]"_sym, thread, Symbol(name)); });
}

RVM_API VALUE rb_thread_local_aset(VALUE thread, ID name, VALUE value) {
  return quietly([&] { return builtin(classes.Thread, "[]="_sym, thread, Symbol(name), value); });
}

RVM_API void rb_thread_wait_for(timeval time) {
  guarded([&] { sleep_for(seconds_of(time)); });
}

RVM_API void rb_thread_sleep(int seconds) { rb_thread_wait_for({seconds, 0}); }

RVM_API VALUE rb_fiber_new(BlockFunction function, VALUE data) {
  return guarded(
      [&] { return try_call(classes.Fiber, "new"_sym, {.block = Block(make_proc(Call{}, function, data))}); });
}

RVM_API VALUE rb_fiber_resume_kw(VALUE fiber, int count, const VALUE* values, int keywords) {
  return guarded([&] { return send_to_fiber("resume"_sym, fiber, count, values, keywords); });
}

RVM_API VALUE rb_fiber_resume(VALUE fiber, int count, const VALUE* values) {
  return rb_fiber_resume_kw(fiber, count, values, 0);
}

RVM_API VALUE rb_fiber_transfer(VALUE fiber, int count, const VALUE* values) {
  return guarded([&] { return send_to_fiber("transfer"_sym, fiber, count, values, 0); });
}

RVM_API VALUE rb_fiber_raise(VALUE fiber, int count, const VALUE* values) {
  return guarded([&] { return send_to_fiber("raise"_sym, fiber, count, values, 0); });
}

RVM_API VALUE rb_fiber_yield(int count, const VALUE* values) {
  return guarded([&] { return try_call(classes.Fiber, "yield"_sym, {ValueList(count, values).values()}); });
}

RVM_API VALUE rb_fiber_scheduler_make_timeout(const timeval* time) {
  if (time == nullptr) return VALUE::nil();
  return allocating([&] { return Value::real(seconds_of(*time)); });
}

RVM_API VALUE rb_fiber_scheduler_io_wait(VALUE scheduler, VALUE io, VALUE events, VALUE timeout) {
  return guarded([&] { return call(scheduler, "io_wait"_sym, io, events, timeout); });
}

// The locks of the system, under CRuby's names.

RVM_API pthread_t rb_nativethread_self() { return pthread_self(); }
RVM_API void rb_native_mutex_initialize(pthread_mutex_t* mutex) { pthread_mutex_init(mutex, nullptr); }
RVM_API void rb_native_mutex_destroy(pthread_mutex_t* mutex) { pthread_mutex_destroy(mutex); }
RVM_API void rb_native_mutex_lock(pthread_mutex_t* mutex) { pthread_mutex_lock(mutex); }
RVM_API int rb_native_mutex_trylock(pthread_mutex_t* mutex) { return pthread_mutex_trylock(mutex); }
RVM_API void rb_native_mutex_unlock(pthread_mutex_t* mutex) { pthread_mutex_unlock(mutex); }
RVM_ALIAS(rb_nativethread_lock_initialize, rb_native_mutex_initialize);
RVM_ALIAS(rb_nativethread_lock_destroy, rb_native_mutex_destroy);
RVM_ALIAS(rb_nativethread_lock_lock, rb_native_mutex_lock);
RVM_ALIAS(rb_nativethread_lock_unlock, rb_native_mutex_unlock);
RVM_API void rb_native_cond_initialize(pthread_cond_t* condition) { pthread_cond_init(condition, nullptr); }
RVM_API void rb_native_cond_destroy(pthread_cond_t* condition) { pthread_cond_destroy(condition); }
RVM_API void rb_native_cond_signal(pthread_cond_t* condition) { pthread_cond_signal(condition); }
RVM_API void rb_native_cond_broadcast(pthread_cond_t* condition) { pthread_cond_broadcast(condition); }
RVM_API void rb_native_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  pthread_cond_wait(condition, mutex);
}

}  // namespace rvm::capi
