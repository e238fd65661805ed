// Turning the interpreter's events into those of TracePoint.
#include "runtime/interp/tracing.h"
#include "runtime/core/reflection/reflection_area.h"

#include <algorithm>
#include <unordered_map>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/library.h"
#include "runtime/core/reflection/binding.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/core/reflection/code_objects.h"
#include "runtime/interp/backtrace.h"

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

// What a fiber is doing while it runs a handler. A debugger's handlers wait for other threads, which have their own.
struct Handling {
  const Event* event = nullptr;
  bool allows_events = false;
};

// Where events are wanted, if every TracePoint that needs the interpreter has a target: from code to its lines, with
// zero for all of them. Elsewhere they are dropped at once, so that a breakpoint costs little.
using Focus = std::unordered_multimap<const stack::Code*, int>;

Value wanted_events;  // An Array of names.
Value dispatcher;     // A Proc that takes one.
auto& handlings = *new std::unordered_map<const Fiber*, Handling>;
auto& focus = *new std::optional<Focus>;
auto& unreported_calls = *new std::vector<const Env*>;

Handling current_handling() {
  const auto found = handlings.empty() ? handlings.end() : handlings.find(running_fiber);
  return found == handlings.end() ? Handling{.allows_events = true} : found->second;
}

template <class Action>
Value with_handling(Handling handling, const Action& action) {
  const Handling outer = current_handling();
  handlings[running_fiber] = handling;
  const Value outcome = protect(action);
  if (outer.event != nullptr) {
    handlings[running_fiber] = outer;
  } else {
    handlings.erase(running_fiber);
  }
  return outcome;
}

bool is_stopped_at_statement(const Activation& activation) {
  const Event* event = current_handling().event;
  if (event == nullptr || activation.instruction == nullptr || event->subject.env != activation.env) return false;
  return event->name == "line"_sym || event->name == "call"_sym || event->name == "b_call"_sym;
}

bool is_subject_of_native_event(const Activation& activation) {
  const Event* event = current_handling().event;
  if (event == nullptr || (event->name != "c_call"_sym && event->name != "c_return"_sym)) return false;
  const Activation& subject = event->subject;
  if (subject.native == nullptr) return activation.native == nullptr && activation.env == subject.env;
  return activation.native == subject.native && activation.receiver == subject.receiver;
}

bool is_in_focus(TraceEvent kind, const Activation& place) {
  if (!focus) return true;
  if (place.code == nullptr) return false;
  const auto [first, last] = focus->equal_range(&place.code->source());
  return std::any_of(first, last, [&](const Focus::value_type& entry) {
    return kind != TraceEvent::Line || entry.second == 0 ||
           entry.second == statement_line(*place.code, place.instruction);
  });
}

Value self_of_innermost(const Activation& activation) {
  if (activation.native != nullptr) return activation.receiver;
  return activation.env != nullptr ? activation.env->self() : Value::nil();
}

bool wants(Symbol name) { return std::ranges::count(wanted_events.as<Array>().values(), Value(name)) != 0; }

void dispatch(const Event& event) {
  if (!wants(event.name)) return;
  const Value name = event.name;
  checked(with_handling({&event}, [&] { return try_yield(Block(dispatcher.as<Proc>()), {Values(&name, 1)}); }));
}

Symbol name_of_event(bool enters, const Activation& subject, bool called_by_program) {
  const stack::CodeKind kind = subject.code != nullptr ? subject.code->outline().kind : stack::CodeKind::Method;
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
  return code.method() != nullptr && code.method()->code == &code && code.outline().kind == stack::CodeKind::Block;
}

// Directly or through native methods. What core code calls is its own affair.
bool is_called_by_program(ActivationWalker walker) {
  while (walker.next()) {
    if (walker->code != nullptr) return !walker->code->is_core();
  }
  return false;
}

