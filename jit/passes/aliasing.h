// Which writes can change which reads.
//
// The answers err towards "may change", which costs only speed.
#pragma once

#include <optional>

#include "jit/ir/function.h"

namespace rvm::jit {

// What a node reads. Equal locations hold the same value at any one time.
struct Location {
  Op op;  // Of the reader.
  Areas areas = 0;
  uint32_t key = 0;
  int64_t number = 0;
  Node* base = nullptr;
  Node* index = nullptr;

  bool operator==(const Location& other) const {
    return op == other.op && number == other.number && base == other.base && index == other.index;
  }
};

inline bool is_memory_read(const Node& node) { return node.reads != 0 && node.has(kMovable); }
Location location_read_by(const Node& reader);
// Empty unless the node writes exactly one location.
std::optional<Location> location_written_by(const Node& writer);

bool may_change(const Node& writer, const Location& location);

std::vector<Node*> writers_in(const Loop& loop);

}  // namespace rvm::jit
