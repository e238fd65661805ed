// Finds the entries of a table of names or literals. Most tables are short, and for those it neither hashes nor
// allocates.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace rvm::syntax {

class TableIndex {
 public:
  // What equal entries have in common. Only its hash is kept.
  struct Key {
    uint32_t hash() const { return (std::hash<std::string_view>()(text) + number) * 0x9e3779b97f4a7c15 >> 32; }

    std::string_view text;
    uint64_t number = 0;
  };

  // The earliest position that `is_wanted` accepts.
  template <class Test>
  std::optional<uint32_t> find(Key key, const Test& is_wanted) const {
    for (uint32_t index = 0; index < first_count_; ++index) {
      if (is_wanted(first_[index])) return first_[index];
    }
    if (later_.empty()) return std::nullopt;
    const uint32_t hash = key.hash();
    for (size_t slot = first_slot(hash); later_[slot].is_used(); slot = next_slot(slot)) {
      if (later_[slot].hash == hash && is_wanted(later_[slot].position)) return later_[slot].position;
    }
    return std::nullopt;
  }

  // For an entry that `find` does not have.
  void add(Key key, uint32_t position) {
    if (first_count_ < first_.size()) {
      first_[first_count_++] = position;
      return;
    }
    if (++later_count_ * 2 > later_.size()) grow();
    place({key.hash(), position});
  }

 private:
  struct Slot {
    bool is_used() const { return position != UINT32_MAX; }

    uint32_t hash = 0;
    uint32_t position = UINT32_MAX;
  };

  size_t first_slot(uint32_t hash) const { return hash & (later_.size() - 1); }
  size_t next_slot(size_t slot) const { return (slot + 1) & (later_.size() - 1); }

  void place(Slot entry) {
    size_t slot = first_slot(entry.hash);
    while (later_[slot].is_used()) slot = next_slot(slot);
    later_[slot] = entry;
  }

  void grow() {
    std::vector<Slot> earlier(later_.empty() ? 64 : later_.size() * 4);
    earlier.swap(later_);
    for (const Slot entry : earlier) {
      if (entry.is_used()) place(entry);
    }
  }

  std::array<uint32_t, 12> first_ = {};
  uint32_t first_count_ = 0;
  size_t later_count_ = 0;
  std::vector<Slot> later_;  // Open addressing.
};

}  // namespace rvm::syntax
