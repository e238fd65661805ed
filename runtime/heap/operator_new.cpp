// mimalloc's own `operator new` ends the process when memory runs out. This one throws, which becomes NoMemoryError.
//
// It also hands out the block that was freed last. mimalloc goes through a whole page before it uses one again, so the
// compiler's many short-lived blocks would each be a miss in the processor's cache.
#include <array>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t kWordBytes = sizeof(void*);
constexpr size_t kLargestKept = 1024;

struct RecentBlocks {
  size_t count;
  std::array<void*, 15> blocks;
};

constinit std::array<RecentBlocks, kLargestKept / kWordBytes + 1> recent_blocks = {};  // By size in words.
constinit thread_local bool owns_recent_blocks = false;

#ifndef __SANITIZE_ADDRESS__
[[gnu::constructor]] void give_recent_blocks_to_first_thread() { owns_recent_blocks = true; }
#endif

size_t words_for(size_t bytes) { return (bytes + kWordBytes - 1) / kWordBytes; }

void* allocate(size_t bytes) {
  if (bytes > kLargestKept) return std::malloc(bytes);
  RecentBlocks& recent = recent_blocks[words_for(bytes)];
  if (owns_recent_blocks && recent.count != 0) return recent.blocks[--recent.count];
  return std::malloc(words_for(bytes) * kWordBytes);
}

}  // namespace

void* operator new(std::size_t bytes) {
  void* memory = allocate(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

// It has to match the `operator delete` below, whoever else defines one.
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return allocate(bytes); }

void operator delete(void* memory) noexcept { std::free(memory); }

void operator delete(void* memory, std::size_t bytes) noexcept {
  if (memory == nullptr || bytes > kLargestKept || !owns_recent_blocks) return std::free(memory);
  RecentBlocks& recent = recent_blocks[words_for(bytes)];
  if (recent.count == recent.blocks.size()) return std::free(memory);
  recent.blocks[recent.count++] = memory;
}

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  void* memory = std::aligned_alloc(static_cast<std::size_t>(alignment), bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
