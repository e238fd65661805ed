// Follows every path through a code, carrying the depth of the stack.
#include "test/gen/stack_verifier.h"

#include <fmt/core.h>

#include "gen/stack/opcodes.h"

namespace rvm::stack {
namespace {

class Verifier {
 public:
  explicit Verifier(const Code& code) : code_(code), depths_(code.instructions.size(), kNone) {}

  // Every instruction is reached from an earlier one or by a handler, so one pass in order sees them all.
  std::string run() {
    reach(0, 0);
    for (const Handler& handler : code_.handlers) reach(handler.target, handler.depth);
    for (; index_ < depths_.size() && problem_.empty(); ++index_) step(code_.instructions[index_]);
    for (const Handler& handler : code_.handlers) {
      for (index_ = handler.begin; index_ < handler.end; ++index_) {
        check(depths_[index_] >= handler.depth, "the stack is below its handler's depth");
      }
    }
    return problem_;
  }

 private:
  void step(const Instruction& instruction) {
    const StackEffect effect = stack_effect(code_, instruction);
    check(depths_[index_] != kNone, "unreachable");
    check(depths_[index_] >= effect.pops, "stack underflow");
    const uint32_t depth = depths_[index_] - effect.pops + effect.pushes;
    if (falls_through(instruction.opcode)) reach(index_ + 1, depth);
    if (instruction.opcode == Opcode::Leave) check(depth == 0, "values left on the stack");
    if (info(instruction.opcode).a == OperandKind::Target) {
      check((instruction.a <= index_) == (instruction.opcode == Opcode::Loop), "a jump in the wrong direction");
      reach(instruction.a, depth);
    }
    if (instruction.opcode == Opcode::CaseJump) {
      for (const CaseTable::Entry& entry : code_.case_tables[instruction.a].entries) reach(entry.target, depth);
      reach(code_.case_tables[instruction.a].otherwise, depth);
    }
  }

  void reach(uint32_t target, uint32_t depth) {
    if (target >= depths_.size()) return check(false, "control runs off the end");
    check(depths_[target] == kNone || depths_[target] == depth, "paths disagree on the depth");
    depths_[target] = depth;
  }

  void check(bool holds, std::string_view problem) {
    if (holds || !problem_.empty()) return;
    problem_ = fmt::format("code at line {}, instruction {}: {}", code_.first_line, index_, problem);
  }

  const Code& code_;
  std::vector<uint32_t> depths_;
  uint32_t index_ = 0;
  std::string problem_;
};

}  // namespace

std::string verify(const Code& code) {
  std::string problem = Verifier(code).run();
  for (const Child& child : code.children) {
    if (problem.empty()) problem = verify(child.get());
  }
  return problem;
}

}  // namespace rvm::stack
