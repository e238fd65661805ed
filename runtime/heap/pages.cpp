#include "runtime/heap/pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "runtime/heap/chunks.h"
#include "runtime/heap/heap.h"

namespace rvm::heap {

Usage usage;

namespace {

static_assert(kFirstBlocksBytes % Page::kBytes == 0);
constexpr size_t kLargestCell = 8192;
// From this size on, memory goes back to the system at once, where malloc would keep it.
constexpr size_t kSmallestMapped = 4 << 20;
constexpr size_t kLargestObject = size_t{1} << 35;

// One class for each number of words, then four for each doubling.
constexpr auto kCellBytes = [] {
  std::array<uint32_t, RVM_SIZE_CLASSES> sizes{};
  for (uint32_t index = 0; index < RVM_SIZE_CLASSES; ++index) {
    const uint32_t previous = index == 0 ? 0 : sizes[index - 1];
    sizes[index] = index <= RVM_MAX_INLINE_WORDS ? index * 8 : previous + (1U << (29 - __builtin_clz(previous)));
  }
  return sizes;
}();
static_assert(kCellBytes.back() == kLargestCell);

struct SizeClass {
  Page* current = nullptr;
  Page* with_room = nullptr;
};

std::array<SizeClass, RVM_SIZE_CLASSES> size_classes;
std::vector<uintptr_t> chunks;  // Sorted.
std::vector<Page*> used_pages;
std::vector<Page*> free_pages;
std::map<uintptr_t, size_t> large_objects;
std::vector<HeapObject*> young_large_objects;
size_t old_large_bytes = 0;
size_t cells_in_pages = 0;

unsigned size_class_for(size_t bytes) {
  return static_cast<unsigned>(std::ranges::lower_bound(kCellBytes, std::max<size_t>(bytes, 16)) - kCellBytes.begin());
}

void count_allocation(size_t bytes, size_t objects) {
  usage.bytes_since_collection += bytes;
  usage.total_bytes += bytes;
  usage.total_objects += objects;
  if (usage.bytes_since_collection >= usage.budget || usage.single_cell_runs) collection_is_due();
}

void add_chunk() {
  const std::span<char> chunk = take_chunk();
  if (chunk.empty()) out_of_memory();
  const auto address = reinterpret_cast<uintptr_t>(chunk.data());
  chunks.insert(std::ranges::upper_bound(chunks, address), address);
  for (size_t offset = chunk.size(); offset > 0; offset -= Page::kBytes) {
    free_pages.push_back(reinterpret_cast<Page*>(&chunk[offset - Page::kBytes]));
  }
}

Page& take_page(unsigned size_class) {
  if (Page* page = size_classes[size_class].with_room) {
    size_classes[size_class].with_room = page->next;
    return *page;
  }
  if (free_pages.empty()) add_chunk();
  Page& page = *free_pages.back();
  free_pages.pop_back();
  page.cell_bytes = kCellBytes[size_class];
  page.reciprocal = UINT32_MAX / page.cell_bytes + 1;
  page.cell_count = (Page::kBytes - sizeof(Page)) / page.cell_bytes;
  page.size_class = size_class;
  used_pages.push_back(&page);
  cells_in_pages += page.cell_count;
  usage.pages = used_pages.size();
  return page;
}

// The first cell from `index` on whose mark is `marked`, or the end of the page.
uint32_t find_cell(const Page& page, uint32_t index, bool marked) {
  while (index < page.cell_count) {
    const uint64_t word = marked ? page.marks[index / 64] : ~page.marks[index / 64];
    if (const uint64_t rest = word >> (index % 64)) return std::min(index + __builtin_ctzll(rest), page.cell_count);
    index = (index | 63) + 1;
  }
  return page.cell_count;
}

void* map_large(size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void free_large(HeapObject* object) {
  const size_t bytes = large_objects.extract(reinterpret_cast<uintptr_t>(object)).mapped();
  if (bytes < kSmallestMapped) return std::free(object);
  munmap(object, bytes);
}

void* allocate_large(size_t bytes) {
  if (bytes > kLargestObject) out_of_memory();
  void* memory = bytes < kSmallestMapped ? std::malloc(bytes) : map_large(bytes);
  if (memory == nullptr) out_of_memory();
  large_objects.emplace(reinterpret_cast<uintptr_t>(memory), bytes);
  young_large_objects.push_back(static_cast<HeapObject*>(memory));
  count_allocation(bytes, 1);
  return memory;
}

void reclaim_large_objects(bool major, uint8_t current_mark) {
  if (major) {
    old_large_bytes = 0;
    young_large_objects.clear();
    for (const auto& entry : large_objects) young_large_objects.push_back(reinterpret_cast<HeapObject*>(entry.first));
  }
  for (HeapObject* object : young_large_objects) {
    if ((object->header.gc & current_mark) != 0) {
      old_large_bytes += size_of(*object);
    } else {
      free_large(object);
    }
  }
  young_large_objects.clear();
}

}  // namespace

void close_runs() {
  for (unsigned size_class = 0; size_class < RVM_SIZE_CLASSES; ++size_class) {
    RvmFreeRun& run = rvm_machine.free_runs[size_class];
    if (run.next == run.end) continue;
    Page& page = *size_classes[size_class].current;
    page.cursor = page.index_of(run.next);
    usage.total_bytes -= run.end - run.next;
    usage.total_objects -= (run.end - run.next) / page.cell_bytes;
    run = {};
  }
}

void clear_marks() {
  for (Page* page : used_pages) {
    std::memcpy(page->earlier_marks, page->marks, sizeof page->marks);
    std::memset(page->marks, 0, sizeof page->marks);
    page->marked_count = 0;
  }
}

size_t reclaim(bool major, uint8_t current_mark) {
  reclaim_large_objects(major, current_mark);
  size_classes = {};
  size_t live_bytes = old_large_bytes;
  usage.old_objects = large_objects.size();
  std::erase_if(used_pages, [&](Page* page) {
    page->cursor = 0;
    if (major) std::memset(page->earlier_marks, 0, sizeof page->earlier_marks);
    if (page->marked_count == 0) {
      cells_in_pages -= std::exchange(page->cell_count, 0);
      delete[] std::exchange(page->mirrors, nullptr);
      free_pages.push_back(page);
      return true;
    }
    usage.old_objects += page->marked_count;
    live_bytes += size_t{page->marked_count} * page->cell_bytes;
    // The scattered cells of a nearly full page cost more to find than they are worth.
    if (page->marked_count * 4 < page->cell_count * 3) {
      page->next = size_classes[page->size_class].with_room;
      size_classes[page->size_class].with_room = page;
    }
    return false;
  });
  usage.pages = used_pages.size();
  usage.freed_objects = usage.total_objects - usage.old_objects;
  usage.bytes_since_collection = 0;
  return live_bytes;
}

HeapObject* find_object(uintptr_t address) {
  if (std::ranges::binary_search(chunks, address & ~(kChunkBytes - 1)) && !is_among_first_blocks(address)) {
    const auto* pointer = reinterpret_cast<const char*>(address);
    Page& page = Page::containing(pointer);
    if (page.cell_count == 0 || pointer < page.cells()) return nullptr;
    const uint32_t index = page.index_of(pointer);
    if (index >= page.cell_count || !page.holds_object(index)) return nullptr;
    return reinterpret_cast<HeapObject*>(page.cell(index));
  }
  auto after = large_objects.upper_bound(address);
  if (after == large_objects.begin()) return nullptr;
  --after;
  return address < after->first + after->second ? reinterpret_cast<HeapObject*>(after->first) : nullptr;
}

size_t count_cells() { return large_objects.size() + cells_in_pages; }

size_t size_of(const HeapObject& object) {
  if ((object.header.gc & RVM_GC_LARGE) != 0) return large_objects.at(reinterpret_cast<uintptr_t>(&object));
  return Page::containing(&object).cell_bytes;
}

void each_allocated(void (*visit)(HeapObject&, void* context), void* context) {
  for (Page* page : used_pages) {
    for (uint32_t index = 0; index < page->cell_count; ++index) {
      if (page->holds_object(index)) visit(*reinterpret_cast<HeapObject*>(page->cell(index)), context);
    }
  }
  for (const auto& entry : large_objects) visit(*reinterpret_cast<HeapObject*>(entry.first), context);
}

size_t rounded_size(size_t bytes) {
  if (bytes <= size_t{RVM_MAX_INLINE_WORDS} * 8) return std::max<size_t>((bytes + 7) & ~size_t{7}, 16);
  return bytes > kLargestCell ? bytes : kCellBytes[size_class_for(bytes)];
}

void* allocate_uncommon_size(size_t bytes, RvmValue header) {
  void* cell = nullptr;
  if (bytes > kLargestCell) {
    cell = allocate_large(bytes);
  } else {
    const unsigned size_class = size_class_for(bytes);
    RvmFreeRun& run = rvm_machine.free_runs[size_class];
    if (run.next == run.end) {
      cell = rvm_allocate_in_new_run(size_class);
    } else {
      cell = run.next;
      run.next += kCellBytes[size_class];
    }
  }
  *static_cast<RvmValue*>(cell) = header;
  if (bytes > kLargestCell) static_cast<RvmHeader*>(cell)->gc = RVM_GC_LARGE;
  return cell;
}

void note_external_growth(size_t bytes) { count_allocation(bytes, 0); }

extern "C" void* rvm_allocate_in_new_run(unsigned size_class) {
  Page*& page = size_classes[size_class].current;
  uint32_t first = page == nullptr ? 0 : find_cell(*page, page->cursor, false);
  if (page == nullptr || first == page->cell_count) {
    page = &take_page(size_class);
    first = find_cell(*page, 0, false);
  }
  page->cursor = usage.single_cell_runs ? first + 1 : find_cell(*page, first, true);
  rvm_machine.free_runs[size_class] = {page->cell(first + 1), page->cell(page->cursor)};
  count_allocation(size_t{page->cursor - first} * page->cell_bytes, page->cursor - first);
  return page->cell(first);
}

}  // namespace rvm::heap
