// Moves what cannot change in a loop to just before it. A guard goes too if the loop usually reaches it; should it then
// fail where the loop would not have reached it, the next version leaves it in place.
#include <algorithm>

#include "jit/passes/aliasing.h"
#include "jit/passes/passes.h"

namespace rvm::jit {
namespace {

constexpr double kOften = 0.2;
// Each hoisted value needs a processor register for the whole loop, and a call would spill them all.
constexpr int kMostHoistedReads = 48;

class Hoister {
 public:
  Hoister(Function& function, const Loop& loop, const MayHoist& may_hoist)
      : function_(function), loop_(loop), may_hoist_(may_hoist), writers_(writers_in(loop)) {}

  void run() {
    for (BasicBlock* block : loop_.blocks) {
      if (block->frequency < loop_.header->frequency * kOften) continue;
      std::erase_if(block->nodes, [&](Node* node) { return try_to_hoist(node); });
    }
  }

 private:
  bool try_to_hoist(Node* node) {
    const auto is_inside = [&](const Node* input) { return loop_.contains(input->block); };
    if (!node->has(kMovable) || std::ranges::any_of(node->inputs, is_inside)) return false;
    if (node->has(kExits) && (loop_.header->entry_state == nullptr || !may_hoist_(*node->origin))) return false;
    if (node->reads != 0 && !is_unchanging(node)) return false;
    if (node->has(kExits)) {
      node->state = loop_.header->entry_state;
      node->reason = ExitReason::Hoisted;
    }
    put_before_loop(node);
    return true;
  }

  bool is_unchanging(Node* read) {
    if (reads_ == kMostHoistedReads) return false;
    const Location location = location_read_by(*read);
    bool is_stored = false;
    for (const Node* writer : writers_) {
      if (read->permanent && writer->has(kCalls)) continue;
      if (!may_change(*writer, location)) continue;
      if (location_written_by(*writer) != location) return false;
      is_stored = true;
    }
    ++reads_;
    if (is_stored && read->op == Op::Load) load_first_value(*read);
    return !is_stored;
  }

  // With this, forwarding can carry the location round the loop in a phi.
  void load_first_value(const Node& read) {
    Node* first = function_.new_node(Op::Load, read.inputs, read.origin);
    first->reads = read.reads;
    first->key = read.key;
    first->number = read.number;
    put_before_loop(first);
  }

  void put_before_loop(Node* node) {
    node->block = loop_.header->predecessors[0];
    node->block->nodes.insert(node->block->nodes.end() - 1, node);
  }

  Function& function_;
  const Loop& loop_;
  const MayHoist& may_hoist_;
  const std::vector<Node*> writers_;
  int reads_ = 0;
};

}  // namespace

void hoist_invariants(Function& function, const MayHoist& may_hoist) {
  for (auto loop = function.loops.rbegin(); loop != function.loops.rend(); ++loop) {
    Hoister(function, *loop, may_hoist).run();
  }
}

}  // namespace rvm::jit
