// A walk over a function that knows, at each node, what some locations hold. It replaces reads of those by their
// values, with phis where paths meet.
#pragma once

#include <unordered_map>

#include "jit/passes/aliasing.h"

namespace rvm::jit {

class MemoryWalk {
 public:
  explicit MemoryWalk(Function& function) : function_(function) {}
  virtual ~MemoryWalk() = default;

  void run();

 protected:
  // Nothing but stores that name it can change a private object, and all that it holds is always known.
  virtual bool is_private(const Node* /*base*/) const { return false; }
  // Called before the walk deals with the node. Nodes pushed onto `before` are put in front of it.
  virtual void will_visit(Node* /*node*/, std::vector<Node*>& /*before*/) {}

  Node* known_value(const Location& location) const;

  Function& function_;

 private:
  struct Entry {
    Location location;
    Node* value;
    Node* witness = nullptr;  // Of a shape: the refinement that established it.
  };
  using Memory = std::vector<Entry>;

  void begin_block(BasicBlock* block);
  void merge(BasicBlock* block);
  void enter_loop(const Loop& loop);
  void close_loop(const Loop& loop);
  bool deserves_phi(const Location& location, const BasicBlock* block) const;
  bool is_changed(const Entry& entry, const Node& writer) const;

  void visit(Node* node);
  void visit_read(Node* node);
  void visit_refinement(Node* node);
  void visit_allocation(Node* node);
  void remember(const Location& location, Node* value, Node* witness = nullptr);

  Memory memory_;
  std::unordered_map<const BasicBlock*, Memory> at_end_;
  std::unordered_map<const Loop*, Memory> loop_phis_;
};

}  // namespace rvm::jit
