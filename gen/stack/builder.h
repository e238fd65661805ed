// Assembles one Code: interns its tables, resolves labels, and tracks the depth of the operand stack.
//
// Instructions that nothing can reach are left out, so every instruction of a finished code has a known depth.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gen/stack/code.h"
#include "gen/stack/coverage.h"
#include "gen/syntax/table_index.h"

namespace rvm::stack {

enum class Primitive : uint8_t {
#define PRIMITIVE(name, operands) name,
#include "gen/stack/primitives.def"
#undef PRIMITIVE
};

enum class Label : uint32_t {};

class Builder {
 public:
  Builder();

  Code& code() { return *code_; }
  const Code& code() const { return *code_; }
  std::unique_ptr<Code> finish();

  void emit(Opcode opcode, uint32_t a = 0, uint32_t b = 0);
  void emit(Primitive primitive);
  void emit_call(Opcode opcode, Call call);
  void push_integer(int64_t value);
  void emit_counter(Primitive primitive, uint32_t counter);
  // Pushes a copy of the value that was pushed when the stack was `slot` deep.
  void pick(uint32_t slot) { emit(Opcode::Pick, depth_ - slot - 1); }
  void pop_to(uint32_t depth);
  // Drops all but the top value from above `depth`.
  void keep_top_at(uint32_t depth);

  Label new_label();
  void bind(Label label);
  void jump(Label label);
  void branch(Opcode opcode, Label label, uint32_t b = 0);
  // The table's targets are labels, until `finish` resolves them.
  void emit_case_jump(CaseTable table);
  // Starts code that is entered by unwinding, not by a jump.
  void enter_handler(uint32_t depth, bool is_reachable);

  uint32_t position() const { return static_cast<uint32_t>(code_->instructions.size()); }
  uint32_t depth() const { return depth_; }
  // For the code after a jump out of an expression, which is compiled as if the expression had a value.
  void assume_depth(uint32_t depth) { depth_ = depth; }
  void set_line(int32_t line) { line_ = line; }
  int32_t line() const { return line_; }
  void start_statement() {
    starts_statement_ = true;
    is_line_uncounted_ = line_plan_ != nullptr;
  }
  bool is_reachable() const { return is_reachable_; }
  // Whether the lines of code that cannot be reached are listed, as never run.
  bool lists_dead_lines = true;
  // From now on, each statement starts by passing the counter of its line to the primitive.
  void count_lines(CoveragePlan& plan, Primitive primitive);
  // Counts the statement that is about to start on the current line, though its first instruction may be on another.
  void count_line();

  uint32_t name(std::string_view name);
  uint32_t literal(Literal literal);
  uint32_t child(std::unique_ptr<Code> child);

  uint32_t add_local(std::string_view name);
  uint32_t add_hidden_local();
  std::optional<uint32_t> find_local(std::string_view name) const;

 private:
  struct LabelState {
    uint32_t position = kNone;
    uint32_t depth = kNone;
    bool is_reached = false;
  };

  void note_jump_to(Label label);

  std::unique_ptr<Code> code_ = std::make_unique<Code>();
  std::vector<LabelState> labels_;
  syntax::TableIndex names_;
  syntax::TableIndex literals_;
  syntax::TableIndex locals_;
  uint32_t depth_ = 0;
  int32_t line_ = 0;
  bool is_reachable_ = true;
  bool starts_statement_ = false;
  bool is_line_uncounted_ = false;
  CoveragePlan* line_plan_ = nullptr;
  Primitive line_primitive_{};
};

}  // namespace rvm::stack
