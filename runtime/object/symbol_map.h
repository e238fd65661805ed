// A small table from symbols to T, in insertion order: methods, constants, shape transitions.
//
// Its keys become permanent Symbols. It does not trace its values: the owner does.
#pragma once

#include <iterator>
#include <vector>

#include "runtime/object/symbol.h"

namespace rvm {

template <class T>
class SymbolMap {
 public:
  struct Entry {
    Symbol name;
    T value;
  };

  // Steps over the entries that were removed, which have no name.
  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Entry;
    using difference_type = std::ptrdiff_t;
    using pointer = Entry*;
    using reference = Entry&;

    Iterator(Entry* next, Entry* end) : next_(next), end_(end) { skip_removed(); }
    Entry& operator*() const { return *next_; }
    bool operator==(const Iterator&) const = default;
    Iterator& operator++() {
      ++next_;
      skip_removed();
      return *this;
    }

   private:
    void skip_removed() {
      while (next_ != end_ && !next_->name) ++next_;
    }

    Entry* next_;
    Entry* end_;
  };

  // Valid until the next insertion or removal.
  T* find(Symbol name) {
    if (index_.empty()) {
      for (Entry& entry : entries_) {
        if (entry.name == name) return &entry.value;
      }
      return nullptr;
    }
    const uint32_t position = slot_for(name);
    return position == 0 ? nullptr : &entries_[position - 1].value;
  }

  T& operator[](Symbol name) {
    if (T* found = find(name)) return *found;
    entries_.push_back({make_permanent(name), T{}});
    if (entries_.size() > kLinearLimit) {
      if (entries_.size() * 2 > index_.size()) rebuild_index();
      slot_for(name) = static_cast<uint32_t>(entries_.size());
    }
    return entries_.back().value;
  }

  bool erase(Symbol name) {
    if (index_.empty()) return std::erase_if(entries_, [&](const Entry& entry) { return entry.name == name; }) != 0;
    const uint32_t position = slot_for(name);
    if (position == 0) return false;
    entries_[position - 1] = {};
    if (++removed_ * 2 > entries_.size()) compact();
    return true;
  }

  size_t size() const { return entries_.size() - removed_; }
  Iterator begin() { return {entries_.data(), entries_.data() + entries_.size()}; }
  Iterator end() { return {entries_.data() + entries_.size(), entries_.data() + entries_.size()}; }

 private:
  static constexpr size_t kLinearLimit = 8;

  uint32_t& slot_for(Symbol name) {
    const size_t mask = index_.size() - 1;
    size_t slot = (name.id * 0x9e3779b1U >> 8) & mask;
    while (index_[slot] != 0 && entries_[index_[slot] - 1].name != name) slot = (slot + 1) & mask;
    return index_[slot];
  }

  void compact() {
    std::erase_if(entries_, [](const Entry& entry) { return !entry.name; });
    removed_ = 0;
    index_.clear();
    if (entries_.size() > kLinearLimit) rebuild_index();
  }

  void rebuild_index() {
    size_t size = 4 * kLinearLimit;
    while (size < entries_.size() * 3) size *= 2;
    index_.assign(size, 0);
    for (uint32_t position = 0; position < entries_.size(); ++position) {
      if (entries_[position].name) slot_for(entries_[position].name) = position + 1;
    }
  }

  std::vector<Entry> entries_;
  std::vector<uint32_t> index_;  // Open addressing; positions count from 1. Empty up to the linear limit.
  uint32_t removed_ = 0;
};

}  // namespace rvm
