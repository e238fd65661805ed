// The steps of raising an exception.
//
// An exception is a plain object with hidden instance variables: @__message, @__cause, @__backtrace for one that has
// been formatted or set, and @__frames for the one that was captured.
#include "runtime/interp/raising.h"

#include "runtime/interp/backtrace.h"
#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/convert.h"
#include "runtime/interp/globals.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/tracing.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

// A class may supply its own backtrace.
bool has_backtrace(Value exception) {
  if (get_ivar(exception, "@__frames"_sym).truthy() || get_ivar(exception, "@__backtrace"_sym).truthy()) return true;
  static bool is_asking = false;  // An error in that method has the same method.
  const Method* method = find_method(class_of(exception), "backtrace"_sym);
  if (method == nullptr || method->builtin || std::exchange(is_asking, true)) return false;
  const Value own = try_call(exception, "backtrace"_sym, {});
  is_asking = false;
  return own.truthy() && !own.is_unwind();
}

bool is_among_causes(Value exception, Value first) {
  for (Value cause = first; !cause.is_nil(); cause = get_ivar(cause, "@__cause"_sym)) {
    if (cause == exception) return true;
  }
  return false;
}

// A class that overrides set_backtrace hears of the backtrace through it.
void attach_backtrace(Value exception) {
  set_ivar(exception, "@__frames"_sym, capture_backtrace());
  const Method* setter = find_method(class_of(exception), "set_backtrace"_sym);
  if (setter == nullptr || setter->builtin) return;
  check_stack_depth();
  call(exception, "set_backtrace"_sym, call(exception, "backtrace"_sym));
}

void report_if_debugging(Value exception) {
  static const GlobalCell& debug = global_cell("$DEBUG"_sym);
  if (!debug.value.truthy() || is_kind_of(exception, *classes.SystemExit)) return;
  const Activation place = caller_activation();
  if (place.code == nullptr) return;
  const std::string text =
      fmt::format("Exception '{}' at {}:{} - {}\n", class_name_of(exception), place.code->script().path,
                  place.code->line_at(place.instruction), stringify(exception).view());
  call(read_global(global_cell("$stderr"_sym)), "write"_sym, String::make(text));
}

Value exception_from(Value source, const Value* message, bool has_keywords) {
  if (message == nullptr && source.is<String>()) {
    const Value error = allocate_object(*classes.RuntimeError);
    set_ivar(error, "@__message"_sym, source);
    return error;
  }
  if (find_method(class_of(source), "exception"_sym) == nullptr && !responds_to(source, "exception"_sym, true)) {
    String* text = message == nullptr ? try_to_string(source) : nullptr;
    if (text == nullptr) raise_error(classes.TypeError, "exception class/object expected");
    return exception_from(text, nullptr, false);
  }
  const Value error = checked(try_call(source, "exception"_sym, {Values(message, message ? 1 : 0), has_keywords}));
  if (!is_kind_of(error, *classes.Exception)) raise_error(classes.TypeError, "exception object expected");
  return error;
}

}  // namespace

Value exception_to_raise(Values arguments, bool has_keywords) {
  if (arguments.size() > 3) raise_argument_count(arguments.size(), 0, 3);
  if (arguments.empty()) {
    const Value current = current_exception();
    return current.is_nil() ? make_exception(classes.RuntimeError, "") : current;
  }
  const Value* message = arguments.size() > 1 ? &arguments[1] : nullptr;
  const Value exception = exception_from(arguments[0], message, has_keywords && arguments.size() == 2);
  if (arguments.size() == 3) call(exception, "set_backtrace"_sym, arguments[2]);
  return exception;
}

void set_cause(Value exception, Value cause) {
  if (!cause.is_nil() && !is_kind_of(cause, *classes.Exception)) {
    raise_error(classes.TypeError, "exception object expected");
  }
  if (cause == exception || (cause.is_nil() && get_ivar(exception, "@__cause"_sym).truthy())) return;
  if (is_among_causes(exception, cause)) raise_error(classes.ArgumentError, "circular causes");
  if (!is_frozen(exception)) set_ivar(exception, "@__cause"_sym, cause);
}

void set_default_cause(Value exception) {
  if (is_frozen(exception) || !find_ivar(exception, "@__cause"_sym).is_unset()) return;
  const Value cause = current_exception();
  if (cause != exception) set_ivar(exception, "@__cause"_sym, is_among_causes(exception, cause) ? Value() : cause);
}

Value begin_raise(Value exception) {
  set_default_cause(exception);
  fiber_specials.caught = Value::nil();
  return protect([&] {
    if (!is_frozen(exception) && !has_backtrace(exception)) attach_backtrace(exception);
    report_if_debugging(exception);
    announce_event("raise"_sym, exception);
    return begin_unwind({Unwind::Reason::Raise, exception, {}});
  });
}

// Runs no Ruby code, since there is no room for any.
void raise_stack_overflow() {
  const Value exception = make_exception(classes.SystemStackError, "stack level too deep");
  set_ivar(exception, "@__frames"_sym, capture_backtrace());
  begin_unwind({Unwind::Reason::Raise, exception, {}});
  throw Unwinding{};
}

void raise_local_jump(std::string_view message, Symbol reason, Value value) {
  const Value error = make_exception(classes.LocalJumpError, message);
  set_ivar(error, "@__reason"_sym, reason);
  set_ivar(error, "@__exit_value"_sym, value);
  raise_exception(error);
}

std::string inspect(Value value) { return std::string(stringify(call(value, "inspect"_sym)).view()); }

Value exception_for(const Arguments& arguments) {
  Hash* keywords = arguments.has_keywords ? &arguments.values.back().as<Hash>() : nullptr;
  const Value cause = keywords != nullptr ? keywords->erase("cause"_sym) : Value::unset();
  const bool has_keywords = keywords != nullptr && !keywords->empty();
  const Values values = arguments.values.first(arguments.values.size() - (arguments.has_keywords && !has_keywords));
  if (values.empty() && !cause.is_unset()) raise_error(classes.ArgumentError, "only cause is given with no arguments");
  const Value exception = exception_to_raise(values, has_keywords);
  if (cause.is_unset()) {
    set_default_cause(exception);
  } else {
    set_cause(exception, cause);
  }
  return exception;
}

}  // namespace rvm
