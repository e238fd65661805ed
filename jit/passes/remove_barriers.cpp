// An object is young until the next collection, and collections happen only at polls and in calls. So a store into an
// object made since the last of those needs no barrier.
#include <algorithm>
#include <unordered_map>

#include "jit/passes/passes.h"

namespace rvm::jit {

void remove_barriers(Function& function) {
  using Objects = std::vector<const Node*>;
  const auto holds = [](const Objects& objects, const Node* node) { return std::ranges::count(objects, node) != 0; };
  std::unordered_map<const BasicBlock*, Objects> young_at_end;
  for (BasicBlock* block : function.blocks) {
    Objects young;
    if (!block->predecessors.empty() && !block->is_loop_header()) young = young_at_end[block->predecessors[0]];
    for (const BasicBlock* predecessor : block->predecessors) {
      std::erase_if(young, [&](const Node* object) { return !holds(young_at_end[predecessor], object); });
    }
    for (Node* node : block->nodes) {
      if (node->has(kCalls) || node->op == Op::Poll || node->op == Op::PollAtEntry) young.clear();
      if (node->is_allocation()) young.push_back(node);
      if (node->op == Op::Barrier) node->removed = holds(young, node->inputs[0]->underlying());
    }
    young_at_end[block] = std::move(young);
  }
  function.tidy();
}

}  // namespace rvm::jit
