// Small allocations in generated code cannot fail. When memory runs out they live on a reserve, while all code is
// cancelled so that the interpreter raises NoMemoryError.
#pragma once

namespace rvm::jit {

// Does nothing if it is still held.
void hold_memory_reserve(void (*cancel_all_code)());

}  // namespace rvm::jit
