// The memory that the heap takes from the system, in pieces of the size of a huge page.
//
// The first chunk serves all of start-up, with one page fault in place of four hundred: its lower part holds the
// collector's first pages, and its upper part the first blocks of `operator new`, which never go back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace rvm::heap {

constexpr size_t kChunkBytes = 2 << 20;
constexpr size_t kFirstBlocksBytes = 832 << 10;

std::span<char> take_chunk();  // For the collector's pages. Empty if there is no memory.
std::span<char> room_for_first_blocks();

inline uintptr_t first_blocks_address = -kFirstBlocksBytes;
inline bool is_among_first_blocks(uintptr_t address) { return address - first_blocks_address < kFirstBlocksBytes; }

// From now on, `operator new` gives only what `free` would take too. Foreign C++ code may count on that.
void stop_using_first_blocks();

}  // namespace rvm::heap
