// No number is used twice, so the tables only grow. Pages whose shapes have all died go back to the system, and still
// read as null.
#include "runtime/object/shape_table.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include "headers/processor.h"

namespace rvm {
namespace {

constexpr size_t kFirstCapacity = 8 << 10;
static_assert(kFirstCapacity * sizeof(void*) % processor::kLargestPageSize == 0, "whole pages are released");

Shape internal_shape;
Shape* only_internal_shape = &internal_shape;
ShapeSummary only_internal_summary;
size_t shape_count = 1;
std::vector<uint16_t>& living_by_page = *new std::vector<uint16_t>{1};

size_t shapes_per_page() {
  static const size_t kCount = static_cast<size_t>(getpagesize()) / sizeof(void*);
  return kCount;
}

template <class Item>
void make_room_in(Item*& table) {
  static size_t capacity = 0;
  if (shape_count < capacity) return;
  const size_t wanted = capacity == 0 ? kFirstCapacity : capacity * 2;
  constexpr size_t kItemBytes = sizeof(Item[1]);
  void* memory = capacity == 0
                     ? mmap(nullptr, wanted * kItemBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                     : mremap(table, capacity * kItemBytes, wanted * kItemBytes, MREMAP_MAYMOVE);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  if (capacity == 0) *static_cast<Item*>(memory) = table[RVM_SHAPE_INTERNAL];
  table = static_cast<Item*>(memory);
  capacity = wanted;
}

template <class Item>
void release_page_of(Item* table, size_t page) {
  madvise(table + page * shapes_per_page(), shapes_per_page() * sizeof(Item[1]), MADV_DONTNEED);
}

}  // namespace

Shape** shape_table = &only_internal_shape;
ShapeSummary* shape_summaries = &only_internal_summary;

void add_to_shape_table(Shape& shape) {
  if (shape_count > INT32_MAX) throw std::bad_alloc();
  make_room_in(shape_table);
  make_room_in(shape_summaries);
  living_by_page.resize(shape_count / shapes_per_page() + 1);
  ++living_by_page.back();
  shape.id = static_cast<ShapeId>(shape_count++);
  shape_table[shape.id] = &shape;
}

void remove_from_shape_table(const Shape& shape) {
  shape_table[shape.id] = nullptr;
  const size_t page = shape.id / shapes_per_page();
  if (--living_by_page[page] != 0) return;
  release_page_of(shape_table, page);
  release_page_of(shape_summaries, page);
}

}  // namespace rvm
