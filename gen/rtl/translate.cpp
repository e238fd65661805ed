// From stack instructions to RTL.
//
// The translator runs the stack code over a stack of operands. Pushing a local or a literal emits nothing: the operand
// only names it, until an instruction uses it or something may change it. Slot n of the stack has the nth temporary
// as its home, and every operand is at home wherever control flow joins.
#include <algorithm>
#include <optional>

#include "gen/rtl/code.h"
#include "gen/stack/opcodes.h"

namespace rvm::rtl {
namespace {

using StackOp = stack::Opcode;
constexpr uint32_t kUnreachable = UINT32_MAX;

struct Operand {
  bool is_literal = false;
  uint64_t index = 0;  // A register, or a Literal payload.

  bool operator==(const Operand&) const = default;
};

Operator operator_for(std::string_view name, size_t argument_count) {
#define OPERATOR(operation, spelling, arguments, family) \
  if (argument_count == (arguments) && name == (spelling)) return Operator::operation;
#include "gen/rtl/operators.def"
#undef OPERATOR
  return Operator::None;
}

// Whether other code can get a Binding for its locals: from a block, or as TOPLEVEL_BINDING.
bool shares_binding(const stack::Code& source) {
  const auto has_block = [](const stack::Call& call) { return call.block != stack::kNone; };
  return source.kind == stack::CodeKind::File || std::ranges::any_of(source.calls, has_block) ||
         std::ranges::count(source.instructions, StackOp::MakeLambda, &stack::Instruction::opcode) != 0;
}

class Translator {
 public:
  explicit Translator(const stack::Code& source)
      : source_(source),
        first_temporary_(kFirstLocal + static_cast<Register>(source.locals.size())),
        written_from_outside_(locals_written_from_outside(source)),
        shares_binding_(shares_binding(source)),
        depths_(source.instructions.size() + 1, kUnreachable),
        is_label_(source.instructions.size() + 1),
        positions_(source.instructions.size() + 1) {}

  Code run() {
    find_depths_and_labels();
    code_.register_count = first_temporary_;
    code_.instructions.reserve(source_.instructions.size());
    code_.lines.reserve(source_.instructions.size());
    code_.calls.reserve(source_.calls.size());
    code_.operands.reserve(2 * source_.calls.size());
    stack_.reserve(8);
    bool falls_through = false;
    for (next_ = 0; next_ < source_.instructions.size();) {
      const uint32_t index = next_++;
      if (is_label_[index]) begin_label(index, falls_through);
      positions_[index] = static_cast<uint32_t>(code_.instructions.size());
      falls_through = depths_[index] != kUnreachable;
      if (!falls_through) continue;
      const stack::Instruction& instruction = source_.instructions[index];
      line_ = instruction.line;
      if (instruction.starts_statement) statement_line_ = line_;
      starts_statement_ = starts_statement_ || instruction.starts_statement;
      translate(instruction);
      falls_through = stack::falls_through(instruction.opcode);
    }
    positions_.back() = static_cast<uint32_t>(code_.instructions.size());
    resolve_positions();
    return std::move(code_);
  }

 private:
  void find_depths_and_labels() {
    std::vector<uint32_t> pending;
    const auto is_new = [&](uint32_t index, uint32_t depth) {
      if (depths_[index] != kUnreachable || index == source_.instructions.size()) return false;
      depths_[index] = depth;
      return true;
    };
    const auto jump_to = [&](uint32_t index, uint32_t depth) {
      is_label_[index] = true;
      if (is_new(index, depth)) pending.push_back(index);
    };
    jump_to(0, 0);
    for (const stack::Handler& handler : source_.handlers) {
      is_label_[handler.begin] = is_label_[handler.end] = is_label_[handler.target_end] = true;
      jump_to(handler.target, handler.depth);
    }
    while (!pending.empty()) {
      uint32_t index = pending.back();
      pending.pop_back();
      for (bool goes_on = true; goes_on; ++index) {
        const stack::Instruction& instruction = source_.instructions[index];
        const stack::StackEffect effect = stack_effect(source_, instruction);
        const uint32_t depth = depths_[index] - effect.pops + effect.pushes;
        if (instruction.opcode >= StackOp::Jump && instruction.opcode <= StackOp::JumpIfGiven) {
          jump_to(instruction.a, depth);
        } else if (instruction.opcode == StackOp::CaseJump) {
          const stack::CaseTable& table = source_.case_tables[instruction.a];
          for (const auto& entry : table.entries) jump_to(entry.target, depth);
          jump_to(table.otherwise, depth);
        }
        goes_on = stack::falls_through(instruction.opcode) && is_new(index + 1, depth);
      }
    }
  }

