// Keeps what has an effect and whatever that uses.
#include "jit/passes/passes.h"

namespace rvm::jit {

void remove_dead_code(Function& function) {
  std::vector<bool> live(function.node_count());
  std::vector<Node*> unvisited;
  const auto keep = [&](Node* node) {
    if (node == nullptr || live[node->id]) return;
    live[node->id] = true;
    unvisited.push_back(node);
  };
  function.each_node([&](Node* node) {
    if (!node->has(kRemovable)) keep(node);
  });
  for (const Loop& loop : function.loops) keep(loop.header->entry_state);
  while (!unvisited.empty()) {
    const Node* node = unvisited.back();
    unvisited.pop_back();
    for (Node* input : node->inputs) keep(input);
    keep(node->state);
  }
  function.each_node([&](Node* node) { node->removed = !live[node->id]; });
  function.tidy();
}

}  // namespace rvm::jit
