// What the rest of the library needs from ObjectSpace.
#pragma once

#include "runtime/object/module.h"

namespace rvm {

Value object_id(Value object);  // Never given to another object.
Value object_with_id(long id);  // Raises RangeError if there is none, or it has died.
void copy_finalizers(Value copy, Value original);
void define_weak_maps(Module& weak_map, Module& weak_key_map);
inline void (*after_finalizers)() = nullptr;  // Runs when the program ends.
void run_due_finalizers();                    // Those of the objects that have been collected.

}  // namespace rvm