  void begin_label(uint32_t index, bool falls_through) {
    if (falls_through) send_all_home();
    stack_.clear();
    while (depths_[index] != kUnreachable && stack_.size() < depths_[index]) push_result();
    result_is_movable_ = false;
  }

  void resolve_positions() {
    for (size_t index = 0; index < code_.instructions.size(); ++index) {
      Instruction& instruction = code_.instructions[index];
      if (format_of(instruction.opcode).operands[1] != OperandKind::Target) continue;
      instruction.b = static_cast<int32_t>(positions_[instruction.b] - index);
    }
    code_.handlers = source_.handlers;
    for (stack::Handler& handler : code_.handlers) {
      for (uint32_t* field : {&handler.begin, &handler.end, &handler.target, &handler.target_end}) {
        *field = positions_[*field];
      }
    }
    code_.case_tables = source_.case_tables;
    for (stack::CaseTable& table : code_.case_tables) {
      for (auto& entry : table.entries) entry.target = positions_[entry.target];
      table.otherwise = positions_[table.otherwise];
    }
  }

  Instruction& emit(Opcode opcode, uint32_t a = 0, uint32_t b = 0, uint32_t c = 0, uint64_t payload = 0) {
    Instruction& instruction = code_.instructions.emplace_back();
    instruction.opcode = opcode;
    instruction.flags = starts_statement_ ? kStartsStatement : 0;
    instruction.a = static_cast<int32_t>(a);
    instruction.b = static_cast<int32_t>(b);
    instruction.c = static_cast<int32_t>(c);
    instruction.payload = payload;
    if (starts_statement_ && statement_line_ != line_) code_.statement_lines[code_.lines.size()] = statement_line_;
    code_.lines.push_back(line_);
    starts_statement_ = false;
    result_is_movable_ = false;
    return instruction;
  }

  // Emits an instruction whose result is the new top of the stack.
  Instruction& produce(Opcode opcode, uint32_t b = 0, uint32_t c = 0, uint64_t payload = 0) {
    Instruction& instruction = emit(opcode, push_result(), b, c, payload);
    result_is_movable_ = true;
    return instruction;
  }

  // The same for one that may run Ruby code.
  Instruction& produce_by_call(Opcode opcode, uint32_t b = 0, uint32_t c = 0, uint64_t payload = 0) {
    protect_from_call(opcode);
    return produce(opcode, b, c, payload);
  }

  Register home(size_t slot) {
    const Register result = first_temporary_ + static_cast<Register>(slot);
    code_.register_count = std::max(code_.register_count, result + 1);
    return result;
  }

  Register push_result() {
    stack_.push_back({false, home(stack_.size())});
    return static_cast<Register>(stack_.back().index);
  }

  // Whether the last instruction computed this operand, and nothing on the stack still needs it where it is.
  bool can_redirect(Operand operand) const {
    return result_is_movable_ && operand == Operand{false, static_cast<Register>(code_.instructions.back().a)} &&
           std::ranges::find(stack_, operand) == stack_.end();
  }

