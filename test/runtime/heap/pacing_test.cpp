// How much the old generation may grow before the next major collection.
#include "runtime/heap/pacing.h"

#include "test/support/catch.h"

namespace rvm::heap {
namespace {

constexpr size_t kMegabyte = 1 << 20;

// In megabytes, after a major collection of 10 ms that found garbage, in a program that had run for `seconds`.
size_t room_after_major(size_t live_megabytes, double seconds) {
  const size_t live = live_megabytes * kMegabyte;
  Pacing pacing;
  CollectionRecord record = {};
  record.is_major = true;
  record.start = seconds;
  record.end = seconds + 0.01;
  record.old_bytes_before = 2 * live;
  record.old_bytes = live;
  pacing.learn_from(record);

  record.is_major = false;
  while (!pacing.needs_major(0)) {
    record.young_bytes = 100 * kMegabyte;
    record.old_bytes_before = record.old_bytes;
    record.old_bytes += kMegabyte;
    record.start = record.end += 1;
    pacing.learn_from(record);
  }
  return (record.old_bytes - live) / kMegabyte;
}

TEST_CASE("a heap whose major collections are rare is kept tight", "[pacing]") {
  CHECK(room_after_major(10, 60) == 2);
  CHECK(room_after_major(40, 60) == 8);
}

TEST_CASE("frequent major collections win a bounded amount of room", "[pacing]") {
  CHECK(room_after_major(10, 0.3) == 10);
  CHECK(room_after_major(40, 0.3) == 16);
  CHECK(room_after_major(200, 0.3) == 40);
}

}  // namespace
}  // namespace rvm::heap
