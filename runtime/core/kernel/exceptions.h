// The arguments of `raise`, which Thread#raise and Fiber#raise take too.
#pragma once

#include "runtime/object/method.h"

namespace rvm {

Value exception_for(const Arguments& arguments);  // With its cause set.

}  // namespace rvm
