#include "runtime/heap/mirrors.h"

#include "runtime/heap/side_table.h"

namespace rvm::heap {
namespace {

SideTable<HeapObject*>& mirrors_of_large_objects() {
  static auto* table = [] {
    add_weak_cleaner([] { mirrors_of_large_objects().sweep(); });
    return new SideTable<HeapObject*>;
  }();
  return *table;
}

// A minor collection does not come by the old objects that these belong to.
std::vector<Value>& new_mirrors_of_old_objects() {
  static auto* list = [] {
    add_roots([](Tracer& tracer) {
      if (!is_major_collection()) tracer.mark(new_mirrors_of_old_objects());
      new_mirrors_of_old_objects().clear();
    });
    return new std::vector<Value>;
  }();
  return *list;
}

}  // namespace

void attach_mirror(HeapObject& object, HeapObject& mirror) {
  RVM_ASSERT(!is_mirrored(object), "an object has one mirror");
  if ((object.header.gc & RVM_GC_LARGE) != 0) {
    mirrors_of_large_objects()[&object] = &mirror;
  } else {
    Page& page = Page::containing(&object);
    if (page.mirrors == nullptr) page.mirrors = new HeapObject*[page.cell_count];
    page.mirrors[page.index_of(&object)] = &mirror;
  }
  object.header.gc |= RVM_GC_MIRRORED;
  if ((object.header.gc & RVM_GC_MARKS) != 0) new_mirrors_of_old_objects().emplace_back(mirror);
}

HeapObject& mirror_of_large(const HeapObject& object) { return **mirrors_of_large_objects().find(&object); }

}  // namespace rvm::heap
