// No number is used twice, so the table only grows. A page whose shapes have all died goes back to the system, and
// still reads as null.
#include "runtime/object/shape_table.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

namespace rvm {
namespace {

constexpr size_t kFirstBytes = 64 << 10;

Shape internal_shape;
Shape* only_internal_shape = &internal_shape;
size_t shape_count = 1;
size_t mapped_bytes = 0;
std::vector<uint16_t>& living_by_page = *new std::vector<uint16_t>{1};

size_t shapes_per_page() {
  static const size_t kCount = static_cast<size_t>(getpagesize()) / sizeof(void*);
  return kCount;
}

void grow() {
  const size_t bytes = mapped_bytes == 0 ? kFirstBytes : mapped_bytes * 2;
  void* memory = mapped_bytes == 0 ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                   : mremap(shape_table, mapped_bytes, bytes, MREMAP_MAYMOVE);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  shape_table = static_cast<Shape**>(memory);
  shape_table[RVM_SHAPE_INTERNAL] = &internal_shape;
  mapped_bytes = bytes;
}

}  // namespace

Shape** shape_table = &only_internal_shape;

void add_to_shape_table(Shape& shape) {
  if (shape_count > INT32_MAX) throw std::bad_alloc();
  if (shape_count * sizeof(void*) >= mapped_bytes) grow();
  living_by_page.resize(shape_count / shapes_per_page() + 1);
  ++living_by_page.back();
  shape.id = static_cast<ShapeId>(shape_count++);
  shape_table[shape.id] = &shape;
}

void remove_from_shape_table(const Shape& shape) {
  shape_table[shape.id] = nullptr;
  const size_t page = shape.id / shapes_per_page();
  if (--living_by_page[page] == 0) madvise(shape_table + page * shapes_per_page(), getpagesize(), MADV_DONTNEED);
}

}  // namespace rvm
