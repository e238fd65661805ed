// The frames of the running fiber, for debuggers.
#pragma once

#include "runtime/object/array.h"

namespace rvm {

// From now on compiled code keeps its variables where they can be found. Any method may be stopped in or below.
void keep_frames_readable();

// For each line of a backtrace: [self, binding, code, owner]. A native or core method has no binding and no code.
Array& describe_stack(Array& captured);

}  // namespace rvm
