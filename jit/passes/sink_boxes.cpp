// A box depends on nothing but its raw value, so it can be made just where it is needed, if that is on rarer paths than
// the one that computes the value.
#include <algorithm>
#include <map>

#include "jit/passes/passes.h"

namespace rvm::jit {
namespace {

struct Use {
  Node* user;  // The box goes before this node.
  Node** input;
};

void sink(Function& function, Node* box, const std::vector<Use>& uses) {
  std::map<uint32_t, Node*> copies;  // By block.
  for (const Use& use : uses) {
    BasicBlock* block = use.user->block;
    Node*& copy = copies[block->id];
    if (copy == nullptr) {
      copy = function.new_node(box->op, box->inputs, box->origin);
      copy->block = block;
      block->nodes.insert(std::ranges::find(block->nodes, use.user), copy);
    }
    *use.input = copy;
  }
  box->removed = true;
}

bool is_worth_sinking(const Node* box, const std::vector<Use>& uses) {
  return std::ranges::all_of(uses, [&](const Use& use) {
    const BasicBlock* block = use.user->block;
    return block != box->block && (block->loop == nullptr || block->loop->contains(box->block));
  });
}

void leave_new_floats_to_exits(Function& function) {
  std::vector<bool> is_needed(function.node_count());
  function.each_node([&](const Node* node) {
    if (node->op == Op::State || node->op == Op::Virtual) return;
    for (const Node* input : node->inputs) is_needed[input->id] = true;
  });
  function.each_node([&](Node* node) {
    if (node->op == Op::NewFloat && !is_needed[node->id]) node->become(Op::UnmadeFloat, {node->inputs[0]});
  });
}

}  // namespace

void sink_boxes(Function& function) {
  // Refinements have done their work, and would count as uses.
  function.each_node([](Node* node) {
    if (node->op == Op::Refine && node->inputs[0]->type == node->type) node->replacement = node->inputs[0];
  });
  function.tidy();

  leave_new_floats_to_exits(function);

  std::map<uint32_t, std::vector<Use>> uses;  // By box, and in each block's order.
  const auto note = [&](Node* user, Node*& input) {
    if (input->is_box()) uses[input->id].push_back({user, &input});
  };
  for (BasicBlock* block : function.blocks) {
    for (Node* node : block->nodes) {
      for (Node*& input : node->inputs) note(node, input);
    }
    for (BasicBlock* successor : block->successors) {
      for (Node* phi : successor->phis) note(block->end(), phi->inputs[block->index_among_predecessors_of(successor)]);
    }
  }
  for (const auto& [id, uses_of_box] : uses) {
    Node* box = *uses_of_box.front().input;
    if (is_worth_sinking(box, uses_of_box)) sink(function, box, uses_of_box);
  }
  function.tidy();
}

}  // namespace rvm::jit
