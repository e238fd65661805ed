// The events behind TracePoint. While a hook is set, no compiled code runs.
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

// Enter and Leave are sent for every kind of Ruby code, and for native methods that are really called.
enum class TraceEvent : uint8_t { Line, Enter, Leave };

// The event is that of the innermost activation. `result` is nil but for Leave. The hook may run Ruby code and raise;
// it has to guard against its own events. Null ends tracing.
using TraceHook = void (*)(TraceEvent event, Value result);
void set_trace_hook(TraceHook hook);

extern TraceHook trace_hook;

// The events that need no help from the interpreter's loop, such as :raise and :fiber_switch.
inline void (*event_hook)(Symbol name, Value subject) = nullptr;
inline void announce_event(Symbol name, Value subject) {
  if (event_hook != nullptr) event_hook(name, subject);
}

}  // namespace rvm
