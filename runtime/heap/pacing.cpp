#include "runtime/heap/pacing.h"

#include <algorithm>
#include <utility>

namespace rvm::heap {
namespace {

constexpr size_t kLargestNurseryOfSmallHeap = 16 << 20;
constexpr size_t kLargestNursery = 128 << 20;
constexpr size_t kNurseryPerRescannedObject = 1 << 10;
// Up to this size, the heap is not kept tight at the cost of time.
constexpr size_t kSmallHeap = 64 << 20;
// What an application loads all stays, and marking its code costs far more than the size of its objects suggests.
constexpr size_t kRoomWhileLoading = 8 << 20;
// A server's slowest requests are those that meet a major collection, so some memory is spent to keep these rare.
constexpr double kShareOfFrequentMajors = 0.005;
constexpr size_t kRoomAgainstFrequentMajors = 16 << 20;

}  // namespace

bool Pacing::needs_major(size_t young_bytes) const {
  if (old_bytes_ + young_bytes < kSmallHeap) return old_bytes_ >= old_limit_;
  // What overshot the nursery is one large object, which was made a moment ago and so will live.
  const size_t overshoot = young_bytes - std::min(young_bytes, nursery_);
  const auto survivors = static_cast<size_t>(survival_ * static_cast<double>(young_bytes));
  return old_bytes_ + std::max(survivors, overshoot) >= old_limit_;
}

void Pacing::learn_from(const CollectionRecord& record) {
  record.is_major ? learn_from_major(record) : learn_from_minor(record);
  old_bytes_ = record.old_bytes;
  last_end_ = record.end;

  // A nursery in proportion to what each collection scans again keeps that cost linear.
  const size_t for_objects = record.objects_without_barriers * kNurseryPerRescannedObject;
  const size_t for_rescans = std::max(old_bytes_ / 6, std::min(for_objects, kLargestNurseryOfSmallHeap));
  nursery_ = std::clamp(for_rescans, least_nursery_, kLargestNursery);

  // Its survivors should not take the old generation far past its limit.
  const size_t ceiling = std::max(old_limit_, kSmallHeap);
  const size_t room = std::max(ceiling - std::min(old_bytes_, ceiling), nursery_ / 4);
  if (survival_ * static_cast<double>(nursery_) > static_cast<double>(room)) {
    nursery_ = static_cast<size_t>(static_cast<double>(room) / survival_);
  }
}

// Marking a large heap that is only growing finds nothing, so it is given more room than one that makes garbage.
void Pacing::learn_from_major(const CollectionRecord& record) {
  const size_t live = record.old_bytes;
  const bool found_little = live > record.old_bytes_before - record.old_bytes_before / 16;
  const bool is_growing = found_little && last_live_bytes_ > kSmallHeap && live > last_live_bytes_ + live / 16;
  last_live_bytes_ = live;
  size_t room = is_growing ? live * 2 / 3 : live / 5;
  if (found_little) room = std::max(room, std::min(live, kRoomWhileLoading));
  const double share_of_time = (record.end - record.start) / (record.end - std::exchange(last_major_end_, record.end));
  if (!found_little && share_of_time > kShareOfFrequentMajors) {
    room = std::max(room, std::min(live, kRoomAgainstFrequentMajors));
  }
  old_limit_ = std::max(kSmallestOldLimit, live + room);
  survival_ *= 0.95;  // Only a minor collection can measure it.
}

// A small nursery stays in the cache, but each collection has a cost that does not shrink with it.
void Pacing::learn_from_minor(const CollectionRecord& record) {
  const double share_of_time = (record.end - record.start - record.seconds_in_destructors) / (record.end - last_end_);
  if (share_of_time > 0.1) least_nursery_ = std::min(least_nursery_ + least_nursery_ / 4, kLargestNurseryOfSmallHeap);
  if (share_of_time < 0.04) least_nursery_ = std::max(least_nursery_ - least_nursery_ / 4, kSmallestNursery);
  const size_t survivors = std::max(record.old_bytes, record.old_bytes_before) - record.old_bytes_before;
  survival_ = std::min(static_cast<double>(survivors) / static_cast<double>(record.young_bytes + 1), 1.0);
}

}  // namespace rvm::heap
