// The steps of `raise`, which Kernel, Thread and Fiber share.
//
// An exception keeps the backtrace and the cause of the first time that it was raised.
#pragma once

#include "runtime/object/method.h"

namespace rvm {

// The exception that these arguments of `raise` stand for, once any `cause:` has been taken out.
Value exception_to_raise(Values arguments, bool has_keywords);
void set_cause(Value exception, Value cause);
void set_default_cause(Value exception);  // $!, unless it has a cause already.

// The same for all the arguments of `raise`, with its cause set.
Value exception_for(const Arguments& arguments);

}  // namespace rvm
