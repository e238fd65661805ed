#include "runtime/heap/chunks.h"

#include <sys/mman.h>

namespace rvm::heap {
namespace {

char* map_chunk() {
  void* mapping = mmap(nullptr, 2 * kChunkBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  char* start = static_cast<char*>(mapping);
  char* chunk = start + (-reinterpret_cast<uintptr_t>(start) & (kChunkBytes - 1));
  if (chunk != start) munmap(start, chunk - start);
  munmap(chunk + kChunkBytes, start + kChunkBytes - chunk);
  return chunk;
}

char* as_huge_page(char* chunk) {
  if (chunk != nullptr) madvise(chunk, kChunkBytes, MADV_HUGEPAGE);
  return chunk;
}

char* first_chunk() {
  static char* const chunk = as_huge_page(map_chunk());
  return chunk;
}

std::span<char> part_of(char* chunk, size_t offset, size_t size) {
  return chunk != nullptr ? std::span(chunk + offset, size) : std::span<char>();
}

}  // namespace

std::span<char> take_chunk() {
  constexpr size_t kChunksOfShortScript = 4;  // It should not pay in memory for huge pages that it hardly uses.
  static size_t count = 0;
  if (++count == 1) return part_of(first_chunk(), 0, kChunkBytes - kFirstBlocksBytes);
  return part_of(count <= kChunksOfShortScript ? map_chunk() : as_huge_page(map_chunk()), 0, kChunkBytes);
}

std::span<char> room_for_first_blocks() {
  const std::span<char> room = part_of(first_chunk(), kChunkBytes - kFirstBlocksBytes, kFirstBlocksBytes);
  if (!room.empty()) first_blocks_address = reinterpret_cast<uintptr_t>(room.data());
  return room;
}

}  // namespace rvm::heap
