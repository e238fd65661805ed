// What the collector needs from the object model.
#pragma once

#include "runtime/heap/heap.h"

namespace rvm {

// Marks everything that the object refers to.
void trace_object(HeapObject& object, Tracer& tracer);

}  // namespace rvm