  void copy(Register destination, Operand operand) {
    if (operand.is_literal) {
      emit(Opcode::Load, destination, 0, 0, operand.index);
    } else if (operand.index != destination) {
      emit(Opcode::Move, destination, static_cast<Register>(operand.index));
    }
  }

  void send_home(size_t slot) {
    copy(home(slot), stack_[slot]);
    stack_[slot] = {false, home(slot)};
  }

  void send_all_home() {
    for (size_t slot = 0; slot < stack_.size(); ++slot) send_home(slot);
  }

  void send_copies_home(Register original) {
    for (size_t slot = 0; slot < stack_.size(); ++slot) {
      if (stack_[slot] == Operand{false, original}) send_home(slot);
    }
  }

  void protect_from_call(Opcode opcode) {
    // Copying round every operator would slow all arithmetic in a method that has a block.
    const bool may_use_binding = shares_binding_ && opcode != Opcode::Operate;
    for (size_t slot = 0; slot < stack_.size(); ++slot) {
      const uint64_t local = stack_[slot].index - kFirstLocal;
      if (!stack_[slot].is_literal && local < source_.locals.size() &&
          (may_use_binding || written_from_outside_[local]))
        send_home(slot);
    }
  }

  Operand pop() {
    const Operand operand = stack_.back();
    stack_.pop_back();
    return operand;
  }

  Register pop_register() {
    if (stack_.back().is_literal) send_home(stack_.size() - 1);
    return static_cast<Register>(pop().index);
  }

  // Moves the top `count` operands to the pool, and returns where they start.
  uint32_t pop_list(uint32_t count) {
    const auto first = static_cast<uint32_t>(code_.operands.size());
    code_.operands.resize(first + count);
    for (uint32_t index = count; index > 0; --index) code_.operands[first + index - 1] = pop_register();
    return first;
  }

  uint64_t pop_call(const stack::Call* call, uint32_t name, uint32_t count) {
    code_.calls.push_back({call, name, pop_list(count), count});
    return code_.calls.size() - 1;
  }

  // Pops the top operand into a register.
  void assign(Register destination) {
    const Operand operand = pop();
    if (operand != Operand{false, destination}) send_copies_home(destination);
    if (!can_redirect(operand)) return copy(destination, operand);
    code_.instructions.back().a = static_cast<int32_t>(destination);
    result_is_movable_ = false;
  }

  bool is_temporary(Operand operand) const { return !operand.is_literal && operand.index >= first_temporary_; }

  void poke(size_t slot) {
    const Operand top = stack_.back();
    if (slot == stack_.size() - 1) return;
    stack_[slot] = {true, kNilLiteral};
    if (top != Operand{false, home(slot)}) send_copies_home(home(slot));
    stack_[slot] = top;
    if (is_temporary(top)) send_home(slot);
  }

  void drop_under(uint32_t count) {
    const Operand top = pop();
    stack_.resize(stack_.size() - count);
    stack_.push_back(top);
    if (!is_temporary(top) || top.index <= home(stack_.size() - 1)) return;
    assign(home(stack_.size() - 1));
    push_result();
  }

  const stack::Instruction* following() const { return is_label_[next_] ? nullptr : &source_.instructions[next_]; }

  void pick(uint32_t distance) {
    const stack::Instruction* store = following();
    if (distance != 0 || store == nullptr || store->opcode != StackOp::SetLocal || store->b != 0) {
      return stack_.push_back(stack_[stack_.size() - 1 - distance]);
    }
    // The value of an assignment is its local.
    positions_[next_++] = static_cast<uint32_t>(code_.instructions.size());
    assign(kFirstLocal + store->a);
    stack_.push_back({false, kFirstLocal + store->a});
  }

  std::optional<int32_t> as_immediate(Operand operand) const {
    if (!operand.is_literal || operand.index >= source_.literals.size()) return std::nullopt;
    const stack::Literal& literal = source_.literals[operand.index];
    const auto narrowed = static_cast<int32_t>(literal.integer);
    if (literal.kind != stack::Literal::Kind::Integer || narrowed != literal.integer) return std::nullopt;
    return narrowed;
  }

  void operate(const stack::Call& call, Operator operation) {
    const std::optional<int32_t> immediate = call.positional_count == 0 ? 0 : as_immediate(stack_.back());
    auto rhs = static_cast<uint32_t>(immediate.value_or(0));
    if (!immediate) rhs = pop_register();
    if (immediate && call.positional_count != 0) pop();
    const uint64_t site = pop_call(&call, call.name, 0);
    Instruction& instruction = produce_by_call(Opcode::Operate, pop_register(), rhs, site);
    instruction.operation = operation;
    if (immediate) instruction.flags |= kImmediate;
  }

  void send(const stack::Instruction& instruction) {
    const stack::Call& call = source_.calls[instruction.a];
    const bool has_receiver = instruction.opcode != StackOp::Yield;
    const uint32_t count = stack_effect(source_, instruction).pops - (has_receiver ? 1 : 0);
    const bool plain = (call.flags & ~stack::kCallFunction) == 0 && call.keywords.empty() && call.block == stack::kNone;
    if (instruction.opcode == StackOp::Send && plain) {
      const Operator operation = operator_for(source_.names[call.name], count);
      if (operation != Operator::None) return operate(call, operation);
    }
    const uint64_t site = pop_call(&call, call.name, count);
    if (has_receiver) {
      produce_by_call(instruction.opcode == StackOp::Send ? Opcode::Call : Opcode::Super, pop_register(), count, site);
    } else {
      produce_by_call(Opcode::Yield, 0, count, site);
    }
  }

  void branch(Opcode opcode, uint32_t target) {
    const Register condition = pop_register();
    const bool only_use = can_redirect({false, condition});
    const size_t size_before = code_.instructions.size();
    send_all_home();
    if (only_use && opcode != Opcode::BranchIfNil && code_.instructions.size() == size_before &&
        code_.instructions.back().opcode == Opcode::Operate) {
      code_.instructions.back().flags |= kFused;
    }
    emit(opcode, condition, target);
  }

  void jump(Opcode opcode, uint32_t target, uint32_t a = 0) {
    if (opcode == Opcode::Jump && source_.instructions[target].opcode == StackOp::Leave) {
      line_ = source_.instructions[target].line;
      emit(Opcode::Leave, pop_register());
      return;
    }
    send_all_home();
    emit(opcode, a, target);
  }

  void get_local(uint32_t index, uint32_t depth) {
    if (depth == 0) return stack_.push_back({false, kFirstLocal + index});
    produce(Opcode::GetOuter, depth, kFirstLocal + index);
  }

  void set_local(uint32_t index, uint32_t depth) {
    if (depth == 0) return assign(kFirstLocal + index);
    emit(Opcode::SetOuter, pop_register(), depth, kFirstLocal + index);
  }

  void new_range(bool exclusive) {
    const Register end = pop_register();
    produce_by_call(Opcode::NewRange, pop_register(), end, exclusive ? 1 : 0);
  }

  void translate(const stack::Instruction& instruction) {
    const uint32_t a = instruction.a;
    const uint32_t b = instruction.b;
    switch (instruction.opcode) {
      case StackOp::PushNil: stack_.push_back({true, kNilLiteral}); break;
      case StackOp::PushTrue: stack_.push_back({true, kTrueLiteral}); break;
      case StackOp::PushFalse: stack_.push_back({true, kFalseLiteral}); break;
      case StackOp::PushSelf: stack_.push_back({false, kSelf}); break;
      case StackOp::PushLiteral: stack_.push_back({true, a}); break;
      case StackOp::PushString: produce(Opcode::NewString, 0, 0, a); break;
      case StackOp::Pop: pop(); break;
      case StackOp::Pick: pick(a); break;
      case StackOp::Poke: poke(stack_.size() - 1 - a); break;
      case StackOp::DropUnder: drop_under(a); break;
      case StackOp::GetLocal: get_local(a, b); break;
      case StackOp::SetLocal: set_local(a, b); break;
      case StackOp::GetIvar: produce(Opcode::GetIvar, 0, 0, a); break;
      case StackOp::SetIvar: emit(Opcode::SetIvar, pop_register(), 0, 0, a); break;
      case StackOp::GetGlobal: produce(Opcode::GetGlobal, 0, 0, a); break;
      case StackOp::SetGlobal: emit(Opcode::SetGlobal, pop_register(), 0, 0, a); break;
      case StackOp::GetConstant: produce(Opcode::GetConstant, 0, 0, a); break;
      case StackOp::GetScopedConstant: produce(Opcode::GetScopedConstant, pop_register(), 0, a); break;
      case StackOp::NewArray: produce(Opcode::NewArray, 0, a, pop_list(a)); break;
      case StackOp::NewHash: produce_by_call(Opcode::NewHash, 0, a, pop_list(a)); break;
      case StackOp::NewRange: new_range(a != 0); break;
      case StackOp::Interpolate: produce(Opcode::Interpolate, 0, a, pop_list(a)); break;
      case StackOp::ToString: produce_by_call(Opcode::ToString, pop_register()); break;
      case StackOp::ToArray: produce_by_call(Opcode::ToArray, pop_register()); break;
      case StackOp::ArrayElement: produce(Opcode::ArrayElement, pop_register(), a); break;
      case StackOp::Send:
      case StackOp::Super:
      case StackOp::Yield: send(instruction); break;
      case StackOp::BlockGiven: produce(Opcode::BlockGiven); break;
      case StackOp::Primitive: produce_by_call(Opcode::Primitive, 0, b, pop_call(nullptr, a, b)); break;
      case StackOp::Jump: jump(Opcode::Jump, a); break;
      case StackOp::Loop: jump(Opcode::Loop, a); break;
      case StackOp::JumpIf: branch(Opcode::BranchIf, a); break;
      case StackOp::JumpUnless: branch(Opcode::BranchUnless, a); break;
      case StackOp::JumpIfNil: branch(Opcode::BranchIfNil, a); break;
      case StackOp::JumpIfGiven: jump(Opcode::BranchIfGiven, a, kFirstLocal + b); break;
      case StackOp::CaseJump:
        send_all_home();
        emit(Opcode::CaseJump, home(stack_.size() - 1), 0, 0, a);
        break;
      case StackOp::Leave: emit(Opcode::Leave, pop_register()); break;
      case StackOp::Break: emit(Opcode::Break, pop_register()); break;
      case StackOp::Return: emit(Opcode::Return, pop_register()); break;
      case StackOp::Rethrow: emit(Opcode::Rethrow, kFirstLocal + a); break;
      case StackOp::MakeLambda: produce(Opcode::MakeLambda, kSelf, a); break;
      case StackOp::DefineMethod: produce_by_call(Opcode::DefineMethod, kSelf, a); break;
      case StackOp::DefineSingletonMethod: produce_by_call(Opcode::DefineSingletonMethod, pop_register(), a); break;
      case StackOp::RunBody: produce_by_call(Opcode::RunBody, pop_register(), a); break;
    }
  }

  const stack::Code& source_;
  const Register first_temporary_;
  const std::vector<bool> written_from_outside_;
  const bool shares_binding_;
  std::vector<uint32_t> depths_;
  std::vector<uint8_t> is_label_;
  std::vector<uint32_t> positions_;  // Of each stack instruction in the RTL.

  Code code_;
  std::vector<Operand> stack_;
  uint32_t next_ = 0;
  int32_t line_ = 0;
  int32_t statement_line_ = 0;
  bool starts_statement_ = false;
  bool result_is_movable_ = false;
};

}  // namespace

Code translate(const stack::Code& source) { return Translator(source).run(); }

}  // namespace rvm::rtl
