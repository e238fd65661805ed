// What the rest of the library needs from ObjectSpace.
#pragma once

namespace rvm {

class Module;

void define_weak_maps(Module& weak_map, Module& weak_key_map);
void run_due_finalizers();  // Those of the objects that have been collected.

}  // namespace rvm
