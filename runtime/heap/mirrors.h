// The link from an object to its mirror, which is what C extensions see of it. runtime/capi makes the mirrors.
//
// A mirror is a heap object that the collector marks whenever it marks the original.
#pragma once

#include "runtime/heap/pages.h"

namespace rvm::heap {

inline bool is_mirrored(const HeapObject& object) { return (object.header.gc & RVM_GC_MIRRORED) != 0; }

void attach_mirror(HeapObject& object, HeapObject& mirror);  // Once for each object.
HeapObject& mirror_of_large(const HeapObject& object);

inline HeapObject& mirror_of(const HeapObject& object) {
  if ((object.header.gc & RVM_GC_LARGE) != 0) return mirror_of_large(object);
  Page& page = Page::containing(&object);
  return *page.mirrors[page.index_of(&object)];
}

}  // namespace rvm::heap
