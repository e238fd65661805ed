#include "runtime/heap/log.h"

#include <cstdio>
#include <ctime>
#include <optional>

namespace rvm::heap {
namespace {

std::optional<double> logging_since;

double megabytes(size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

clockid_t processor_clock = CLOCK_THREAD_CPUTIME_ID;
double clock_offset = 0;

}  // namespace

double processor_seconds() {
  timespec used = {};
  clock_gettime(processor_clock, &used);
  return clock_offset + static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

void follow_processor_clock(clockid_t next) {
  const double before = processor_seconds();
  processor_clock = next;
  clock_offset += before - processor_seconds();
}

void start_logging() { logging_since = processor_seconds(); }

void log_collection(const CollectionRecord& record, size_t next_nursery_bytes) {
  if (!logging_since) return;
  std::fprintf(stderr, "rvm gc %9.3fs: %s in %.2f ms, young %.1f MB, old %.1f -> %.1f MB, next after %.1f MB\n",
               record.start - *logging_since, record.is_major ? "major" : "minor", (record.end - record.start) * 1000,
               megabytes(record.young_bytes), megabytes(record.old_bytes_before), megabytes(record.old_bytes),
               megabytes(next_nursery_bytes));
}

}  // namespace rvm::heap
