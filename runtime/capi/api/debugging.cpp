// Tracing, and looking at the frames of the stack.
#include "runtime/capi/api/api.h"
#include "runtime/core/reflection/binding.h"
#include "runtime/interp/backtrace.h"

namespace rvm::capi {
namespace {

// Each is an Array with an entry for every frame that a backtrace shows.
struct Inspection {
  Value locations;
  Array& selves = Array::make();
  Array& owners = Array::make();
  Array& bindings = Array::make();
};

Value handle_event(AnyFunction function, void* data, const Arguments& arguments) {
  const VALUE point = arguments.values[0];
  return call_from_ruby({},
                        [&] { return reinterpret_cast<void (*)(VALUE, void*)>(function)(point, data), VALUE::nil(); });
}

void add_frame(Inspection& inspection, const Activation& activation) {
  const Method* method = activation.code != nullptr ? activation.code->method() : activation.native;
  Env* env = activation.code != nullptr && !activation.code->is_core() ? inspect_env(activation) : nullptr;
  inspection.selves.push(activation.env != nullptr ? activation.env->self() : activation.receiver);
  inspection.owners.push(Value::or_nil(method != nullptr ? method->owner : nullptr));
  if (env == nullptr) return inspection.bindings.push(Value::nil());
  const int line = activation.code->line_at(activation.instruction);
  inspection.bindings.push(make<Binding>(*classes.Binding, &env->capture(), &activation.code->script(), line));
}

// The backtrace leaves some activations out, and keeps the order of the rest.
void inspect_stack(Inspection& inspection) {
  Array& captured = capture_backtrace();
  ActivationWalker walker;
  for (const BacktraceFrame& frame : resolve_backtrace(captured)) {
    const auto is_shown = [&] {
      return frame.subject == (walker->code != nullptr ? Value(walker->code) : Value(walker->native));
    };
    while (walker.next() && !is_shown()) continue;
    add_frame(inspection, *walker);
  }
  inspection.locations = in_ruby("locations_of"_sym, captured);
}

VALUE entry_of(const Array& entries, long index) {
  return quietly([&] {
    if (index < 0 || index >= entries.size()) raise_error(classes.ArgumentError, "no such frame");
    return entries[index];
  });
}

}  // namespace

RVM_API VALUE rb_tracepoint_new(VALUE, uint32_t events, AnyFunction handler, void* data) {
  return guarded([&] { return in_ruby("trace_point"_sym, integer(events), make_proc(handler, data, handle_event)); });
}

RVM_API uint32_t rb_tracearg_event_flag(VALUE point) {
  return guarded([&] { return to_int32(in_ruby("event_flag"_sym, point)); });
}

RVM_API VALUE rb_debug_inspector_open(VALUE (*use)(const Inspection*, void*), void* data) {
  return guarded([&, &call = current_call()] {
    Inspection inspection;
    inspect_stack(inspection);
    return enter_c(call, [&] { return use(&inspection, data); });
  });
}

RVM_API VALUE rb_debug_inspector_backtrace_locations(const Inspection* inspection) {
  return quietly([&] { return inspection->locations; });
}

RVM_API VALUE rb_debug_inspector_frame_self_get(const Inspection* inspection, long index) {
  return entry_of(inspection->selves, index);
}
RVM_API VALUE rb_debug_inspector_frame_class_get(const Inspection* inspection, long index) {
  return entry_of(inspection->owners, index);
}
RVM_API VALUE rb_debug_inspector_frame_binding_get(const Inspection* inspection, long index) {
  return entry_of(inspection->bindings, index);
}

// rvm has no instruction sequences to show, as a method written in C has none.
RVM_API VALUE rb_debug_inspector_frame_iseq_get(const Inspection* inspection, long index) {
  entry_of(inspection->selves, index);
  return VALUE::nil();
}

}  // namespace rvm::capi
