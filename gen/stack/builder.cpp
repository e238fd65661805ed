// Emission, labels and tables for one Code.
#include "gen/stack/builder.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "gen/stack/opcodes.h"

namespace rvm::stack {
namespace {

uint64_t number_in(const Literal& literal) {
  return literal.kind == Literal::Kind::Float ? std::bit_cast<uint64_t>(literal.real) : literal.integer;
}

bool is_same_literal(const Literal& left, const Literal& right) {
  return left.kind == right.kind && number_in(left) == number_in(right) && left.text == right.text &&
         left.encoding == right.encoding;
}

}  // namespace

// Room for a typical method spares most of them any growing.
Builder::Builder() {
  code_->instructions.reserve(32);
  code_->names.reserve(8);
  code_->calls.reserve(8);
  labels_.reserve(16);
}

std::unique_ptr<Code> Builder::finish() {
  for (Instruction& instruction : code_->instructions) {
    if (info(instruction.opcode).a == OperandKind::Target) instruction.a = labels_[instruction.a].position;
  }
  for (CaseTable& table : code_->case_tables) {
    for (CaseTable::Entry& entry : table.entries) entry.target = labels_[entry.target].position;
    table.otherwise = labels_[table.otherwise].position;
  }
  return std::move(code_);
}

void Builder::emit(Opcode opcode, uint32_t a, uint32_t b) {
  if (is_line_uncounted_) count_line();
  const Instruction instruction{opcode, std::exchange(starts_statement_, false), line_, a, b};
  const StackEffect effect = stack_effect(*code_, instruction);
  depth_ += effect.pushes - effect.pops;
  if (is_reachable_) code_->instructions.push_back(instruction);
  if (!falls_through(opcode)) is_reachable_ = false;
}

void Builder::emit(Primitive primitive) {
  static constexpr std::pair<std::string_view, uint32_t> kSignatures[] = {
#define PRIMITIVE(name, operands) {#name, operands},
#include "gen/stack/primitives.def"
#undef PRIMITIVE
  };
  const auto& [spelling, operands] = kSignatures[static_cast<size_t>(primitive)];
  emit(Opcode::Primitive, name(spelling), operands);
}

void Builder::emit_call(Opcode opcode, Call call) {
  code_->calls.push_back(std::move(call));
  emit(opcode, code_->calls.size() - 1);
  if (!is_reachable_) code_->calls.pop_back();
}

void Builder::push_integer(int64_t value) {
  Literal integer;
  integer.integer = value;
  emit(Opcode::PushLiteral, literal(std::move(integer)));
}

void Builder::emit_counter(Primitive primitive, uint32_t counter) {
  push_integer(counter);
  emit(primitive);
  emit(Opcode::Pop);
}

void Builder::count_lines(CoveragePlan& plan, Primitive primitive) {
  line_plan_ = &plan;
  line_primitive_ = primitive;
}

void Builder::count_line() {
  if (!std::exchange(is_line_uncounted_, false) || line_ < 1 || (!is_reachable_ && !lists_dead_lines)) return;
  const auto [entry, is_new] = line_plan_->lines.try_emplace(line_, line_plan_->next_counter);
  if (is_new) ++line_plan_->next_counter;
  const bool starts_statement = std::exchange(starts_statement_, false);
  emit_counter(line_primitive_, entry->second);
  starts_statement_ = starts_statement;
}

void Builder::pop_to(uint32_t depth) {
  while (depth_ > depth) emit(Opcode::Pop);
}

void Builder::keep_top_at(uint32_t depth) {
  if (depth_ > depth + 1) emit(Opcode::DropUnder, depth_ - depth - 1);
}

Label Builder::new_label() {
  labels_.emplace_back();
  return static_cast<Label>(labels_.size() - 1);
}

void Builder::bind(Label label) {
  LabelState& state = labels_[static_cast<size_t>(label)];
  state.position = position();
  if (state.depth != kNone) depth_ = state.depth;
  is_reachable_ |= state.is_reached;
}

void Builder::jump(Label label) {
  const bool is_backward = labels_[static_cast<size_t>(label)].position != kNone;
  note_jump_to(label);
  emit(is_backward ? Opcode::Loop : Opcode::Jump, static_cast<uint32_t>(label));
}

void Builder::branch(Opcode opcode, Label label, uint32_t b) {
  emit(opcode, static_cast<uint32_t>(label), b);
  note_jump_to(label);
}

void Builder::emit_case_jump(CaseTable table) {
  if (!is_reachable_) return;
  for (const CaseTable::Entry& entry : table.entries) note_jump_to(static_cast<Label>(entry.target));
  note_jump_to(static_cast<Label>(table.otherwise));
  code_->case_tables.push_back(std::move(table));
  emit(Opcode::CaseJump, code_->case_tables.size() - 1);
}

void Builder::enter_handler(uint32_t depth, bool is_reachable) {
  depth_ = depth;
  is_reachable_ = is_reachable;
}

void Builder::note_jump_to(Label label) {
  LabelState& state = labels_[static_cast<size_t>(label)];
  state.depth = depth_;
  state.is_reached |= is_reachable_;
}

uint32_t Builder::name(std::string_view name) {
  const auto is_same = [&](uint32_t index) { return code_->names[index] == name; };
  if (const std::optional<uint32_t> known = names_.find({name}, is_same)) return *known;
  const auto index = static_cast<uint32_t>(code_->names.size());
  names_.add({name}, index);
  code_->names.emplace_back(name);
  return index;
}

// Equal literals share an entry, except those whose identity a program can see.
uint32_t Builder::literal(Literal literal) {
  const auto count = static_cast<uint32_t>(code_->literals.size());
  if (literal.kind <= Literal::Kind::String) {
    const auto is_same = [&](uint32_t index) { return is_same_literal(code_->literals[index], literal); };
    const syntax::TableIndex::Key key{literal.text, number_in(literal)};
    if (const std::optional<uint32_t> known = literals_.find(key, is_same)) return *known;
    literals_.add(key, count);
  }
  if (count == 0) code_->literals.reserve(4);
  code_->literals.push_back(std::move(literal));
  return count;
}

uint32_t Builder::child(std::unique_ptr<Code> child) {
  code_->children.emplace_back(std::move(child));
  return static_cast<uint32_t>(code_->children.size() - 1);
}

// Of two parameters named `_`, the name means the first.
uint32_t Builder::add_local(std::string_view name) {
  const auto index = static_cast<uint32_t>(code_->locals.size());
  if (!find_local(name)) locals_.add({name}, index);
  if (index == 0) code_->locals.reserve(4);
  code_->locals.emplace_back(name);
  return index;
}

uint32_t Builder::add_hidden_local() {
  const auto index = static_cast<uint32_t>(code_->locals.size());
  code_->locals.push_back(fmt::format("%{}", index));
  return index;
}

std::optional<uint32_t> Builder::find_local(std::string_view name) const {
  return locals_.find({name}, [&](uint32_t index) { return code_->locals[index] == name; });
}

}  // namespace rvm::stack
