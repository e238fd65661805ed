// When to collect, and whether the old objects too: the trade between the collector's time and the program's memory.
//
// It only does arithmetic on what it is told, in processor time, so the load on the machine does not change it.
#pragma once

#include <cstddef>

namespace rvm::heap {

struct CollectionRecord {
  bool is_major;
  double start;  // Both in seconds of processor time.
  double end;
  size_t young_bytes;  // Allocated since the last collection.
  size_t old_bytes_before;
  size_t old_bytes;
  size_t objects_without_barriers;  // Every collection traces them again.
  double seconds_in_destructors;    // A larger nursery would not save these.
};

class Pacing {
 public:
  void learn_from(const CollectionRecord& record);

  size_t nursery_bytes() const { return nursery_; }  // To allocate before the next collection.
  bool needs_major(size_t young_bytes) const;

 private:
  static constexpr size_t kSmallestNursery = 2 << 20;
  static constexpr size_t kSmallestOldLimit = 2 << 20;

  void learn_from_major(const CollectionRecord& record);
  void learn_from_minor(const CollectionRecord& record);

  size_t nursery_ = kSmallestNursery;
  size_t least_nursery_ = kSmallestNursery;
  size_t old_bytes_ = 0;
  size_t last_live_bytes_ = 0;  // At a major collection.
  size_t old_limit_ = kSmallestOldLimit;
  double survival_ = 0;  // The share of young bytes that is expected to live.
  double last_end_ = 0;
  double last_major_end_ = 0;
};

}  // namespace rvm::heap
