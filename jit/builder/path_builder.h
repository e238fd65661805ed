// Appends nodes to one path of control flow at a time, and knows what the Ruby frames on that path hold.
//
// A guard exits to the path's checkpoint: the frames as they were just after the last side effect. The interpreter
// repeats what lies between, so many guards share one state.
#pragma once

#include <map>
#include <set>
#include <span>

#include "jit/builder/request.h"

namespace rvm::jit {

struct InlineFrame;

// The block of a call. A literal block of a frame in this unit has no value unless it is passed out of line.
struct BlockSource {
  bool is_none() const { return value != nullptr && value->is(type::kNil); }

  Node* value = nullptr;
  InlineFrame* owner = nullptr;
  Code* code = nullptr;                 // If it is known to be literal.
  std::span<Code* const> further = {};  // What EntryPoint::blocks says of the blocks beyond it.
};

struct KnownShape {
  Node* object;
  ShapeId shape;
  Node* witness;  // The refinement that proves it. Null if it is only likely.
};

struct Path {
  BasicBlock* block = nullptr;   // Null once the path has ended.
  std::vector<Node*> registers;  // Of all frames. Null where dead.
  Node* checkpoint = nullptr;    // Null from a side effect until the next instruction.
  std::vector<KnownShape> shapes;
};

struct OpenLoop {
  BasicBlock* header;
  std::vector<uint32_t> registers;  // One for each phi.
};

// Where a `break` or a `return` in a block is going.
struct Departure {
  bool operator==(const Departure&) const = default;

  InlineFrame* target;
  bool ends_call;  // The call that the target is making, rather than the target itself.
};

// The activation of the unit's own code, or of code inlined into it.
struct InlineFrame {
  const Insn& instruction() const { return code->instructions[position]; }
  bool is_replaced_loop() const { return !assigned.empty(); }
  bool is_local(uint32_t reg) const { return reg - rtl::kFirstLocal < code->local_count; }

  Code* code = nullptr;
  unsigned flags = 0;  // The environment's.
  // A block has one of these two.
  InlineFrame* outer = nullptr;
  Node* outer_env = nullptr;
  BlockSource block = {};  // With `outer_env`, that of the method around it.

  const CodeFacts* facts = nullptr;
  InlineFrame* caller = nullptr;
  int depth = 0;
  uint32_t first_register = 0;
  uint32_t position = 0;
  const Origin* origin = nullptr;   // Of the instruction that was begun last.
  Node* env = nullptr;              // Only the outermost frame has a lasting one.
  bool locals_in_env = false;       // They are never in registers.
  std::vector<bool> assigned = {};  // Of a replaced loop: the registers that differ from the interpreter's frame.
  std::map<uint32_t, std::vector<Path>> pending = {};  // By where they go on.
  std::map<uint32_t, OpenLoop> loops = {};
  std::map<uint32_t, Departure> departures = {};  // By the `ensure` clause that holds them up.
};

// The environments that one call can see, by their frame's depth.
using Exposure = std::map<int, Node*>;

template <class T>
uint64_t operand_word(const T& operand) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return static_cast<uint64_t>(operand);
  } else {
    return Value(operand).bits();
  }
}

class PathBuilder {
 public:
  PathBuilder(const Request& request, Knowledge& knowledge, BuiltUnit& unit)
      : function(unit.function), request(request), knowledge(knowledge), unit(unit) {}

  // Nodes. `make` leaves one to be filled in and placed; the others fold it and give it a state if it needs one.
  Node* make(Op op, std::vector<Node*> inputs = {}) { return function.new_node(op, std::move(inputs), origin_); }
  Node* place(Node* node, ExitReason reason = ExitReason::Argument);
  Node* add(Op op, std::vector<Node*> inputs, ExitReason reason = ExitReason::Argument);
  Node* constant(Value value);
  Node* nil() { return function.constant(Value::nil()); }
  Node* integer(int64_t number) { return function.integer(number); }
  Node* load(Node* base, size_t word, Areas area, uint32_t key = 0);
  void store(Node* base, size_t word, Node* value, Areas area, uint32_t key);
  Node* is(Node* value, Type type);
  uint32_t placed_count() const { return placed_count_; }

  // Guesses.
  bool may_guess(ExitReason reason) const;
  void guard(Node* condition, ExitReason reason) { add(Op::Guard, {condition}, reason); }
  // The value, known to satisfy the condition, which is guarded if given. Registers that hold it learn that too.
  Node* refine(Node* value, Node* condition, Type type, ExitReason reason, ShapeId shape = 0);
  Node* expect(Node* value, Type type, ExitReason reason = ExitReason::Argument);  // Null if it may not be guessed.
  Method* resolve(Symbol name, ShapeId shape);                                     // The unit relies on the result.
  bool relies_on_builtin(ShapeId shape, Symbol name);
  bool relies_on_plain_values_lacking(Symbol conversion);
  void keep_alive(Value value) { unit.objects.push_back(value); }

  // Premises. The unit relies on each answer. The last two ask about the current instruction.
  uint64_t learn(const Query& query);
  template <class... Operands>
  uint64_t learn(Question question, const Operands&... operands) {
    return learn({question, {operand_word(operands)...}});
  }
  template <class T = Value, class... Operands>
  T fetch(Question question, const Operands&... operands) {
    return std::bit_cast<T>(learn(question, operands...));
  }
  bool relies_on(const Query& query);  // Only if the answer is yes.
  Query here(Question question) const { return {question, {operand_word(frame->code), frame->position}}; }
  Node* address_here(Question question) { return function.address(std::bit_cast<void*>(learn(here(question)))); }

  // Shapes.
  ShapeId likely_shape(Node* value) const;  // RVM_SHAPE_INTERNAL if there is none.
  ShapeId proven_shape(Node* value) const;  // The same.
  Node* has_shape(Node* value, ShapeId shape);
  Node* expect_shape(Node* value, ShapeId shape, ExitReason reason);
  void note_shape(Node* object, ShapeId shape, Node* witness);
  void forget_changeable_shapes();

  // Control flow.
  bool is_alive() const { return path.block != nullptr; }
  Path take_path() { return std::exchange(path, {}); }
  // Goes on where the condition holds, and returns the other path. Either may have ended.
  Path fork(Node* condition, double probability);
  std::vector<Path> fork_on_cases(Node* subject, const std::vector<int64_t>& cases);  // The default comes last.
  void exit(ExitReason reason);
  void merge(std::vector<Path> paths);
  void open_loop();
  void close_loop(const OpenLoop& loop);

  // Frames.
  void begin_instruction();
  const Origin* origin() const { return origin_; }
  void restore_origin(const Origin* origin) { origin_ = origin; }
  Node*& reg(const InlineFrame& owner, uint32_t index) { return path.registers[owner.first_register + index]; }
  bool is_live(const InlineFrame& owner, uint32_t index) const;
  Node* make_state(const Exposure& exposure = {}, Node* call_result = nullptr);
  InlineFrame& root() const;
  std::vector<InlineFrame*> frames() const;  // Outermost first.

  Function& function;
  const Request& request;
  Knowledge& knowledge;
  BuiltUnit& unit;
  Path path;
  InlineFrame* frame = nullptr;  // The innermost.

 private:
  void end_block(Op op, std::vector<Node*> inputs = {});
  bool assume_permanent(ShapeId shape);
  Node* merge_register(const std::vector<Path>& paths, size_t index);
  bool is_invisible_write(const Node& node) const;

  const Origin* origin_ = nullptr;
  uint32_t placed_count_ = 0;
  std::set<Query> asked_;
};

}  // namespace rvm::jit
