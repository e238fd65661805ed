// Watching the collector: --gc-log, which prints a line for each collection, and the flag that the profiler reads.
#pragma once

#include "runtime/heap/pacing.h"

namespace rvm::heap {

inline volatile bool is_collecting = false;

double processor_seconds();  // This thread's, so that a busy machine does not make collections look costly.
void start_logging();
void log_collection(const CollectionRecord& record, size_t next_nursery_bytes);

}  // namespace rvm::heap
