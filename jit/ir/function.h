// One unit in SSA form: a method, block or loop with all that is inlined into it.
//
// The function owns its nodes and blocks. A pass marks nodes as removed or replaced, and `tidy` then updates their
// users, so pointers stay valid while it walks.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "jit/ir/node.h"
#include "runtime/interp/jit_interface.h"

namespace rvm::jit {

class Function {
 public:
  BasicBlock* new_block(double frequency);
  // The node is in no block yet.
  Node* new_node(Op op, std::vector<Node*> inputs = {}, const Origin* origin = nullptr);
  Node* new_phi(BasicBlock* block, Representation representation);
  size_t node_count() const { return nodes_.size(); }

  Node* constant(Value value);
  Node* integer(int64_t number) { return unique_constant(Op::Integer, number); }
  Node* real(double number) { return unique_constant(Op::Real, std::bit_cast<int64_t>(number)); }
  Node* truth(bool truth) { return unique_constant(Op::Truth, truth ? 1 : 0); }
  Node* shape(ShapeId shape) { return unique_constant(Op::Shape, shape); }
  Node* address(const void* address) { return unique_constant(Op::Address, reinterpret_cast<int64_t>(address)); }

  static void connect(BasicBlock* from, BasicBlock* to);
  static void disconnect(BasicBlock* from, BasicBlock* to);
  // Puts the node just before the block's last one, unless it folds to another. Returns the node to use.
  Node* append(BasicBlock* block, Node* node);

  // Points users at replacements, and takes replaced and removed nodes out of their blocks.
  void tidy();
  // Drops unreachable blocks, and finds dominators and loops.
  void analyse();

  template <class Visit>
  void each_node(const Visit& visit) const {
    for (BasicBlock* block : blocks) {
      for (Node* phi : block->phis) visit(phi);
      for (Node* node : block->nodes) visit(node);
    }
  }

  std::string name;
  std::vector<BasicBlock*> blocks;  // In the order of their ids; the first is the entry.
  std::deque<Loop> loops;           // Outer ones first.
  uint32_t parameter_count = 0;     // Of the C function.

  // What nodes point at.
  std::deque<Origin> origins;
  std::deque<FrameLayout> layouts;
  std::vector<std::unique_ptr<CompiledSite>> sites;

 private:
  Node* unique_constant(Op op, int64_t number);
  void drop_unreachable_blocks();
  void find_dominators();
  void find_loops();

  std::deque<Node> nodes_;
  std::deque<BasicBlock> all_blocks_;
  std::map<std::pair<Op, int64_t>, Node*> constants_;
};

// Brings a node's inputs up to date with their replacements.
void refresh(Node* node);

// Returns a node that already exists and has the same value, or else the node itself, which it may have made a simpler
// operation or marked as removed.
Node* fold(Function& function, Node* node);

// The text of `--dump=ir`. It has no addresses, so equal programs print alike.
std::string print(const Function& function);

// What is wrong with the function's structure, or nothing.
std::string verify(const Function& function);

}  // namespace rvm::jit
