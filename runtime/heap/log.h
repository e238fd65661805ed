// Watching the collector: --gc-log, which prints a line for each collection, and the flag that the profiler reads.
#pragma once

#include <ctime>

#include "runtime/heap/pacing.h"

namespace rvm::heap {

inline volatile bool is_collecting = false;

// That of the thread that runs Ruby, so that a busy machine does not make collections look costly.
double processor_seconds();
void follow_processor_clock(clockid_t next);  // When another thread is to run Ruby.
void start_logging();
void log_collection(const CollectionRecord& record, size_t next_nursery_bytes);

}  // namespace rvm::heap
