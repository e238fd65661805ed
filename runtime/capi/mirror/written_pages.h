// Finds out which pages of a buffer in the heap have been written to, by protecting them.
//
// RARRAY_ASET and RARRAY_PTR do not say where they write. Comparing a whole long Array each time would make loops
// quadratic.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <functional>

namespace rvm::capi {

inline size_t page_bytes() {
  static const size_t kBytes = getpagesize();
  return kBytes;
}

// The buffer starts a page and owns the whole of its last one. It is known to be unwritten. Only a few are tracked at
// once, and this may end the tracking of another or do nothing.
void track_writes(void* buffer, size_t bytes);
void stop_tracking_writes(const void* buffer);
void stop_tracking_dead_buffers();  // From a weak cleaner.

// Visits at least the pages written since the last visit. False if the buffer is not tracked.
bool each_written_page(const void* buffer, const std::function<void(size_t page)>& visit);

bool allow_tracked_write(const void* address);  // For the handler of SIGSEGV. False if that has another cause.

}  // namespace rvm::capi
