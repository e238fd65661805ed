// --gc-log: a line on standard error for each collection.
#pragma once

#include <cstddef>

namespace rvm::heap {

struct CollectionRecord {
  bool is_major;
  double start;  // Both in seconds of the monotonic clock.
  double end;
  size_t young_bytes;  // Allocated since the last collection.
  size_t old_bytes_before;
  size_t old_bytes;
  size_t next_nursery_bytes;
};

double monotonic_seconds();
void start_logging();
void log_collection(const CollectionRecord& record);

}  // namespace rvm::heap
