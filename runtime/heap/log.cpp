#include "runtime/heap/log.h"

#include <chrono>
#include <cstdio>
#include <optional>

namespace rvm::heap {
namespace {

std::optional<double> logging_since;

double megabytes(size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

}  // namespace

double monotonic_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void start_logging() { logging_since = monotonic_seconds(); }

void log_collection(const CollectionRecord& record, size_t next_nursery_bytes) {
  if (!logging_since) return;
  std::fprintf(stderr, "rvm gc %9.3fs: %s in %.2f ms, young %.1f MB, old %.1f -> %.1f MB, next after %.1f MB\n",
               record.start - *logging_since, record.is_major ? "major" : "minor", (record.end - record.start) * 1000,
               megabytes(record.young_bytes), megabytes(record.old_bytes_before), megabytes(record.old_bytes),
               megabytes(next_nursery_bytes));
}

}  // namespace rvm::heap
