// Turning the interpreter's events into those of TracePoint.
#include "runtime/interp/tracing.h"
#include "runtime/core/reflection/reflection_area.h"

#include <algorithm>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/library.h"
#include "runtime/core/reflection/binding.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/interp/body.h"

namespace rvm {
namespace {

struct Event {
  Symbol name;
  Activation subject;  // What was entered or left.
  Activation place;    // The innermost code of the program's own.
  Value self;
  Value result;

  bool is_native() const { return subject.code == nullptr || subject.code->is_core(); }
  const Method* method() const { return subject.code != nullptr ? subject.code->method() : subject.native; }
};

Value wanted_events;  // An Array of names.
const Event* current_event = nullptr;
Fiber* tracing_fiber = nullptr;  // The one that is running a handler, and so makes no events.

Value self_of_innermost(const Activation& activation) {
  if (activation.native != nullptr) return activation.receiver;
  return activation.env != nullptr ? activation.env->self() : Value::nil();
}

void dispatch(const Event& event) {
  if (std::ranges::count(wanted_events.as<Array>().values(), Value(event.name)) == 0) return;
  const Event* outer_event = std::exchange(current_event, &event);
  Fiber* outer_fiber = std::exchange(tracing_fiber, running_fiber);
  const Value outcome = protect([&] { return call(internal_module("Tracing"_sym), "dispatch"_sym, event.name); });
  current_event = outer_event;
  tracing_fiber = outer_fiber;
  checked(outcome);
}

Symbol name_of_event(bool enters, const Activation& subject, bool called_by_program) {
  const stack::CodeKind kind = subject.code != nullptr ? subject.code->source().kind : stack::CodeKind::Method;
  if (subject.code == nullptr || subject.code->is_core()) {
    if (kind != stack::CodeKind::Method || !called_by_program) return {};
    return enters ? "c_call"_sym : "c_return"_sym;
  }
  switch (kind) {
    case stack::CodeKind::File:
    case stack::CodeKind::Eval: return {};
    case stack::CodeKind::Method: return enters ? "call"_sym : "return"_sym;
    case stack::CodeKind::Block: return enters ? "b_call"_sym : "b_return"_sym;
    default: return enters ? Symbol() : "end"_sym;
  }
}

bool is_body_of_defined_method(const Code& code) {
  return code.method() != nullptr && code.method()->code == &code && code.source().kind == stack::CodeKind::Block;
}

// Directly or through native methods. What core code calls is its own affair.
bool is_called_by_program(ActivationWalker walker) {
  while (walker.next()) {
    if (walker->code != nullptr) return !walker->code->is_core();
  }
  return false;
}

void on_event(TraceEvent kind, Value result) {
  if (tracing_fiber == running_fiber) return;
  ActivationWalker walker;
  if (!walker.next()) return;
  Event event = {"line"_sym, *walker, caller_activation(), self_of_innermost(*walker), result};
  if (kind == TraceEvent::Line) return event.is_native() ? void() : dispatch(event);
  const bool enters = kind == TraceEvent::Enter;
  event.name = name_of_event(enters, event.subject, is_called_by_program(walker));
  if (!event.name) return;
  if (enters && !event.is_native()) event.place.instruction = nullptr;
  const bool is_also_method = !event.is_native() && is_body_of_defined_method(*event.subject.code);
  Event as_method = event;
  as_method.name = enters ? "call"_sym : "return"_sym;
  if (is_also_method && enters) dispatch(as_method);
  dispatch(event);
  if (is_also_method && !enters) dispatch(as_method);
}

void on_announcement(Symbol name, Value subject) {
  if (tracing_fiber == running_fiber) return;
  if (name == "thread_begin"_sym || name == "thread_end"_sym)
    return dispatch({name, {}, {}, current_thread(), subject});
  const Activation place = caller_activation();
  dispatch({name, place, place, place.env != nullptr ? place.env->self() : Value::nil(), subject});
}

// These need no help from the interpreter, so a program that traces only them runs at full speed.
bool is_announced(Value event) {
  const Value names[] = {"class"_sym,        "raise"_sym,      "rescue"_sym,      "script_compiled"_sym,
                         "thread_begin"_sym, "thread_end"_sym, "fiber_switch"_sym};
  return std::ranges::count(names, event) != 0;
}

void set_wanted_events(Array& names) {
  wanted_events = names;
  const TraceHook hook = std::ranges::all_of(names.values(), is_announced) ? nullptr : on_event;
  if (hook != trace_hook) set_trace_hook(hook);
  event_hook = names.empty() ? nullptr : on_announcement;
}

const Event& event() {
  if (current_event == nullptr) raise_error(classes.RuntimeError, "access from outside");
  return *current_event;
}

int event_line() {
  const Activation& place = event().place;
  if (place.code == nullptr) return 0;
  if (event().name == "line"_sym) {
    const Body& body = place.code->body();
    const auto found = body.rtl.statement_lines.find(body.index_of(place.instruction));
    if (found != body.rtl.statement_lines.end()) return found->second;
  }
  return place.code->line_at(place.instruction);
}

Binding* event_binding() {
  const Activation& subject = event().subject;
  if (event().is_native() || subject.env == nullptr) return nullptr;
  return &make<Binding>(*classes.Binding, &subject.env->capture(), &subject.code->script(), event_line());
}

Array& event_parameters() {
  const Activation& subject = event().subject;
  if (event().is_native()) return parameters_of(event().method());
  return parameters_of(*subject.code,
                       subject.code->source().kind == stack::CodeKind::Method || subject.env->has(RVM_ENV_LAMBDA));
}

const stack::Code* source_of(Value target) {
  const Code* code = nullptr;
  if (const auto* proc = target.try_as<Proc>()) code = proc->code;
  if (const auto* object = target.try_as<MethodObject>(); object && object->method) code = object->method->code;
  return code != nullptr && !code->is_core() ? &code->source() : nullptr;
}

template <class Test>
bool any_code(const stack::Code& code, const Test& test) {
  return test(code) ||
         std::ranges::any_of(code.children, [&](const stack::Child& child) { return any_code(child.get(), test); });
}

bool event_is_within(Value target) {
  // Several methods may have been defined by one block.
  const auto* object = target.try_as<MethodObject>();
  if (object != nullptr && !event().is_native() && is_body_of_defined_method(*event().subject.code) &&
      &event().subject.code->source() == source_of(target)) {
    return event().method()->original_name == object->method->original_name;
  }
  return !event().is_native() &&
         any_code(*source_of(target), [](const stack::Code& code) { return &code == &event().subject.code->source(); });
}

// The events that can happen in the target, with only this line counting if one is given. Nil if it is not Ruby code.
Array* events_within(Value target, Value line) {
  if (source_of(target) == nullptr) return nullptr;
  Array& names = Array::make();
  if (target.is<MethodObject>()) names.append(Array::of("call"_sym, "return"_sym).values());
  any_code(*source_of(target), [&](const stack::Code& code) {
    if (code.kind == stack::CodeKind::Block) names.append(Array::of("b_call"_sym, "b_return"_sym).values());
    const auto is_wanted = [&](const stack::Instruction& instruction) {
      return instruction.starts_statement && (line.is_nil() || line == Value::fixnum(instruction.line));
    };
    if (std::ranges::any_of(code.instructions, is_wanted)) names.push("line"_sym);
    return false;
  });
  return &names;
}

Value allow_reentry(Proc& action) {
  if (tracing_fiber != running_fiber) raise_error(classes.RuntimeError, "no need to allow reentrance.");
  tracing_fiber = nullptr;
  const Value result = try_yield(Block(action), {});
  tracing_fiber = running_fiber;
  return result;
}

}  // namespace

void define_tracing() {
  heap::add_root(&wanted_events);
  define_primitive("trace_events", set_wanted_events);
  define_primitive("trace_announce", announce_event);
  define_primitive(
      "announce_class_body", [] { announce_event("class"_sym, Value::nil()); }, Effects::CallerFrame);
  define_primitive("announce_rescue", [](Value exception) { announce_event("rescue"_sym, exception); });
  define_primitive("trace_allow_reentry", allow_reentry);
  define_primitive("trace_active?", [] { return current_event != nullptr; });
  define_primitive("trace_event", [] { return event().name; });
  define_primitive("trace_line", event_line);
  define_primitive("trace_path",
                   [] { return event().place.code ? &String::make(event().place.code->script().path) : nullptr; });
  define_primitive("trace_self", [] { return event().self; });
  define_primitive("trace_result", [] { return event().result; });
  define_primitive("trace_binding", event_binding);
  define_primitive("trace_parameters", event_parameters);
  define_primitive("trace_method", []() -> Array& {
    const Method* method = event().method();
    return method != nullptr ? Array::of(method->original_name, method->name, method->owner) : Array::make();
  });
  define_primitive("trace_within?", event_is_within);
  define_primitive("trace_events_within", events_within);
}

}  // namespace rvm
