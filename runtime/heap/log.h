// --gc-log: a line on standard error for each collection.
#pragma once

#include "runtime/heap/pacing.h"

namespace rvm::heap {

double processor_seconds();  // This thread's, so that a busy machine does not make collections look costly.
void start_logging();
void log_collection(const CollectionRecord& record, size_t next_nursery_bytes);

}  // namespace rvm::heap
