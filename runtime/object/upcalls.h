// All that the object model needs from the folders above it. runtime/interp defines these.
#pragma once

#include <string>
#include <vector>

#include "runtime/object/method.h"

namespace rvm {

class Script;
class String;

// Running Ruby code. runtime/interp/call.h has more ways.

struct Unwinding {};

// Turns the result of a `try_` call into a C++ exception if it is unwinding.
inline Value checked(Value result) {
  if (result.is_unwind()) throw Unwinding{};
  return result;
}

// Calls by name ignore visibility, and fall back on method_missing. This returns Value::unwind() instead of throwing.
Value try_call(Value receiver, Symbol name, const Arguments& arguments);

template <class... Parameters>
Value call(Value receiver, Symbol name, const Parameters&... arguments) {
  const Value values[] = {Value(arguments)..., Value()};
  return checked(try_call(receiver, name, {Values(values, sizeof...(arguments))}));
}

// Gives the exception its backtrace and cause, starts unwinding, and returns Value::unwind(). A native method may
// return that, which is much cheaper than a C++ exception.
Value begin_raise(Value exception);

Value to_integer(Value value);     // to_int
String& stringify(Value value);    // As interpolation does: to_s, or else the default description.
std::string inspect(Value value);  // The result of sending `inspect`, for messages.

// Whether the receiver's method of this name is still the core library's, so that a fast path may stand in for it.
bool has_builtin_method(Value receiver, Symbol name);
bool hashes_by_identity(Value value);

// Changes, which have to be announced before more Ruby code runs. The interpreter clears its caches, and cancels
// compiled code that relied on the old state.

void method_changed(Symbol name);
void constant_changed(Symbol name);
void ancestors_changed();  // In any way.
void mixin_was_added();    // Its methods and constants have been announced one by one.
void shape_was_left(ShapeId shape);

// The interpreter's own objects, which the object model holds but does not look into.

Value as_value(const Code* code);
Value as_value(const Proc* proc);
Value as_value(const Script* script);
void trace_environment(HeapObject& env, Tracer& tracer);
Method& copy_method(const Method& method, Symbol name, Module& owner);  // With a Code of its own.
void collect_assigned_ivars(const Code& code, std::vector<std::string_view>& names);

}  // namespace rvm
