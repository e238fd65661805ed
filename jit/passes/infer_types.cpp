// Finds the types of phis. It starts from the hope that no value flows and no block is reached, and widens until that
// is consistent, so a counter that starts as a fixnum is not made a Float by a path that only a Float would take.
#include "jit/passes/passes.h"

namespace rvm::jit {
namespace {

bool may_be(const Node* condition, bool truth) {
  switch (condition->op) {
    case Op::Truth: return condition->is_truth(truth);
    case Op::Not: return may_be(condition->inputs[0], !truth);
    case Op::Is: return (condition->inputs[0]->type & (truth ? condition->key : ~condition->key)) != 0;
    default: return true;
  }
}

class Inference {
 public:
  explicit Inference(Function& function) : function_(function), reached_(function.blocks.back()->id + 1) {}

  void run() {
    function_.each_node([](Node* node) {
      if (node->op == Op::Phi && node->representation == Representation::Value) node->type = 0;
    });
    reached_[function_.blocks.front()->id] = true;
    for (changed_ = true; changed_;) {
      changed_ = false;
      for (BasicBlock* block : function_.blocks) {
        if (reached_[block->id]) visit(block);
      }
    }
  }

 private:
  void set_type(Node* node, Type type) {
    changed_ = changed_ || type != node->type;
    node->type = type;
  }

  void visit(BasicBlock* block) {
    for (Node* phi : block->phis) {
      Type type = phi->type;
      for (size_t index = 0; index < phi->inputs.size(); ++index) {
        if (reached_[block->predecessors[index]->id]) type |= phi->inputs[index]->type;
      }
      set_type(phi, type);
    }
    for (Node* node : block->nodes) {
      if (node->is_refinement()) set_type(node, node->inputs[0]->type & node->key);
    }
    for (size_t index = 0; index < block->successors.size(); ++index) {
      if (block->end()->op == Op::Branch && !may_be(block->end()->inputs[0], index == 0)) continue;
      changed_ = changed_ || !reached_[block->successors[index]->id];
      reached_[block->successors[index]->id] = true;
    }
  }

  Function& function_;
  std::vector<bool> reached_;
  bool changed_ = false;
};

}  // namespace

void infer_types(Function& function) { Inference(function).run(); }

}  // namespace rvm::jit
