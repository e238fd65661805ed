#include "jit/ir/node.h"

#include <algorithm>

namespace rvm::jit {
namespace {

Type type_of_result(Op op) {
  switch (op) {
    case Op::HashPosition:
    case Op::BoxInteger: return type::kFixnum;
    case Op::BoxFloat: return type::kFloat;
    case Op::BoxTruth:
    case Op::StringEqual:
    case Op::HashHasKey: return type::kBoolean;
    case Op::NewObject:
    case Op::ClassOf: return type::kObject;
    case Op::NewArray:
    case Op::FilledArray:
    case Op::ReservedArray: return type::kArray;
    case Op::OperateOnIntegers: return type::kInteger;
    case Op::NewString: return type::kString;
    default: return type::kAny;
  }
}

}  // namespace

void Node::become(Op other, std::vector<Node*> new_inputs) {
  const OpInfo& info = info_of(other);
  op = other;
  inputs = std::move(new_inputs);
  reads = info.reads;
  writes = info.writes;
  if (!has(kExits)) state = nullptr;
  if (is_refinement()) {
    representation = inputs[0]->representation;
  } else {
    representation = info.representation;
    type = type_of_result(other);
  }
}

bool Loop::contains(const BasicBlock* block) const {
  const Loop* loop = block != nullptr ? block->loop : nullptr;
  while (loop != nullptr && loop != this) loop = loop->parent;
  return loop == this;
}

bool BasicBlock::dominates(const BasicBlock* other) const {
  while (other->id > id) other = other->dominator;
  return other == this;
}

size_t BasicBlock::index_among_predecessors_of(const BasicBlock* successor) const {
  return std::ranges::find(successor->predecessors, this) - successor->predecessors.begin();
}

}  // namespace rvm::jit
