// The memory that fibers and threads run on: committed as it is touched, and pooled.
#pragma once

#include "runtime/interp/execution.h"

namespace rvm {

enum class StackSize : uint8_t { Fiber, FiberForExtensions, Thread, Large };

bool acquire_stacks(ExecutionStacks& stacks, StackSize size);  // False if the system has no room.
void release_stacks(ExecutionStacks& stacks, StackSize size);

}  // namespace rvm
