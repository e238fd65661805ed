#include "jit/passes/memory_walk.h"

#include <algorithm>

#include "runtime/object/shape.h"

namespace rvm::jit {
namespace {

// Past these, the C compiler would only spill what it was asked to keep.
constexpr ptrdiff_t kMostRemembered = 40;
constexpr size_t kLargestLoopWithPhis = 400;

template <class Entries>
auto* find_entry(Entries& entries, const Location& location) {
  const auto found = std::ranges::find_if(entries, [&](const auto& entry) { return entry.location == location; });
  return found != entries.end() ? &*found : nullptr;
}

size_t size_of(const Loop& loop) {
  size_t size = 0;
  for (const BasicBlock* block : loop.blocks) size += block->nodes.size();
  return size;
}

Location shape_of_object(Node* object) { return {Op::LoadShape, kShapes, 0, 0, object}; }

}  // namespace

void MemoryWalk::run() {
  for (BasicBlock* block : function_.blocks) {
    begin_block(block);
    std::vector<Node*> nodes;
    for (Node* node : block->nodes) {
      refresh(node);
      will_visit(node, nodes);
      visit(node);
      nodes.push_back(node);
    }
    for (Node* node : nodes) node->block = block;
    block->nodes = std::move(nodes);
    at_end_[block] = std::move(memory_);
  }
  for (const Loop& loop : function_.loops) close_loop(loop);
  function_.tidy();
}

Node* MemoryWalk::known_value(const Location& location) const {
  const Entry* entry = find_entry(memory_, location);
  return entry != nullptr ? entry->value : nullptr;
}

void MemoryWalk::begin_block(BasicBlock* block) {
  memory_ = block->predecessors.empty() ? Memory() : at_end_[block->predecessors[0]];
  if (block->is_loop_header()) {
    enter_loop(*block->loop);
  } else if (block->predecessors.size() > 1) {
    merge(block);
  }
}

bool MemoryWalk::deserves_phi(const Location& location, const BasicBlock* block) const {
  if (is_private(location.base)) return true;
  return location.op == Op::Load && block->loop != nullptr && size_of(*block->loop) <= kLargestLoopWithPhis;
}

void MemoryWalk::merge(BasicBlock* block) {
  std::erase_if(memory_, [&](Entry& entry) {
    std::vector<Node*> values;
    for (const BasicBlock* predecessor : block->predecessors) {
      const Entry* other = find_entry(at_end_[predecessor], entry.location);
      if (other == nullptr) return true;
      if (other->witness != entry.witness) entry.witness = nullptr;
      values.push_back(other->value);
    }
    if (std::ranges::count(values, entry.value) == std::ssize(values)) return false;
    if (!deserves_phi(entry.location, block)) return true;
    entry.value = function_.new_phi(block, entry.value->representation);
    entry.value->inputs = std::move(values);
    return false;
  });
}

void MemoryWalk::enter_loop(const Loop& loop) {
  const std::vector<Node*> writers = writers_in(loop);
  std::erase_if(memory_, [&](Entry& entry) {
    bool is_stored = false;
    for (const Node* writer : writers) {
      if (location_written_by(*writer) == entry.location) {
        is_stored = true;
      } else if (is_changed(entry, *writer)) {
        return true;
      }
    }
    if (!is_stored) return false;
    if (!deserves_phi(entry.location, loop.header)) return true;
    Node* phi = function_.new_phi(loop.header, entry.value->representation);
    phi->inputs = {entry.value};
    entry = {entry.location, phi};
    loop_phis_[&loop].push_back(entry);
    return false;
  });
}

void MemoryWalk::close_loop(const Loop& loop) {
  for (const Entry& carried : loop_phis_[&loop]) {
    for (size_t index = 1; index < loop.header->predecessors.size(); ++index) {
      BasicBlock* latch = loop.header->predecessors[index];
      const Entry* entry = find_entry(at_end_[latch], carried.location);
      Node* value = entry != nullptr ? entry->value : function_.new_node(Op::Load, {carried.location.base});
      if (entry == nullptr) {  // It was crowded out.
        value->reads = carried.location.areas;
        value->key = carried.location.key;
        value->number = carried.location.number;
        function_.append(latch, value);
      }
      carried.value->inputs.push_back(value);
    }
  }
}

bool MemoryWalk::is_changed(const Entry& entry, const Node& writer) const {
  if (is_private(entry.location.base) || (entry.witness != nullptr && entry.witness->permanent)) return false;
  // A StoreShape's number is the shape that it replaces.
  if (writer.op == Op::StoreShape && entry.value->op == Op::Shape && entry.value->number != writer.number) return false;
  return may_change(writer, entry.location);
}

void MemoryWalk::remember(const Location& location, Node* value, Node* witness) {
  std::erase_if(memory_, [&](const Entry& entry) { return entry.location == location; });
  memory_.push_back({location, value, witness});
  const auto may_be_forgotten = [&](const Entry& entry) {
    return !is_private(entry.location.base) && entry.witness == nullptr;
  };
  if (std::ranges::count_if(memory_, may_be_forgotten) > kMostRemembered) {
    memory_.erase(std::ranges::find_if(memory_, may_be_forgotten));
  }
}

void MemoryWalk::visit(Node* node) {
  if (Node* simpler = fold(function_, node); simpler != node) {
    node->replacement = simpler;
  } else if (is_memory_read(*node)) {
    visit_read(node);
  } else if (node->is_refinement() && node->number != 0) {
    visit_refinement(node);
  } else if (node->is_allocation()) {
    visit_allocation(node);
  } else if (node->writes != 0) {
    std::erase_if(memory_, [&](const Entry& entry) { return is_changed(entry, *node); });
    if (const auto location = location_written_by(*node)) remember(*location, node->inputs.back());
  }
}

void MemoryWalk::visit_read(Node* node) {
  const Location location = location_read_by(*node);
  node->replacement = known_value(location);
  if (node->replacement == nullptr && node->op == Op::ArrayAt && location.index->op == Op::Integer) {
    const Node* length = known_value({Op::LoadLength, kExtents, 0, 0, location.base});
    if (length != nullptr && length->op == Op::Integer) {
      const int64_t index = location.index->number + (location.index->number < 0 ? length->number : 0);
      node->replacement = index >= 0 && index < length->number
                              ? known_value({Op::LoadElement, kElements, 0, 0, location.base, function_.integer(index)})
                              : function_.constant(Value::nil());
    }
  }
  if (node->replacement == nullptr) return remember(location, node);
  if (node->replacement->op == Op::LoadShape && !node->permanent) node->replacement->permanent = false;
}

void MemoryWalk::visit_refinement(Node* node) {
  const Location location = shape_of_object(node->underlying());
  Node* shape = function_.shape(static_cast<ShapeId>(node->number));
  const Entry* entry = find_entry(memory_, location);
  if (entry != nullptr && entry->value == shape && entry->witness != nullptr && node->op == Op::Refine) {
    node->replacement = entry->witness;
  } else {
    remember(location, shape, node);
  }
}

void MemoryWalk::visit_allocation(Node* node) {
  if (node->op == Op::NewObject) {
    remember(shape_of_object(node), node->inputs[0]);
    for (int64_t word = sizeof(Object) / sizeof(Value); is_private(node) && word < node->number; ++word) {
      remember({Op::Load, kSlots, 0, word, node}, function_.constant(Value::nil()));
    }
    return;
  }
  remember(shape_of_object(node), function_.shape(RVM_SHAPE_ARRAY));
  remember({Op::LoadLength, kExtents, 0, 0, node}, function_.integer(std::ssize(node->inputs)));
  remember({Op::IsUnshared, kExtents, 0, 0, node}, function_.truth(true));
  for (ptrdiff_t index = 0; index < std::ssize(node->inputs); ++index) {
    remember({Op::LoadElement, kElements, 0, 0, node, function_.integer(index)}, node->inputs[index]);
  }
}

}  // namespace rvm::jit
