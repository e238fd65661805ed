// What the rest of the library needs from ObjectSpace.
#pragma once

namespace rvm {

void run_due_finalizers();  // Those of the objects that have been collected.

}  // namespace rvm
