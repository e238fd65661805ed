// Facts that few objects have, and so have no field: an id, finalizers, the variables of a String.
//
// An entry goes when its object dies. Only a new object can die in a minor collection, so that costs nothing for the
// old entries. The table keeps nothing alive, and has to live for ever.
#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/heap/heap.h"

namespace rvm {

template <class T>
class SideTable {
 public:
  T* find(const HeapObject* object) {
    const auto found = entries.find(object);
    return found != entries.end() ? &found->second : nullptr;
  }

  T& operator[](const HeapObject* object) {
    if (!heap::is_marked(object)) recent_.push_back(object);
    return entries[object];
  }

  // Call from a weak cleaner. `bury` is given each value that is dropped.
  template <class Bury>
  void sweep(const Bury& bury) {
    const auto is_dropped = [&](auto& entry) { return !heap::is_marked(entry.first) && (bury(entry.second), true); };
    if (heap::is_major_collection()) {
      std::erase_if(entries, is_dropped);
    } else {
      for (const HeapObject* object : recent_) {
        if (const auto found = entries.find(object); found != entries.end() && is_dropped(*found)) entries.erase(found);
      }
    }
    recent_.clear();
  }
  void sweep() {
    sweep([](const T&) {});
  }

  std::unordered_map<const HeapObject*, T> entries;

 private:
  std::vector<const HeapObject*> recent_;
};

}  // namespace rvm
