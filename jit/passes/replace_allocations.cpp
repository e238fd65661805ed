// Escape analysis. An object that is only read, written and named by states is never made: its fields become values,
// and each state describes it as it is at that point, for an exit to make it after all.
#include <algorithm>

#include "jit/passes/memory_walk.h"
#include "jit/passes/passes.h"
#include "runtime/heap/object.h"

namespace rvm::jit {
namespace {

constexpr int64_t kFirstField = sizeof(Object) / sizeof(Value);
constexpr int64_t kMostFields = 32;

bool is_harmless(const Node& user, size_t position, Node& object) {
  const Node* index = user.inputs.size() > 1 ? user.inputs[1]->underlying() : nullptr;
  switch (user.op) {
    case Op::State:
    case Op::Virtual:
    case Op::Refine:
    case Op::Checked:
    case Op::Barrier:
    case Op::LoadShape:
    case Op::StoreShape: return true;
    case Op::LoadLength:
    case Op::LoadElements:
    case Op::IsUnshared: return object.op == Op::NewArray;
    case Op::Load:
    case Op::Store:
      return position == 0 && object.op == Op::NewObject && user.number >= kFirstField && user.number < object.number;
    case Op::ArrayAt: return object.op == Op::NewArray && index->op == Op::Integer;
    case Op::LoadElement:
    case Op::StoreElement:
      return position == 0 && object.op == Op::NewArray && index->op == Op::Integer &&
             static_cast<size_t>(index->number) < object.inputs.size();
    default: return false;
  }
}

class Replacement : public MemoryWalk {
 public:
  explicit Replacement(Function& function) : MemoryWalk(function), private_(function.node_count()) {
    function.each_node([&](const Node* node) {
      private_[node->id] = node->is_allocation() && node->number <= kFirstField + kMostFields;
    });
    function.each_node([&](const Node* user) {
      for (size_t position = 0; position < user->inputs.size(); ++position) {
        Node* input = user->inputs[position]->underlying();
        if (private_[input->id] && !is_harmless(*user, position, *input)) private_[input->id] = false;
      }
    });
  }

  bool found_any() const { return std::ranges::find(private_, true) != private_.end(); }

  void remove_leftovers() {
    function_.each_node([&](Node* node) {
      const bool concerns_private = !node->inputs.empty() && is_private(node->inputs[0]->underlying());
      if (concerns_private && (node->writes != 0 || node->op == Op::Barrier)) node->removed = true;
      if (node->op == Op::Barrier && is_private(node->inputs[1]->underlying())) node->removed = true;
      if (concerns_private && node->op == Op::Checked) node->become(Op::Guard, {node->inputs[1]});
    });
    function_.tidy();
  }

 private:
  bool is_private(const Node* base) const override { return base->id < private_.size() && private_[base->id]; }

  void will_visit(Node* node, std::vector<Node*>& before) override {
    if (node->op != Op::State && node->op != Op::Virtual) {
      // A Checked is about to lose its value, so nothing may depend on it.
      for (Node*& input : node->inputs) {
        if (input->is_refinement() && is_private(input->underlying())) input = input->underlying();
      }
      return;
    }
    for (Node*& input : node->inputs) {
      if (is_private(input->underlying())) input = before.emplace_back(describe(input->underlying()));
    }
  }

  // Descriptions with the same number are of one object.
  Node* describe(Node* object) {
    std::vector<Node*> parts = {known_value({Op::LoadShape, kShapes, 0, 0, object})};
    for (int64_t word = kFirstField; word < object->number; ++word) {
      parts.push_back(known_value({Op::Load, kSlots, 0, word, object}));
    }
    for (ptrdiff_t index = 0; object->op == Op::NewArray && index < std::ssize(object->inputs); ++index) {
      parts.push_back(known_value({Op::LoadElement, kElements, 0, 0, object, function_.integer(index)}));
    }
    Node* description = function_.new_node(Op::Virtual, std::move(parts), object->origin);
    description->key = object->op == Op::NewArray ? unsigned{RVM_KIND_ARRAY} : object->key;
    description->number = object->id;
    return description;
  }

  std::vector<bool> private_;  // By node id.
};

}  // namespace

bool replace_allocations(Function& function) {
  Replacement replacement(function);
  if (!replacement.found_any()) return false;
  replacement.run();
  replacement.remove_leftovers();
  remove_dead_code(function);
  return true;
}

}  // namespace rvm::jit
