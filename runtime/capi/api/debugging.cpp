// Tracing, and looking at the frames of the stack.
#include "runtime/capi/api/api.h"
#include "runtime/core/reflection/stack_frames.h"
#include "runtime/interp/backtrace.h"

namespace rvm::capi {
namespace {

struct Inspection {
  Array& captured = capture_backtrace();
  Array& frames = describe_stack(captured);
  Value locations = in_ruby("locations_of"_sym, captured);
};

enum Part : long { kSelf, kBinding, kCode, kOwner };

Value handle_event(AnyFunction function, void* data, const Arguments& arguments) {
  const VALUE point = arguments.values[0];
  return call_from_ruby({},
                        [&] { return reinterpret_cast<void (*)(VALUE, void*)>(function)(point, data), VALUE::nil(); });
}

VALUE part_of(const Inspection* inspection, long index, Part part) {
  return quietly([&] {
    if (index < 0 || index >= inspection->frames.size()) raise_error(classes.ArgumentError, "no such frame");
    return inspection->frames[index].as<Array>()[part];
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
    const Inspection inspection;
    return enter_c(call, [&] { return use(&inspection, data); });
  });
}

RVM_API VALUE rb_debug_inspector_backtrace_locations(const Inspection* inspection) {
  return quietly([&] { return inspection->locations; });
}

RVM_API VALUE rb_debug_inspector_frame_self_get(const Inspection* inspection, long index) {
  return part_of(inspection, index, kSelf);
}
RVM_API VALUE rb_debug_inspector_frame_class_get(const Inspection* inspection, long index) {
  return part_of(inspection, index, kOwner);
}
RVM_API VALUE rb_debug_inspector_frame_binding_get(const Inspection* inspection, long index) {
  return part_of(inspection, index, kBinding);
}

// rvm has no instruction sequences to show, as a method written in C has none.
RVM_API VALUE rb_debug_inspector_frame_iseq_get(const Inspection* inspection, long index) {
  part_of(inspection, index, kSelf);
  return VALUE::nil();
}

}  // namespace rvm::capi
