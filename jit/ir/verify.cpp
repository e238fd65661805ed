// Checks the rules that passes rely on. A unit that breaks one is not compiled.
#include <fmt/core.h>

#include "jit/ir/function.h"

namespace rvm::jit {
namespace {

class Verifier {
 public:
  explicit Verifier(const Function& function) : function_(function), positions_(function.node_count(), kNowhere) {
    int next = 0;
    function.each_node([&](const Node* node) { positions_[node->id] = next++; });
  }

  std::string run() {
    for (const BasicBlock* block : function_.blocks) {
      if (block->nodes.empty() || !block->end()->has(kEndsBlock)) return fmt::format("block {} has no end", block->id);
    }
    function_.each_node([&](const Node* node) {
      const char* problem = node->op == Op::Phi ? check_phi(*node) : check(*node);
      if (problem != nullptr && first_.empty()) first_ = fmt::format("{} {}", info_of(node->op).name, problem);
    });
    return first_;
  }

 private:
  static constexpr int kNowhere = -1;

  bool reaches(const Node* input, const Node& user) const {
    if (input == nullptr) return false;
    if (input->is_constant()) return true;
    const int position = positions_[input->id];
    return position != kNowhere && position < positions_[user.id] && input->block->dominates(user.block);
  }

  const char* check_phi(const Node& phi) const {
    if (phi.inputs.size() != phi.block->predecessors.size()) return "lacks an input for an edge";
    for (size_t index = 0; index < phi.inputs.size(); ++index) {
      if (!reaches(phi.inputs[index], *phi.block->predecessors[index]->end())) return "has an input out of reach";
      if (phi.inputs[index]->representation != phi.representation) return "mixes representations";
    }
    return nullptr;
  }

  const char* check(const Node& node) const {
    if (node.has(kExits) != (node.state != nullptr)) return "needs a state if and only if it exits";
    if (node.state != nullptr && !reaches(node.state, node)) return "has a state out of reach";
    if (node.has(kEndsBlock) != (&node == node.block->end())) return "is on the wrong side of its block's end";
    for (const Node* input : node.inputs) {
      if (!reaches(input, node)) return "has an input out of reach";
      if (input->op == Op::Virtual && node.op != Op::State && node.op != Op::Virtual) return "uses a removed object";
    }
    return nullptr;
  }

  const Function& function_;
  std::vector<int> positions_;
  std::string first_;
};

}  // namespace

std::string verify(const Function& function) { return Verifier(function).run(); }

}  // namespace rvm::jit
