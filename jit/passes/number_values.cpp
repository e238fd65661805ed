// A node that reads no memory has the value of an equal node that dominates it, and a condition that has been guarded
// or branched on keeps its truth wherever that dominates.
#include <unordered_map>

#include "jit/passes/passes.h"

namespace rvm::jit {
namespace {

size_t hash_of(const Node& node) {
  size_t hash = static_cast<size_t>(node.op) * 31 + static_cast<size_t>(node.number) * 7 + node.key;
  for (Node* input : node.inputs) hash = hash * 8191 + input->underlying()->id;
  return hash;
}

bool computes_the_same(const Node& left, const Node& right) {
  const auto same_value = [](Node* first, Node* second) { return first->underlying() == second->underlying(); };
  return left.op == right.op && left.number == right.number && left.key == right.key && left.pointer == right.pointer &&
         std::equal(left.inputs.begin(), left.inputs.end(), right.inputs.begin(), right.inputs.end(), same_value);
}

class Numbering {
 public:
  explicit Numbering(Function& function) : function_(function), facts_(function.node_count()) {}

  void run() {
    for (BasicBlock* block : function_.blocks) {
      if (block->predecessors.size() == 1 && block->dominator->end()->op == Op::Branch) {
        learn(block->dominator->end()->inputs[0], block == block->dominator->successors[0], block);
      }
      for (Node* node : block->nodes) visit(node);
    }
    function_.tidy();
  }

 private:
  struct Fact {
    bool truth;
    const BasicBlock* from;
  };

  void learn(Node* condition, bool truth, const BasicBlock* from) {
    if (condition->is_constant()) return;
    facts_[condition->id].push_back({truth, from});
    if (condition->op == Op::Not) learn(condition->inputs[0], !truth, from);
    if (condition->op == (truth ? Op::Both : Op::Either)) {
      for (Node* part : condition->inputs) learn(part, truth, from);
    }
  }

  const Fact* known(const Node* condition, const BasicBlock* block) const {
    if (condition->is_constant()) return nullptr;
    for (const Fact& fact : facts_[condition->id]) {
      if (fact.from->dominates(block)) return &fact;
    }
    return nullptr;
  }

  Node* find_equal(Node* node) {
    std::vector<Node*>& alike = seen_[hash_of(*node)];
    for (Node* earlier : alike) {
      if (computes_the_same(*earlier, *node) && earlier->block->dominates(node->block)) return earlier;
    }
    alike.push_back(node);
    return nullptr;
  }

  void visit(Node* node) {
    refresh(node);
    if (node->has(kMovable) && node->reads == 0) node->replacement = find_equal(node);
    const bool tests = node->op == Op::Guard || node->op == Op::Checked || node->op == Op::Branch;
    if (!tests || node->replacement != nullptr) return;
    Node*& condition = node->inputs.back();
    const Fact* fact = known(condition, node->block);
    if (fact == nullptr) {
      if (node->op != Op::Branch) learn(condition, true, node->block);
    } else if (node->op == Op::Checked && fact->truth) {
      node->become(Op::Refine, {node->inputs[0]});
    } else {
      condition = function_.truth(fact->truth);
    }
  }

  Function& function_;
  std::unordered_map<size_t, std::vector<Node*>> seen_;
  std::vector<std::vector<Fact>> facts_;  // By the condition's id.
};

}  // namespace

void number_values(Function& function) { Numbering(function).run(); }

}  // namespace rvm::jit
