// What the collector needs from the object model.
//
// The heap knows no layout but the header's. These run during a collection, so they may not allocate.
#pragma once

#include "runtime/heap/heap.h"

namespace rvm {

// Marks everything that the object refers to.
void trace_object(HeapObject& object, Tracer& tracer);

}  // namespace rvm
