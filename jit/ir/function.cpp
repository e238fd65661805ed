#include "jit/ir/function.h"

#include <algorithm>

namespace rvm::jit {
namespace {

bool is_back_edge(const BasicBlock* from, const BasicBlock* to) { return from->id >= to->id; }

BasicBlock* common_dominator(BasicBlock* left, BasicBlock* right) {
  while (left != right) {
    BasicBlock*& later = left->id > right->id ? left : right;
    later = later->dominator;
  }
  return left;
}

}  // namespace

BasicBlock* Function::new_block(double frequency) {
  BasicBlock& block = all_blocks_.emplace_back();
  block.id = static_cast<uint32_t>(all_blocks_.size() - 1);
  block.frequency = frequency;
  blocks.push_back(&block);
  return &block;
}

Node* Function::new_node(Op op, std::vector<Node*> inputs, const Origin* origin) {
  Node& node = nodes_.emplace_back();
  node.id = static_cast<uint32_t>(nodes_.size() - 1);
  node.origin = origin;
  node.become(op, std::move(inputs));
  return &node;
}

Node* Function::new_phi(BasicBlock* block, Representation representation) {
  Node* phi = new_node(Op::Phi);
  phi->representation = representation;
  phi->block = block;
  block->phis.push_back(phi);
  return phi;
}

Node* Function::unique_constant(Op op, int64_t number) {
  Node*& node = constants_[{op, number}];
  if (node == nullptr) {
    node = new_node(op);
    node->number = number;
  }
  return node;
}

Node* Function::constant(Value value) {
  Node* node = unique_constant(Op::Constant, static_cast<int64_t>(value.bits()));
  if (node->type == type::kAny) node->type = type_of(value);
  return node;
}

void Function::connect(BasicBlock* from, BasicBlock* to) {
  from->successors.push_back(to);
  to->predecessors.push_back(from);
}

void Function::disconnect(BasicBlock* from, BasicBlock* to) {
  const auto index = static_cast<ptrdiff_t>(from->index_among_predecessors_of(to));
  to->predecessors.erase(to->predecessors.begin() + index);
  for (Node* phi : to->phis) phi->inputs.erase(phi->inputs.begin() + index);
  std::erase(from->successors, to);
}

Node* Function::append(BasicBlock* block, Node* node) {
  Node* folded = fold(*this, node);
  if (folded != node || node->removed) return folded;
  node->block = block;
  block->nodes.insert(block->nodes.end() - 1, node);
  return node;
}

void refresh(Node* node) {
  for (Node*& input : node->inputs) input = latest(input);
  node->state = latest(node->state);
}

void Function::tidy() {
  const auto is_gone = [](const Node* node) { return node->removed || node->replacement != nullptr; };
  for (BasicBlock* block : blocks) {
    std::erase_if(block->phis, is_gone);
    std::erase_if(block->nodes, is_gone);
    block->entry_state = latest(block->entry_state);
  }
  each_node(refresh);
}

void Function::analyse() {
  drop_unreachable_blocks();
  find_dominators();
  find_loops();
}

void Function::drop_unreachable_blocks() {
  const BasicBlock* entry = blocks.front();
  std::erase_if(blocks, [&](BasicBlock* block) {
    if (block == entry || (!block->predecessors.empty() && !is_back_edge(block->predecessors[0], block))) return false;
    while (!block->successors.empty()) disconnect(block, block->successors.back());
    return true;
  });
}

// Back edges never matter, since every loop has one way in.
void Function::find_dominators() {
  for (BasicBlock* block : blocks) {
    block->dominator = nullptr;
    for (BasicBlock* predecessor : block->predecessors) {
      if (is_back_edge(predecessor, block)) continue;
      block->dominator = block->dominator == nullptr ? predecessor : common_dominator(block->dominator, predecessor);
    }
  }
}

void Function::find_loops() {
  loops.clear();
  for (BasicBlock* block : blocks) block->loop = nullptr;
  for (BasicBlock* header : blocks) {
    if (header->predecessors.size() < 2 || !is_back_edge(header->predecessors[1], header)) continue;
    Loop& loop = loops.emplace_back(Loop{header, header->loop, {header}});
    header->loop = &loop;
    std::vector<BasicBlock*> unvisited(header->predecessors.begin() + 1, header->predecessors.end());
    while (!unvisited.empty()) {
      BasicBlock* block = unvisited.back();
      unvisited.pop_back();
      if (block->loop == &loop) continue;
      block->loop = &loop;
      loop.blocks.push_back(block);
      unvisited.insert(unvisited.end(), block->predecessors.begin(), block->predecessors.end());
    }
    std::ranges::sort(loop.blocks, {}, &BasicBlock::id);
  }
}

}  // namespace rvm::jit
