// A phi whose values are all fixnums, all Floats or all booleans carries them raw. If only the value that enters a
// loop is in doubt, and the loop tests it anyway, a guard before the loop settles it.
#include <algorithm>

#include "jit/passes/passes.h"

namespace rvm::jit {
namespace {

struct Unboxed {
  Type type;
  Representation representation;
  Op box;
};

constexpr Unboxed kUnboxed[] = {
    {type::kFixnum, Representation::Integer, Op::BoxInteger},
    {type::kFloat, Representation::Float, Op::BoxFloat},
    {type::kBoolean, Representation::Truth, Op::BoxTruth},
};

// The types that a value can have apart from those of `phi`.
Type type_apart_from(Node* phi, Node* value, std::vector<Node*>& visited) {
  if (value->underlying() == phi || std::ranges::find(visited, value) != visited.end()) return 0;
  if (value->is_refinement()) return type_apart_from(phi, value->inputs[0], visited) & value->key;
  if (value->op != Op::Phi || !phi->block->loop->contains(value->block)) return value->type;
  visited.push_back(value);
  Type type = 0;
  for (Node* input : value->inputs) type |= type_apart_from(phi, input, visited);
  return type;
}

// By node id: the types that guards demand of it.
std::vector<Type> demanded_types(const Function& function) {
  std::vector<Type> demanded(function.node_count());
  function.each_node([&](Node* node) {
    if (node->op == Op::Checked) demanded[node->underlying()->id] |= node->key;
  });
  // A value is also demanded if the phi that it flows into is.
  for (auto block = function.blocks.rbegin(); block != function.blocks.rend(); ++block) {
    for (const Node* phi : (*block)->phis) {
      for (Node* input : phi->inputs) demanded[input->underlying()->id] |= demanded[phi->id];
    }
  }
  return demanded;
}

void guard_entry(Function& function, Node* phi, Type demanded) {
  std::vector<Node*> visited;
  Type around = 0;
  for (size_t index = 1; index < phi->inputs.size(); ++index)
    around |= type_apart_from(phi, phi->inputs[index], visited);
  Node*& entering = phi->inputs[0];
  const bool is_number = around == type::kFixnum || around == type::kFloat;
  if (!is_number || demanded != around || !is_within(type::kAny & ~type::kUnset, entering->type)) return;
  const BasicBlock* header = phi->block;
  Node* test = function.new_node(Op::Is, {entering}, header->origin);
  test->key = around;
  Node* guard =
      function.new_node(Op::Checked, {entering, function.append(header->predecessors[0], test)}, header->origin);
  guard->key = around;
  guard->state = header->entry_state;
  guard->reason = ExitReason::Hoisted;
  entering = function.append(header->predecessors[0], guard);
}

Node* unbox_at_end(Function& function, BasicBlock* block, Node* value, const Unboxed& form) {
  value = latest(value);
  if (value->underlying()->op == form.box) return value->underlying()->inputs[0];
  const Op op = form.box == Op::BoxInteger ? Op::UnboxInteger : (form.box == Op::BoxFloat ? Op::UnboxFloat : Op::Is);
  Node* raw = function.new_node(op, {value}, block->end()->origin);
  if (op == Op::Is) raw->key = type::kTruthy;
  return function.append(block, raw);
}

}  // namespace

void unbox_phis(Function& function, const MayHoist& may_hoist) {
  const std::vector<Type> demanded = demanded_types(function);
  for (const Loop& loop : function.loops) {
    if (loop.header->entry_state == nullptr || !may_hoist(*loop.header->origin)) continue;
    const size_t count_before = function.node_count();
    for (Node* phi : loop.header->phis) {
      if (phi->representation == Representation::Value) guard_entry(function, phi, demanded[phi->id]);
    }
    if (function.node_count() != count_before) infer_types(function);
  }
  infer_types(function);

  std::vector<std::pair<Node*, const Unboxed*>> replaced;
  for (BasicBlock* block : function.blocks) {
    for (Node* phi : std::vector(block->phis)) {
      const auto* form = std::ranges::find_if(kUnboxed, [&](const Unboxed& each) { return phi->is(each.type); });
      if (phi->representation != Representation::Value || phi->type == 0 || form == std::end(kUnboxed)) continue;
      phi->replacement = function.new_node(form->box, {function.new_phi(block, form->representation)});
      phi->replacement->block = block;
      block->nodes.insert(block->nodes.begin(), phi->replacement);
      replaced.emplace_back(phi, form);
    }
  }
  for (const auto& [phi, form] : replaced) {
    for (size_t index = 0; index < phi->inputs.size(); ++index) {
      Node* raw = unbox_at_end(function, phi->block->predecessors[index], phi->inputs[index], *form);
      phi->replacement->inputs[0]->inputs.push_back(raw);
    }
  }
  function.tidy();
}

}  // namespace rvm::jit
