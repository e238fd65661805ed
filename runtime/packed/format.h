// The layout of an executable that `rvm --compile` writes. docs/shipping.md has the picture.
//
// The launcher, the runtime and the writer come from one build, so the format has no versions. The launcher includes
// this too, and has no C library.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstddef>
#include <cstdint>

namespace rvm::packed {

constexpr size_t kSmallestPageSize = 4096;
constexpr size_t kHeaderOffset = 3 * kSmallestPageSize;  // The launcher lies before it.
constexpr size_t kMostPreloads = 12;

struct Extent {
  uint64_t offset;
  uint64_t size;
};

struct Header {
  uint64_t file_size;
  uint64_t runtime_offset;  // Of rvm's own executable, at the start of a page of any size.
  Extent index;             // Entries, in the order of their names.
  uint64_t has_extensions;
  uint64_t preload_count;
  Extent preloads[kMostPreloads];  // The shared libraries that the runtime cannot start without, then interposer.c.
};

struct Entry {
  Extent name;
  Extent stored;  // It is compressed with Zstandard if this is smaller than `size`.
  uint64_t size;
  uint64_t mode;  // As in `struct stat`.
};

// A checksum is taken a block at a time.
using Checksum = uint64_t;
constexpr size_t kChecksumBlock = 64 << 10;
inline Checksum add_block(Checksum so_far, const char* block, size_t size) {
  return XXH3_64bits_withSeed(block, size, so_far);
}

// The end of the file.
constexpr size_t kHeadSize = 3 * kChecksumBlock;  // The launcher, the header, and the tables that link the runtime.
struct Trailer {
  Checksum of_head;
  Checksum of_all;  // Of everything before it.
};

// What the launcher leaves for the runtime. Its address is in the auxiliary vector, which no child inherits.
constexpr unsigned long kHandoverTag = 0x72766d;
struct Handover {
  const char* file;        // All of it, mapped.
  void (*finish_check)();  // See launcher/check.h.
  int64_t modified;
  bool (*serve_descriptor_paths)(int count);  // Null if /proc is mounted. See launcher/without_proc.h.
  int preload_count;
  int preload_descriptors[kMostPreloads];
  const char* preload_variable;  // The entry that the launcher has added to the environment.
};

}  // namespace rvm::packed
