// How the mirrors of objects hear that the objects change. runtime/capi sets these before it makes its first mirror.
//
// They run in the middle of a change, so they only take note: none of them allocates in the heap or runs Ruby code.
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

class Array;

struct MirrorHooks {
  void (*changed)(HeapObject& object);  // Its class or frozenness, or the contents of a watched String.
  unsigned (*capacity_of)(Array& watched);
  // The elements from `first` to `end` have been written, or are about to be. The hook may watch the Array again.
  void (*elements_changed)(Array& array, long first, long end);
};

inline MirrorHooks mirror_hooks;

}  // namespace rvm
