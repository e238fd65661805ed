// Folds every node again now that its inputs may be simpler, drops the edges that can no longer be taken, and joins
// blocks that follow one another.
#include <algorithm>

#include "jit/passes/passes.h"

namespace rvm::jit {
namespace {

void keep_only_successor(BasicBlock* block, BasicBlock* kept) {
  for (BasicBlock* successor : std::vector(block->successors)) {
    if (successor != kept) Function::disconnect(block, successor);
  }
}

// The successor that the block's end always picks, if there is one.
BasicBlock* certain_successor(BasicBlock* block) {
  Node* end = block->end();
  if (end->op == Op::Branch && end->inputs[0]->op == Op::Not) {
    end->inputs[0] = end->inputs[0]->inputs[0];
    end->number = -end->number;
    std::swap(block->successors[0], block->successors[1]);
  }
  if ((end->op != Op::Branch && end->op != Op::Switch) || !end->inputs[0]->is_constant()) return nullptr;
  if (end->op == Op::Branch) return block->successors[end->inputs[0]->is_truth(true) ? 0 : 1];
  const auto cases = end->inputs.begin() + 1;
  return block->successors[std::find(cases, end->inputs.end(), end->inputs[0]) - cases];
}

bool always_fails(const Node* node) {
  return (node->op == Op::Guard || node->op == Op::Checked) && node->inputs.back()->is_truth(false);
}

// True if another round may find more.
bool simplify(Function& function, BasicBlock* block) {
  bool changed = false;
  for (Node* phi : block->phis) {
    refresh(phi);
    if (Node* only = fold(function, phi); only != phi) {
      phi->replacement = only;
      changed = true;
    }
  }
  for (size_t index = 0; index < block->nodes.size(); ++index) {
    Node* node = block->nodes[index];
    refresh(node);
    if (Node* simpler = fold(function, node); simpler != node) {
      node->replacement = simpler;
      changed = true;
    } else if (always_fails(node)) {
      node->become(Op::Exit, {});
      block->nodes.resize(index + 1);
      keep_only_successor(block, nullptr);
      return true;
    }
  }
  BasicBlock* successor = certain_successor(block);
  if (successor == nullptr) return changed;
  block->end()->become(Op::Jump, {});
  keep_only_successor(block, successor);
  return true;
}

void absorb_successors(BasicBlock* block) {
  while (block->successors.size() == 1 && block->successors[0]->predecessors.size() == 1) {
    BasicBlock* next = block->successors[0];
    block->nodes.pop_back();
    for (Node* node : next->nodes) node->block = block;
    block->nodes.insert(block->nodes.end(), next->nodes.begin(), next->nodes.end());
    block->successors = std::move(next->successors);
    for (BasicBlock* successor : block->successors) std::ranges::replace(successor->predecessors, next, block);
    next->successors.clear();
    next->predecessors.clear();
  }
}

}  // namespace

void propagate_constants(Function& function) {
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock* block : function.blocks) changed = simplify(function, block) || changed;
    function.analyse();
    function.tidy();
  }
  for (BasicBlock* block : function.blocks) absorb_successors(block);
  function.analyse();
  for (BasicBlock* block : function.blocks) {
    if (!block->is_loop_header()) block->entry_state = nullptr;
  }
}

}  // namespace rvm::jit
