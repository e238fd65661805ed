// Tells the address sanitizer about the stacks that rvm makes itself. In other builds these functions do nothing.
#pragma once

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

#include <cstddef>

namespace rvm::sanitizer {

struct Stack {
  const void* low = nullptr;
  size_t bytes = 0;
};

#ifdef __SANITIZE_ADDRESS__

// Just before a jump to another stack. Returns the one that is left.
inline Stack note_switch(Stack to) {
  Stack from;
  __sanitizer_start_switch_fiber(nullptr, to.low, to.bytes);
  __sanitizer_finish_switch_fiber(nullptr, &from.low, &from.bytes);
  return from;
}

// The frames of a dead fiber never return, so their red zones would stay.
inline void note_abandoned(Stack stack) { __asan_unpoison_memory_region(stack.low, stack.bytes); }

#else

inline Stack note_switch(Stack /*to*/) { return {}; }
inline void note_abandoned(Stack /*stack*/) {}

#endif

}  // namespace rvm::sanitizer
