// The values that integers can take, as a walk over the blocks in order learns them.
//
// What is learnt from a guard or a branch holds only in the blocks that it dominates.
#pragma once

#include <optional>
#include <unordered_map>

#include "jit/ir/function.h"

namespace rvm::jit {

// Wide enough to hold the exact result of an operation that overflows.
struct Interval {
  __extension__ using Bound = __int128;

  static Interval word() { return {INT64_MIN, INT64_MAX}; }
  static Interval fixnum() { return {Value::kMinFixnum, Value::kMaxFixnum}; }

  bool is_within(const Interval& other) const { return low >= other.low && high <= other.high; }
  Interval clamped_to(const Interval& other) const { return {std::max(low, other.low), std::min(high, other.high)}; }

  Bound low;
  Bound high;
};

class Ranges {
 public:
  void enter(BasicBlock* block);
  void define(Node* node);  // Also learns from a guard.

  // All of these hold at the walk's current position.
  Interval of(Node* value) const;
  Interval exact_result(const Node& node) const;
  std::optional<bool> decide(const Node& condition) const;
  // How much a loop's phi grows at least in each iteration; empty if it may shrink.
  std::optional<Interval::Bound> least_growth(Node* phi) const;

 private:
  struct Fact {
    const BasicBlock* from;
    Interval range;
    const Node* less_than = nullptr;
  };

  void learn(const Node& condition, bool truth);
  void learn_order(Node* smaller, Node* larger, int gap);
  Interval range_of_phi(Node* phi) const;
  Interval range_in(Node* value, const BasicBlock* block) const;
  std::optional<Interval> change_since(Node* phi, Node* value, int depth) const;
  std::optional<Interval> change_per_iteration(Node* phi) const;
  bool is_less(Node* left, Node* right) const;

  const BasicBlock* block_ = nullptr;
  std::unordered_map<const Node*, Interval> ranges_;
  std::unordered_map<const Node*, std::vector<Fact>> facts_;
};

}  // namespace rvm::jit
