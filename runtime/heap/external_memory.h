// Memory outside the heap that goes only when its owner is collected. What is still held after a collection counts as
// part of the old generation, so that owners which die there are found before they add up.
#pragma once

#include "runtime/heap/heap.h"

namespace rvm::heap {

inline size_t held_external_bytes = 0;

inline void hold_external(size_t bytes) {
  held_external_bytes += bytes;
  note_external_growth(bytes);
}
inline void release_external(size_t bytes) { held_external_bytes -= bytes; }

}  // namespace rvm::heap
