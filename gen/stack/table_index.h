// Finds the entries of one of a Code's tables by their hash. Most tables are short, and for those it allocates nothing.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

namespace rvm::stack {

class TableIndex {
 public:
  // The position of the entry that `is_wanted` accepts, or else `next`, where the caller is to add it.
  template <class Test>
  uint32_t find_or_add(size_t hash, uint32_t next, const Test& is_wanted) {
    for (uint32_t index = 0; index < first_count_; ++index) {
      if (first_[index].hash == hash && is_wanted(first_[index].position)) return first_[index].position;
    }
    if (first_count_ < first_.size()) {
      first_[first_count_++] = {hash, next};
      return next;
    }
    for (auto [entry, end] = later_.equal_range(hash); entry != end; ++entry) {
      if (is_wanted(entry->second)) return entry->second;
    }
    return later_.emplace(hash, next)->second;
  }

 private:
  struct Entry {
    size_t hash;
    uint32_t position;
  };

  std::array<Entry, 16> first_ = {};
  uint32_t first_count_ = 0;
  std::unordered_multimap<size_t, uint32_t> later_;
};

}  // namespace rvm::stack
