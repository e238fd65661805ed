#include "runtime/core/regexp/pattern/code_set.h"

#include <algorithm>

namespace rvm::pattern {

bool CodeSet::contains(uint32_t code) const { return overlaps({code, code}); }

bool CodeSet::overlaps(Range range) const {
  const auto found = std::ranges::lower_bound(ranges_, range.first, {}, &Range::last);
  return found != ranges_.end() && found->first <= range.last;
}

void CodeSet::add(Range range) {
  const auto first = std::ranges::lower_bound(ranges_, range.first - 1L, {}, &Range::last);
  auto end = first;
  for (; end != ranges_.end() && end->first <= range.last + 1L; ++end) {
    range = {std::min(range.first, end->first), std::max(range.last, end->last)};
  }
  ranges_.insert(ranges_.erase(first, end), range);
}

void CodeSet::add(const CodeSet& other) {
  if (empty()) {
    ranges_ = other.ranges_;
    return;
  }
  for (const Range range : other.ranges_) add(range);
}

CodeSet CodeSet::inverse() const {
  CodeSet result;
  result.ranges_.reserve(ranges_.size() + 1);
  uint32_t next = 0;
  for (const Range range : ranges_) {
    if (range.first > next) result.ranges_.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (empty() || ranges_.back().last != kLast) result.ranges_.push_back({next, kLast});
  return result;
}

CodeSet CodeSet::intersection(const CodeSet& other) const {
  CodeSet result;
  auto left = ranges_.begin();
  auto right = other.ranges_.begin();
  while (left != ranges_.end() && right != other.ranges_.end()) {
    const Range common{std::max(left->first, right->first), std::min(left->last, right->last)};
    if (common.first <= common.last) result.ranges_.push_back(common);
    ++(left->last < right->last ? left : right);
  }
  return result;
}

}  // namespace rvm::pattern