void report(TraceEvent kind, const ActivationWalker& walker, Value result) {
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

// Whether nothing but default values comes before the first statement.
bool starts_with_statement(const Activation& subject) {
  if (subject.code == nullptr || subject.code->is_core()) return false;
  const stack::Code& source = subject.code->source();
  if (source.parameters.optional == 0 && source.parameters.keywords.empty()) {
    return source.instructions.front().starts_statement;
  }
  return std::ranges::any_of(source.instructions, &stack::Instruction::starts_statement);
}

// A call is reported together with its first line, when the parameters have their values. A TracePoint that the
// handler of that call enables, as a debugger does to step, starts with the next line.
void on_event(TraceEvent kind, Value result) {
  ActivationWalker walker;
  if (!walker.next()) return;
  const bool owes_call = kind != TraceEvent::Enter && std::erase(unreported_calls, walker->env) > 0;
  const bool is_wanted = is_in_focus(kind, *walker) && (kind != TraceEvent::Line || wants("line"_sym));
  if ((!owes_call && !is_wanted) || !current_handling().allows_events) return;
  if (kind == TraceEvent::Enter && starts_with_statement(*walker)) return unreported_calls.push_back(walker->env);
  if (owes_call) report(TraceEvent::Enter, walker, Value::nil());
  if (is_wanted) report(kind, walker, result);
}

void on_announcement(Symbol name, Value subject) {
  if (!current_handling().allows_events) return;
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

bool needs_interpreter(Array& names) { return !std::ranges::all_of(names.values(), is_announced); }

void set_wanted_events(Array& names, Proc& receiver) {
  dispatcher = receiver;
  is_before_statement = is_stopped_at_statement;
  is_outside_call = is_subject_of_native_event;
  wanted_events = names;
  const TraceHook hook = needs_interpreter(names) ? on_event : nullptr;
  if (hook == nullptr) unreported_calls.clear();
  if (hook != trace_hook) set_trace_hook(hook);
  event_hook = names.empty() ? nullptr : on_announcement;
}

const Event& event() {
  const Event* current = current_handling().event;
  if (current == nullptr) raise_error(classes.RuntimeError, "access from outside");
  return *current;
}

int event_line() {
  const Activation& place = event().place;
  if (place.code == nullptr) return 0;
  return event().name == "line"_sym ? statement_line(*place.code, place.instruction)
                                    : place.code->line_at(place.instruction);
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
                       subject.code->outline().kind == stack::CodeKind::Method || subject.env->has(RVM_ENV_LAMBDA));
}

const stack::Code* source_of(Value target) {
  if (const auto* object = target.try_as<CodeObject>()) return object->source;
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
    if (code.kind == stack::CodeKind::Method) names.append(Array::of("call"_sym, "return"_sym).values());
    if (code.kind >= stack::CodeKind::ClassBody) names.append(Array::of("class"_sym, "end"_sym).values());
    const auto is_wanted = [&](const stack::Instruction& instruction) {
      return instruction.starts_statement && (line.is_nil() || line == Value::fixnum(instruction.line));
    };
    if (std::ranges::any_of(code.instructions, is_wanted)) names.push("line"_sym);
    return false;
  });
  return &names;
}

// Each target is [object, line or nil], and they are kept alive by the caller. Nil stands for everywhere.
void set_focus(Value targets) {
  focus.reset();
  if (targets.is_nil()) return;
  focus.emplace();
  for (const Value target : targets.as<Array>().values()) {
    const Value line = target.as<Array>()[1];
    any_code(*source_of(target.as<Array>()[0]), [&](const stack::Code& code) {
      focus->emplace(&code, line.is_nil() ? 0 : line.as_fixnum());
      return false;
    });
  }
}

Value allow_reentry(Proc& action) {
  const Handling handling = current_handling();
  if (handling.allows_events) raise_error(classes.RuntimeError, "no need to allow reentrance.");
  return with_handling({handling.event, true}, [&] { return try_yield(Block(action), {}); });
}

// That of the script, when one has been compiled. Null for a core method.
CodeObject* event_code() {
  const Event& current = event();
  if (current.name == "script_compiled"_sym) {
    auto& script = current.result.as<Array>()[0].as<Script>();
    return &make<CodeObject>(*classes.Object, script, *script.code);
  }
  if (current.is_native()) return nullptr;
  return &make<CodeObject>(*classes.Object, current.subject.code->script(), current.subject.code->source());
}

}  // namespace

void define_tracing() {
  heap::add_root(&wanted_events);
  heap::add_root(&dispatcher);
  define_primitive("trace_events", set_wanted_events);
  define_primitive("trace_focus", set_focus);
  define_primitive("trace_needs_interpreter?", needs_interpreter);
  define_primitive("trace_code", event_code);
  define_primitive("trace_announce", announce_event);
  define_primitive(
      "announce_class_body", [] { announce_event("class"_sym, Value::nil()); }, Effects::CallerFrame);
  define_primitive("announce_rescue", [](Value exception) { announce_event("rescue"_sym, exception); });
  define_primitive("trace_allow_reentry", allow_reentry);
  define_primitive("trace_active?", [] { return current_handling().event != nullptr; });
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
