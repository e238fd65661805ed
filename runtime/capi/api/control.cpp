// Stopping an unwinding on its way through C, and starting one again.
//
// What a body returns passes through untranslated, since C code often returns a plain pointer or number there.
#include "runtime/capi/api/api.h"
#include "runtime/interp/activations.h"

namespace rvm::capi {

RVM_API VALUE rb_eStandardError;
RVM_API VALUE rb_eval_string(const char* source);
RVM_API void rb_load(VALUE path, int wraps);

namespace {

using Rescuer = VALUE (*)(VALUE data, VALUE error);

enum Tag : int { kNone, kReturn, kBreak, kRaise = 6, kThrow, kFatal };

Tag tag_of(const Unwind& unwind) {
  switch (unwind.reason) {
    case Unwind::Reason::Raise: return kRaise;
    case Unwind::Reason::Break: return kBreak;
    case Unwind::Reason::Return: return kReturn;
    case Unwind::Reason::Throw: return kThrow;
    default: return kFatal;
  }
}

bool is_raising() { return pending_unwind.reason == Unwind::Reason::Raise; }

template <class Body>
VALUE run_protected(int* state, const Body& body) {
  const Call& call = current_call();
  const std::optional<VALUE> result = enter_c(call, body);
  if (state != nullptr) *state = result ? kNone : tag_of(pending_unwind);
  if (!result) {
    call.caught = pending_unwind;
    if (is_raising()) fiber_specials.caught = pending_unwind.value;
  }
  refresh_mirrors();
  return result.value_or(VALUE::nil());
}

// The classes end with a zero.
bool is_among(Value error, va_list classes) {
  for (VALUE klass = va_arg(classes, VALUE); klass.bits != 0; klass = va_arg(classes, VALUE)) {
    if (!klass.get().is<Module>()) raise_error(rvm::classes.TypeError, "class or module required");
    if (is_kind_of(error, module_of(klass))) return true;
  }
  return false;
}

// Runs the handler with the exception as $!, and as the cause of what it raises.
template <class Handler>
std::optional<VALUE> while_handling(const Call& call, Value error, const Handler& handler) {
  const Value earlier = std::exchange(fiber_specials.caught, error);
  const std::optional<VALUE> result = enter_c(call, handler);
  fiber_specials.caught = earlier;
  return result;
}

Value run_end_proc(AnyFunction function, void* data, const Arguments&) {
  return call_from_ruby({}, [&] { return reinterpret_cast<void (*)(void*)>(function)(data), VALUE::nil(); });
}

}  // namespace

RVM_API VALUE rb_protect(UnaryFunction body, VALUE data, int* state) {
  return run_protected(state, [&] { return body(data); });
}

RVM_API VALUE rb_eval_string_protect(const char* source, int* state) {
  return run_protected(state, [&] { return rb_eval_string(source); });
}

RVM_API void rb_load_protect(VALUE path, int wraps, int* state) {
  run_protected(state, [&] { rb_load(path, wraps); });
}

RVM_API void rb_jump_tag(int tag) {
  leave_by([&, &call = current_call()] {
    const Value error = fiber_specials.caught.is_nil() ? call.caught.value : fiber_specials.caught;
    if (tag == kRaise && is_kind_of(error, *classes.Exception)) {
      fiber_specials.caught = Value::nil();
      return begin_unwind({Unwind::Reason::Raise, error, {}});
    }
    if (tag != kRaise && tag == tag_of(call.caught)) return begin_unwind(call.caught);
    raise_error(classes.LocalJumpError, "unknown longjmp status {}", tag);
  });
}

RVM_API VALUE rb_vrescue2(UnaryFunction body, VALUE data, Rescuer rescuer, VALUE rescuer_data, va_list classes) {
  return quietly([&, &call = current_call()] {
    const std::optional<VALUE> result = enter_c(call, [&] { return body(data); });
    if (result || !is_raising() || !is_among(pending_unwind.value, classes)) return result;
    const VALUE error = pending_unwind.value;
    return while_handling(call, error,
                          [&] { return rescuer != nullptr ? rescuer(rescuer_data, error) : VALUE::nil(); });
  });
}

RVM_API VALUE rb_rescue2(UnaryFunction body, VALUE data, Rescuer rescuer, VALUE rescuer_data, ...) {
  RVM_VARIABLE_ARGUMENTS(classes, rescuer_data);
  return rb_vrescue2(body, data, rescuer, rescuer_data, classes);
}

RVM_API VALUE rb_rescue(UnaryFunction body, VALUE data, Rescuer rescuer, VALUE rescuer_data) {
  return rb_rescue2(body, data, rescuer, rescuer_data, rb_eStandardError, VALUE{});
}

RVM_API VALUE rb_ensure(UnaryFunction body, VALUE data, UnaryFunction cleanup, VALUE cleanup_data) {
  return quietly([&, &call = current_call()]() -> std::optional<VALUE> {
    const std::optional<VALUE> result = enter_c(call, [&] { return body(data); });
    const Unwind unwind = pending_unwind;
    const Value error = !result && is_raising() ? unwind.value : fiber_specials.caught;
    if (!while_handling(call, error, [&] { cleanup(cleanup_data); })) return std::nullopt;
    if (!result) pending_unwind = unwind;
    return result;
  });
}

RVM_API VALUE rb_catch_obj(VALUE tag, BlockFunction body, VALUE data) {
  return guarded([&, &call = current_call()] {
    const Value given = tag;
    return try_builtin(*classes.Kernel, "catch"_sym, main_object(),
                       {{&given, 1}, false, Block(make_proc(call, body, data))});
  });
}

RVM_API VALUE rb_catch(const char* tag, BlockFunction body, VALUE data) {
  return rb_catch_obj(tag != nullptr ? intern(tag) : allocating([] { return &allocate_object(*classes.Object); }), body,
                      data);
}

RVM_API void rb_throw_obj(VALUE tag, VALUE value) {
  leave_by([&] { return try_builtin(*classes.Kernel, "throw"_sym, main_object(), {{{tag, value}}}); });
}

RVM_API void rb_throw(const char* tag, VALUE value) { rb_throw_obj(intern(tag), value); }

RVM_API VALUE rb_mutex_lock(VALUE mutex);
RVM_API VALUE rb_mutex_unlock(VALUE mutex);

RVM_API VALUE rb_mutex_synchronize(VALUE mutex, UnaryFunction body, VALUE data) {
  rb_mutex_lock(mutex);
  return rb_ensure(body, data, rb_mutex_unlock, mutex);
}

RVM_API void rb_set_end_proc(AnyFunction function, void* data) {
  guarded([&] {
    return try_builtin(*classes.Kernel, "at_exit"_sym, main_object(),
                       {.block = Block(make_proc(function, data, run_end_proc))});
  });
}

}  // namespace rvm::capi
