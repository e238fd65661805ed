// Where objects live: pages of equal cells, and single allocations for large objects.
//
// Sweeping is implicit. A page's mark bits outlast the collection that set them, and allocation walks the runs of
// unmarked cells between them, so a dead object is never touched.
#pragma once

#include "runtime/heap/value.h"

namespace rvm::heap {

struct Page {
  static constexpr size_t kBytes = 64 * 1024;
  static constexpr size_t kBitmapWords = kBytes / 16 / 64;

  static Page& containing(const void* address) {
    return *reinterpret_cast<Page*>(reinterpret_cast<uintptr_t>(address) & ~(kBytes - 1));
  }

  char* cells() { return reinterpret_cast<char*>(this + 1); }
  char* cell(uint32_t index) { return cells() + size_t{index} * cell_bytes; }
  uint32_t index_of(const void* address) {
    return static_cast<uint32_t>((static_cast<const char*>(address) - cells()) * uint64_t{reciprocal} >> 32);
  }
  void mark(const void* address) {
    const uint32_t index = index_of(address);
    marks[index / 64] |= uint64_t{1} << (index % 64);
    ++marked_count;
  }
  bool holds_object(uint32_t index) const {
    return index < cursor || (((marks[index / 64] | earlier_marks[index / 64]) >> (index % 64)) & 1) != 0;
  }

  uint32_t cell_bytes;
  uint32_t reciprocal;  // 2^32 / cell_bytes, rounded up.
  uint32_t cell_count;  // 0 while the page is free.
  uint32_t marked_count;
  uint32_t cursor;  // Unmarked cells below this were allocated since the last collection.
  uint32_t size_class;
  Page* next;
  HeapObject** mirrors;  // By cell, once any has one. Only the entries of objects with RVM_GC_MIRRORED mean anything.
  uint64_t marks[kBitmapWords];
  uint64_t earlier_marks[kBitmapWords];  // During a major collection, the marks from before it.
};

// Ends the runs that allocation is using, so that `holds_object` is exact.
void close_runs();
void clear_marks();
// Makes unmarked memory available, and returns how many bytes stay.
size_t reclaim(bool major, uint8_t current_mark);

// The object that an arbitrary word points into, or null. The runs have to be closed.
HeapObject* find_object(uintptr_t address);
size_t size_of(const HeapObject& object);
size_t count_cells();  // Used or free, a large object being one.
void each_allocated(void (*visit)(HeapObject&, void* context), void* context);

struct Usage {
  size_t bytes_since_collection = 0;
  size_t total_bytes = 0;
  size_t total_objects = 0;
  size_t old_objects = 0;  // Those that the latest collection kept.
  size_t freed_objects = 0;
  size_t pages = 0;
  size_t budget = 0;              // A collection is due once this much has been allocated.
  bool single_cell_runs = false;  // Makes every allocation take the slow path, for --gc-stress.
};
extern Usage usage;

// The layers above implement these.
void collection_is_due();
[[noreturn]] void out_of_memory();

}  // namespace rvm::heap
