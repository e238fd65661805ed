// A read takes the value last stored in its location or read from it, if nothing in between may have changed that.
// Shapes are memory too, so this also removes guards on a shape that is known.
#include "jit/passes/memory_walk.h"
#include "jit/passes/passes.h"

namespace rvm::jit {

void forward_memory(Function& function) { MemoryWalk(function).run(); }

}  // namespace rvm::jit
