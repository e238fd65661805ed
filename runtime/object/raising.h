// The steps of `raise`, which Kernel, Thread and Fiber share.
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

// The exception that these arguments of `raise` stand for, once any `cause:` has been taken out.
Value exception_to_raise(Values arguments, bool has_keywords);
void set_cause(Value exception, Value cause);
void set_default_cause(Value exception);  // $!, unless it has a cause already.

// Told of each exception as it is raised, for TracePoint and $DEBUG.
extern void (*raise_observer)(Value exception);

}  // namespace rvm
