// Kernel#raise, and backtraces as Ruby objects. The methods of the exception classes are in exceptions.rb.

#include <algorithm>

#include "runtime/core/kernel/error_spots.h"
#include "runtime/core/kernel/kernel_area.h"
#include "runtime/core/library.h"
#include "runtime/interp/backtrace.h"
#include "runtime/interp/name_error.h"
#include "runtime/interp/raising.h"
#include "runtime/object/hash.h"
#include "runtime/object/range.h"

namespace rvm {
namespace {

Module* location_class;

struct Location : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Thread::Backtrace::Location";

  explicit Location(const BacktraceFrame& frame) : frame(frame) {}
  void trace(Tracer& tracer) {
    tracer.mark(frame.subject);
    tracer.mark(frame.script);
    tracer.mark(frame.code);
  }

  BacktraceFrame frame;
};

Array& backtrace_lines(Array& captured) {
  Array& lines = Array::make();
  for (const BacktraceFrame& frame : resolve_backtrace(captured)) lines.push(String::make(frame.text()));
  return lines;
}

Array& backtrace_locations(Array& captured) {
  Array& locations = Array::make();
  for (const BacktraceFrame& frame : resolve_backtrace(captured))
    locations.push(make<Location>(*location_class, frame));
  return locations;
}

// From the innermost frame of the program's own. It has at least `limit` of them, if there are so many.
std::vector<BacktraceFrame> caller_frames(long limit) {
  std::vector<BacktraceFrame> frames = resolve_backtrace(capture_backtrace(rvm_machine.frame, limit));
  const auto is_programs = [](const BacktraceFrame& frame) { return frame.subject.is<Code>(); };
  frames.erase(frames.begin(), std::ranges::find_if(frames, is_programs));
  return frames;
}

Value as_line(const BacktraceFrame& frame) { return String::make(frame.text()); }
Value as_location(const BacktraceFrame& frame) { return make<Location>(*location_class, frame); }

// Kernel#caller and caller_locations.
template <Value (*kDescribe)(const BacktraceFrame&)>
Value describe_callers(std::optional<Value> first, std::optional<Value> count) {
  const bool has_count = count && !count->is_nil();
  if (first && first->is<Range>() && !has_count) {
    return call(describe_callers<kDescribe>(Value::fixnum(0), {}), "[]"_sym, *first);
  }
  const long start = first ? to_long(*first) : 1;
  const long length = has_count ? std::min<long>(to_long(*count), INT32_MAX) : INT32_MAX;
  if (start < 0) raise_error(classes.ArgumentError, "negative level ({})", start);
  if (length < 0) raise_error(classes.ArgumentError, "negative size ({})", length);

  Array& described = Array::make();
  if (length == 0) return described;
  const std::vector<BacktraceFrame> frames = caller_frames(std::min<long>(start, INT32_MAX) + length);
  if (start > std::ssize(frames)) return Value::nil();
  for (long index = start; index < std::min(std::ssize(frames), start + length); ++index) {
    described.push(kDescribe(frames[index]));
  }
  return described;
}

String* absolute_path(Location& self) {
  const Script* script = self.frame.script;
  return script == nullptr || script->absolute_path.empty() ? nullptr : &String::make(script->absolute_path);
}

void define_locations() {
  location_class =
      &define_class(define_class(*classes.Thread, "Backtrace", *classes.Object), "Location", *classes.Object);
  ClassBuilder location(location_class);
  location.allocator(nullptr);
  location.singleton().undefine("new");
  location.method("lineno", [](Location& self) { return self.frame.line; });
  location.method("label", [](Location& self) { return self.frame.label(); });
  location.method("base_label", [](Location& self) { return self.frame.base_label(); });
  location.method("path",
                  [](Location& self) { return self.frame.script ? &String::make(self.frame.script->path) : nullptr; });
  location.method("absolute_path", absolute_path);
  location.method("to_s", [](Location& self) { return self.frame.text(); });
  location.method("inspect", [](Location& self) { return inspect(String::make(self.frame.text())); });
}

}  // namespace

// The variables in sight of the innermost of the program's own frames.
static Array& variables_where_raised(Array& captured) {
  Array& names = Array::make();
  for (const BacktraceFrame& frame : resolve_backtrace(captured)) {
    if (!frame.subject.is<Code>() || frame.subject.as<Code>().is_core()) continue;
    for (const Code* code = &frame.subject.as<Code>(); code != nullptr; code = code->parent()) {
      for (const std::string& name : code->outline().locals) {
        if (is_identifier(name)) names.push(code->intern_name(name));
      }
    }
    break;
  }
  return names;
}

void define_exceptions() {
  ClassBuilder kernel(classes.Kernel);
  kernel.module_function("raise", [](const Arguments& arguments) { return begin_raise(exception_for(arguments)); });
  kernel.alias("fail", "raise");
  kernel.singleton().alias("fail", "raise");
  define_locations();
  define_primitive("backtrace_lines", backtrace_lines);
  define_primitive("backtrace_locations", backtrace_locations);
  define_primitive("caller_locations", describe_callers<as_location>);
  kernel.module_function("caller", describe_callers<as_line>);
  kernel.module_function("caller_locations", describe_callers<as_location>);
  define_primitive("spot_of_location", [](Location& location) { return find_spot(location.frame); });
  define_primitive("variables_where_raised", variables_where_raised);
}

}  // namespace rvm
