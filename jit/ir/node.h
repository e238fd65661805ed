// The nodes, blocks and loops of the SSA form. jit/ir/ops.def lists the operations.
//
// An input dominates its user. A node has a state if and only if it can exit, and exits before it has any effect.
// verify.cpp checks these.
#pragma once

#include <bit>
#include <vector>

#include "jit/deopt/frame_layout.h"
#include "jit/ir/type.h"

namespace rvm::jit {

enum class Op : uint8_t {
#define OP(name, representation, traits, reads, writes, code) name,
#include "jit/ir/ops.def"
#undef OP
};

enum Trait : uint16_t {
  kRemovable = 1,  // If nothing uses it.
  kMovable = 2,    // To wherever its inputs, and the memory that it reads, are the same.
  kExits = 4,      // It has a state, and has done nothing if it exits.
  kAllocates = 8,
  kCalls = 16,
  kUnrepeatable = 32,  // It changes something that no other operation reads.
  kConstant = 64,      // It is in no block.
  kEndsBlock = 128,
  kOnTwoWords = 256,  // Arithmetic on two raw integers.
  kPure = kRemovable | kMovable,
  kGuard = kMovable | kExits,
  kChecked = kPure | kExits,  // The interpreter would only compute the result in another way.
  kCall = kCalls | kAllocates,
};

// The parts of memory. No two overlap.
using Areas = uint16_t;
enum Area : Areas {
  kShapes = 1,
  kSlots = 2,       // Instance variables.
  kElements = 4,    // Of arrays.
  kExtents = 8,     // Where an array's elements are, and how many.
  kLocals = 16,     // In environments.
  kRegisters = 32,  // Where an environment's locals are.
  kGlobals = 64,
  kStrings = 128,
  kHashes = 256,
  kArrays = kElements | kExtents,
  kEverything = 511,
};

struct OpInfo {
  const char* name;
  Representation representation;
  uint16_t traits;
  Areas reads;
  Areas writes;
  const char* code;
};
inline constexpr OpInfo kOps[] = {
#define OP(name, representation, traits, reads, writes, code) \
  {#name, Representation::representation, traits, reads, writes, code},
#include "jit/ir/ops.def"
#undef OP
};
inline const OpInfo& info_of(Op op) { return kOps[static_cast<size_t>(op)]; }

struct BasicBlock;

struct Node {
  bool has(unsigned trait) const { return (info_of(op).traits & trait) != 0; }
  bool is_constant() const { return has(kConstant); }
  bool is(Type wanted) const { return is_within(type, wanted); }
  bool is_truth(bool truth) const { return op == Op::Truth && (number != 0) == truth; }
  bool is_refinement() const { return op == Op::Refine || op == Op::Checked; }
  bool is_allocation() const { return op == Op::NewObject || op == Op::NewArray; }
  bool is_box() const { return op == Op::BoxInteger || op == Op::BoxFloat || op == Op::BoxTruth; }
  Value value() const { return Value::from_bits(number); }
  double real() const { return std::bit_cast<double>(number); }

  // The same value before anything was learnt of it.
  Node* underlying() {
    Node* node = this;
    while (node->is_refinement()) node = node->inputs[0];
    return node;
  }

  // Makes this another operation, in the same place and for the same users.
  void become(Op other, std::vector<Node*> new_inputs);

  Op op = Op::Constant;
  Representation representation = Representation::None;
  Type type = type::kAny;
  Areas reads = 0;
  Areas writes = 0;
  ExitReason reason = ExitReason::Interpreted;
  bool removed = false;
  bool permanent = false;  // It concerns a shape that the unit assumes no object ever leaves.
  uint32_t id = 0;
  uint32_t key = 0;
  int64_t number = 0;
  const void* pointer = nullptr;  // A State's FrameLayout, a call's CompiledSite, or a C function's name.
  std::vector<Node*> inputs;
  Node* state = nullptr;
  const Origin* origin = nullptr;
  BasicBlock* block = nullptr;
  Node* replacement = nullptr;  // Users are pointed here by Function::tidy.
};

inline Node* latest(Node* node) {
  while (node != nullptr && node->replacement != nullptr) node = node->replacement;
  return node;
}

struct Loop {
  bool contains(const BasicBlock* block) const;

  BasicBlock* header = nullptr;
  Loop* parent = nullptr;
  std::vector<BasicBlock*> blocks;  // In order, those of inner loops among them.
};

// No edge leads from a block with several successors to one with several predecessors. A loop's header is entered
// from its first predecessor, and the others are back edges.
struct BasicBlock {
  Node* end() const { return nodes.back(); }
  bool is_loop_header() const { return loop != nullptr && loop->header == this; }
  bool dominates(const BasicBlock* other) const;
  size_t index_among_predecessors_of(const BasicBlock* successor) const;

  uint32_t id = 0;  // Every edge but a back edge leads to a higher one.
  std::vector<Node*> phis;
  std::vector<Node*> nodes;
  std::vector<BasicBlock*> predecessors;
  std::vector<BasicBlock*> successors;
  double frequency = 1;  // An estimate for each entry to the unit.
  // Of a loop's header: a state for guards that are put just before the loop, and the loop's instruction.
  Node* entry_state = nullptr;
  const Origin* origin = nullptr;

  // Set by Function::analyse.
  BasicBlock* dominator = nullptr;
  Loop* loop = nullptr;  // The innermost.
};

}  // namespace rvm::jit
