#include "jit/passes/aliasing.h"

namespace rvm::jit {
namespace {

Node* identity_of(Node* node) {
  for (node = latest(node); node->is_refinement();) node = latest(node->inputs[0]);
  return node;
}

bool is_fresh(const Node* node) {
  return node->has(kAllocates) && node->writes == 0 && !node->has(kCalls) && !node->has(kMovable);
}

// Both are in reach of one use, so the earlier one dominates the other.
bool existed_before(const Node* value, const Node* allocation) {
  if (value->is_constant() || value->block->id < allocation->block->id) return true;
  return value->block == allocation->block && (value->op == Op::Phi || value->id < allocation->id);
}

bool are_distinct(const Node* left, const Node* right) {
  if (left == right) return false;
  if ((left->type & right->type) == 0 || (left->is_constant() && right->is_constant())) return true;
  return (is_fresh(left) && (is_fresh(right) || existed_before(right, left))) ||
         (is_fresh(right) && existed_before(left, right));
}

}  // namespace

Location location_read_by(const Node& reader) {
  const bool is_load = reader.op == Op::Load;
  return {reader.op,
          reader.reads,
          reader.key,
          is_load ? reader.number : 0,
          identity_of(reader.inputs[0]),
          reader.inputs.size() > 1 ? identity_of(reader.inputs[1]) : nullptr};
}

std::optional<Location> location_written_by(const Node& writer) {
  switch (writer.op) {
    case Op::Store: return Location{Op::Load, writer.writes, writer.key, writer.number, identity_of(writer.inputs[0])};
    case Op::StoreShape: return Location{Op::LoadShape, kShapes, 0, 0, identity_of(writer.inputs[0])};
    case Op::StoreElement:
      return Location{Op::LoadElement, kElements, 0, 0, identity_of(writer.inputs[0]), identity_of(writer.inputs[1])};
    default: return std::nullopt;
  }
}

bool may_change(const Node& writer, const Location& location) {
  if ((writer.writes & location.areas) == 0 || writer.op == Op::MakeEnv) return false;
  if (writer.has(kCalls)) return true;
  const Node* written = identity_of(writer.inputs[0]);
  const bool index_is_object = location.index != nullptr && location.index->representation == Representation::Value;
  if (are_distinct(written, location.base) && (!index_is_object || are_distinct(written, location.index))) return false;
  switch (writer.op) {
    case Op::Store: return writer.number == location.number && (writer.key == location.key || location.key == 0);
    case Op::StoreElement:
      return location.op != Op::LoadElement || !are_distinct(identity_of(writer.inputs[1]), location.index);
    case Op::ArrayPush: return location.op != Op::LoadElement;
    default: return true;
  }
}

std::vector<Node*> writers_in(const Loop& loop) {
  std::vector<Node*> writers;
  for (const BasicBlock* block : loop.blocks) {
    for (Node* node : block->nodes) {
      if (node->writes != 0) writers.push_back(node);
    }
  }
  return writers;
}

}  // namespace rvm::jit
