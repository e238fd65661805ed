// The cold end of a unit. Guards that need the same raw values jump to one label, which stores them for a single call.
#pragma once

#include "jit/emit/expressions.h"

namespace rvm::jit {

class ExitWriter {
 public:
  ExitWriter(Expressions& expressions, ExitTable& table) : expressions_(expressions), table_(table) {}

  // The statement that takes the node's exit.
  std::string jump_for(const Node& node, ExitReason reason);

  const std::string& labels() const { return labels_; }
  size_t most_raw_values() const { return most_raw_values_; }

 private:
  uint32_t add_state(const Node& state);
  ExitValue describe(const Node* value, ExitState& state);

  Expressions& expressions_;
  ExitTable& table_;
  std::unordered_map<const Node*, uint32_t> states_;
  std::unordered_map<std::string, size_t> labels_by_stores_;
  std::vector<size_t> label_of_state_;
  std::string labels_;
  size_t most_raw_values_ = 1;

  // Of the state being added.
  std::vector<const Node*> raw_values_;
  std::vector<int64_t> removed_objects_;
};

}  // namespace rvm::jit
