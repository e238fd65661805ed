// mimalloc's own `operator new` ends the process when memory runs out. This one throws, which becomes NoMemoryError.
//
// It also hands out the block that was freed last. mimalloc goes through a whole page before it uses one again, so the
// compiler's many short-lived blocks would each be a miss in the processor's cache. For the first blocks, see chunks.h.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>
#include <utility>

#include "runtime/heap/chunks.h"

namespace {

constexpr size_t kStepBytes = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr size_t kLargestKept = 1024;

struct RecentBlocks {
  size_t count;
  std::array<void*, 15> blocks;
};

constinit std::array<RecentBlocks, kLargestKept / kStepBytes + 1> recent_blocks = {};  // By size in steps.
constinit std::span<char> first_room;
constinit bool uses_first_blocks = true;
constinit thread_local bool is_first_thread = false;  // Only it uses the three above.

#ifndef __SANITIZE_ADDRESS__
[[gnu::constructor(101)]] void start_first_thread() {
  is_first_thread = true;
  first_room = rvm::heap::room_for_first_blocks();
}
#endif

size_t steps_for(size_t bytes) { return (bytes + kStepBytes - 1) / kStepBytes; }
bool is_first_block(const void* memory) {
  return rvm::heap::is_among_first_blocks(reinterpret_cast<uintptr_t>(memory));
}

void* take_first_block(size_t bytes, size_t alignment) {
  if (!is_first_thread || first_room.size() <= bytes) return nullptr;
  void* block = first_room.data();
  size_t left = first_room.size();
  if (std::align(alignment, bytes + 1, block, left) == nullptr) return nullptr;
  first_room = first_room.last(left - std::max<size_t>(bytes, 1));
  return block;
}

void* allocate(size_t bytes) {
  if (bytes <= kLargestKept) {
    RecentBlocks& recent = recent_blocks[steps_for(bytes)];
    if (is_first_thread && recent.count != 0) return recent.blocks[--recent.count];
    bytes = steps_for(bytes) * kStepBytes;
  }
  return take_first_block(bytes, kStepBytes) ?: std::malloc(bytes);
}

void release(void* memory) {
  if (!is_first_block(memory)) std::free(memory);
}

}  // namespace

void rvm::heap::stop_using_first_blocks() {
  if (!std::exchange(uses_first_blocks, false)) return;
  first_room = {};
  for (RecentBlocks& recent : recent_blocks) {
    const auto first = recent.blocks.begin();
    recent.count = std::remove_if(first, first + recent.count, is_first_block) - first;
  }
}

void* operator new(std::size_t bytes) {
  void* memory = allocate(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

// These have to match the `operator delete` below, whoever else defines one.
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return allocate(bytes); }

void* operator new[](std::size_t bytes) { return operator new(bytes); }
void* operator new[](std::size_t bytes, const std::nothrow_t&) noexcept { return allocate(bytes); }

void operator delete(void* memory) noexcept { release(memory); }
void operator delete[](void* memory) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t) noexcept { release(memory); }

void operator delete(void* memory, std::size_t bytes) noexcept {
  if (memory == nullptr || bytes > kLargestKept || !is_first_thread) return release(memory);
  RecentBlocks& recent = recent_blocks[steps_for(bytes)];
  if (recent.count == recent.blocks.size() || (!uses_first_blocks && is_first_block(memory))) return release(memory);
  recent.blocks[recent.count++] = memory;
}

void* operator new(std::size_t bytes, std::align_val_t wanted) {
  const auto alignment = static_cast<std::size_t>(wanted);
  void* memory = take_first_block(bytes, alignment) ?: std::aligned_alloc(alignment, bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }
