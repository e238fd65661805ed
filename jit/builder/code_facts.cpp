#include "jit/builder/code_facts.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "runtime/interp/native.h"
#include "runtime/interp/semantics.h"

namespace rvm::jit {
namespace {

using rtl::Opcode;
using rtl::OperandKind;

constexpr size_t kMostInstructions = 12'000;
constexpr size_t kMostRegisters = 1'000;

bool is_about_block(std::string_view primitive) { return primitive == "block_as_proc" || primitive == "block_arity"; }

bool evaluates_text(std::string_view name) {
  return name == "instance_eval" || name == "class_eval" || name == "module_eval";
}

bool reads_its_caller(std::string_view name) {
  return name == "binding" || name == "eval" || name == "local_variables" || name == "last_match";
}

bool call_needs_env(std::string_view name, const stack::Call& call) {
  if (evaluates_text(name)) return call.positional_count > 0;
  return name == "print" ? call.positional_count == 0 : reads_its_caller(name);
}

// A symbol may be on its way to `send` or `method`.
bool literal_needs_env(const stack::Literal& literal) {
  return literal.kind == stack::Literal::Kind::Symbol &&
         (reads_its_caller(literal.text) || evaluates_text(literal.text));
}

bool is_send(std::string_view name) { return name == "send" || name == "__send__" || name == "public_send"; }

bool instruction_needs_env(const stack::Code& source, const stack::Instruction& instruction) {
  switch (instruction.opcode) {
    case stack::Opcode::Send:
      return call_needs_env(source.names[source.calls[instruction.a].name], source.calls[instruction.a]);
    case stack::Opcode::GetGlobal: return global_cell(intern(source.names[instruction.a])).getter != nullptr;
    case stack::Opcode::Primitive: {
      const NativeFunction* primitive = find_primitive(intern(source.names[instruction.a]));
      return primitive != nullptr && primitive->effects == Effects::CallerFrame &&
             !is_about_block(source.names[instruction.a]);
    }
    default: return false;
  }
}

bool instruction_uses_block(const stack::Code& source, const stack::Instruction& instruction) {
  switch (instruction.opcode) {
    case stack::Opcode::Yield:
    case stack::Opcode::BlockGiven: return true;
    case stack::Opcode::Send:
    case stack::Opcode::Super: return (source.calls[instruction.a].flags & stack::kCallForwardsBlock) != 0;
    case stack::Opcode::Primitive: return is_about_block(source.names[instruction.a]);
    default: return false;
  }
}

bool covers(const stack::Handler& handler, uint32_t position) {
  return position >= handler.begin && position < handler.end;
}

bool is_block(const stack::Child& child) {
  return child.name().empty() && child.outline().kind == stack::CodeKind::Block;
}

// Visits the code and the blocks in it, with how deeply each is nested.
template <class Visit>
void each_with_blocks(const stack::Code& source, uint32_t depth, const Visit& visit) {
  visit(source, depth);
  for (const stack::Child& child : source.children) {
    if (is_block(child)) each_with_blocks(*stack::Child::Loan(child), depth + 1, visit);
  }
}

std::vector<uint32_t> outer_reads_of(const stack::Child& child) {
  std::vector<uint32_t> registers;
  if (!is_block(child)) return registers;
  each_with_blocks(*stack::Child::Loan(child), 1, [&](const stack::Code& block, uint32_t depth) {
    for (const stack::Instruction& instruction : block.instructions) {
      if (instruction.opcode == stack::Opcode::GetLocal && instruction.b == depth) {
        registers.push_back(rtl::kFirstLocal + instruction.a);
      }
    }
  });
  return registers;
}

template <class Visit>
void each_read(const Insn& insn, const Visit& visit) {
  const rtl::Format& format = rtl::format_of(insn.opcode);
  const int32_t operands[] = {insn.a, insn.b, insn.c};
  for (size_t index = 0; index < std::size(operands); ++index) {
    const OperandKind kind = format.operands[index];
    const bool is_register = kind == OperandKind::InOrImmediate && !insn.has(rtl::kImmediate);
    if (kind == OperandKind::In || kind == OperandKind::InOut || is_register) visit(operands[index]);
  }
  if (format.operands[2] != OperandKind::Length) return;
  const rtl::Register* list =
      insn.call_site() != nullptr ? insn.call_site()->operands : insn.as<format::List>().registers;
  for (int32_t index = 0; index < insn.c; ++index) visit(list[index]);
}

}  // namespace

FrameReaders frame_readers = FrameReaders::UnderOwnNames;

bool CodeFacts::is_too_large(Code& code) {
  return code.body().rtl.instructions.size() > kMostInstructions || code.body().rtl.register_count > kMostRegisters;
}

FrameNeeds::FrameNeeds(Code& code) : body_(code.body()), is_core_(code.is_core()) {
  std::optional<stack::Child::Loan> loan;
  if (code.packed_source() != nullptr) loan.emplace(*code.packed_source());
  names_its_block_ = !is_core_ && std::ranges::any_of(code.outline().children, is_block);
  each_with_blocks(code.outline(), 0, [&](const stack::Code& source, uint32_t) {
    names_its_env_ = names_its_env_ || std::ranges::any_of(source.literals, literal_needs_env);
    sends_ = sends_ || (!code.is_core() && std::ranges::any_of(source.names, is_send));
    for (const stack::Instruction& instruction : source.instructions) {
      names_its_env_ = names_its_env_ || instruction_needs_env(source, instruction);
      names_its_block_ = names_its_block_ || instruction_uses_block(source, instruction);
    }
  });
}

CodeFacts::CodeFacts(Code& code)
    : FrameNeeds(code),
      words_(body_.rtl.register_count / 64 + 1),
      live_((body_.rtl.instructions.size() + 1) * words_),
      written_by_blocks_(rtl::locals_written_from_outside(code.source())) {
  find_loops();
  std::vector<std::vector<uint32_t>> reads_of_blocks;
  std::vector<uint32_t> all_locals(code.local_count);
  std::iota(all_locals.begin(), all_locals.end(), rtl::kFirstLocal);
  // Whoever is given a program's block can ask for its binding.
  for (const stack::Child& child : code.source().children)
    reads_of_blocks.push_back(code.is_core() ? outer_reads_of(child) : all_locals);
  for (bool changed = true; changed;) {
    changed = false;
    for (auto position = static_cast<uint32_t>(body_.rtl.instructions.size()); position-- > 0;) {
      changed = update_liveness(position, reads_of_blocks) || changed;
    }
  }
}

// Locals are rebuilt when a callee turns out to want them, but $~ and $_ have to be stored as they are set.
bool FrameNeeds::needs_env() const {
  if (names_its_env_ || body_.was_inspected) return true;
  if (is_core_) return false;
  if (frame_readers == FrameReaders::InBlocks) return true;
  return body_.has_set_specials && (sends_ || frame_readers == FrameReaders::UnderOtherNames);
}

void CodeFacts::find_loops() {
  for (uint32_t position = 0; position < body_.rtl.instructions.size(); ++position) {
    const Insn& insn = body_.instructions()[position];
    if (insn.opcode == Opcode::Loop) loop_ends[position + insn.b] = position;
  }
  // Loops that overlap are made to nest.
  for (auto outer = loop_ends.rbegin(); outer != loop_ends.rend(); ++outer) {
    for (auto inner = outer.base(); inner != loop_ends.end() && inner->first <= outer->second; ++inner) {
      outer->second = std::max(outer->second, inner->second);
    }
  }
}

bool CodeFacts::update_liveness(uint32_t position, const std::vector<std::vector<uint32_t>>& reads_of_blocks) {
  const Insn& insn = body_.instructions()[position];
  const rtl::Format& format = rtl::format_of(insn.opcode);
  uint64_t live[kMostRegisters / 64 + 1] = {};
  const auto add = [&](uint32_t reg) { live[reg / 64] |= uint64_t{1} << reg % 64; };
  const auto add_all_at = [&](uint32_t other) {
    for (size_t word = 0; word < words_; ++word) live[word] |= live_[other * words_ + word];
  };

  if (falls_through(insn.origin())) add_all_at(position + 1);
  if (format.operands[1] == OperandKind::Target) add_all_at(position + insn.b);
  if (insn.opcode == Opcode::CaseJump) {
    const stack::CaseTable& table = body_.rtl.case_tables[insn.as<format::Case>().table - body_.case_tables.data()];
    for (const stack::CaseTable::Entry& entry : table.entries) add_all_at(entry.target);
    add_all_at(table.otherwise);
  }
  if (format.operands[0] == OperandKind::Out) live[insn.a / 64] &= ~(uint64_t{1} << insn.a % 64);
  for (const stack::Handler& handler : body_.rtl.handlers) {
    if (covers(handler, position)) add_all_at(handler.target);
  }
  add(rtl::kSelf);
  each_read(insn, add);
  const CallSite* site = insn.call_site();
  if (site != nullptr && site->has_literal_block()) std::ranges::for_each(reads_of_blocks[site->block_index], add);
  if (insn.opcode == Opcode::MakeLambda) std::ranges::for_each(reads_of_blocks[insn.c], add);

  uint64_t* stored = &live_[position * words_];
  const bool changed = !std::equal(live, live + words_, stored);
  std::copy_n(live, words_, stored);
  return changed;
}

std::vector<bool> CodeFacts::assigned_in_loop(uint32_t header) const {
  std::vector<bool> assigned(body_.rtl.register_count);
  bool passes_block = false;
  for (uint32_t position = header; position <= loop_ends.at(header); ++position) {
    const Insn& insn = body_.instructions()[position];
    const OperandKind first = rtl::format_of(insn.opcode).operands[0];
    if (first == OperandKind::Out || first == OperandKind::InOut) assigned[insn.a] = true;
    passes_block = passes_block || (insn.call_site() != nullptr && insn.call_site()->has_literal_block());
  }
  for (uint32_t reg = 0; passes_block && reg < assigned.size(); ++reg)
    assigned[reg] = assigned[reg] || is_written_by_blocks(reg);
  return assigned;
}

bool CodeFacts::has_handler(uint32_t position) const {
  return std::ranges::any_of(body_.rtl.handlers, [&](const stack::Handler& each) { return covers(each, position); });
}

const stack::Handler* CodeFacts::ensure_around(uint32_t position) const {
  for (const stack::Handler& handler : body_.rtl.handlers) {
    if (handler.kind == stack::Handler::Kind::Ensure && covers(handler, position)) return &handler;
  }
  return nullptr;
}

bool CodeFacts::is_in_handler(uint32_t position) const {
  return std::ranges::any_of(body_.rtl.handlers, [&](const stack::Handler& handler) {
    return position >= handler.target && position < handler.target_end;
  });
}

bool falls_through(Opcode origin) {
  return origin != Opcode::Jump && origin != Opcode::Loop && (origin < Opcode::Leave || origin > Opcode::Rethrow);
}

}  // namespace rvm::jit
