// Local, instance and global variables, and constants.
#include <algorithm>

#include "jit/builder/translator.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"

namespace rvm::jit {

uint32_t Translator::key_of(const Code& code) {
  if (std::ranges::find(keyed_codes_, &code) == keyed_codes_.end()) keyed_codes_.push_back(&code);
  return static_cast<uint32_t>(std::ranges::find(keyed_codes_, &code) - keyed_codes_.begin() + 1);
}

Node* Translator::load_local(Node* env, const Code& code, uint32_t index) {
  return load(load(env, word_of_env(offsetof(RvmEnv, registers)), kRegisters), index, kLocals, key_of(code));
}

void Translator::store_local(Node* env, const Code& code, uint32_t index, Node* value) {
  Node* registers = load(env, word_of_env(offsetof(RvmEnv, registers)), kRegisters);
  store(registers, index, value, kLocals, key_of(code));
  add(Op::Barrier, {add(Op::EnvOfRegisters, {registers}), value});
}

Node* Translator::get_in(InlineFrame& owner, uint32_t index) {
  if (owner.locals_in_env && owner.is_local(index)) return load_local(owner.env, *owner.code, index);
  return reg(owner, index) != nullptr ? reg(owner, index) : nil();
}

void Translator::set_in(InlineFrame& owner, uint32_t index, Node* value) {
  if (owner.locals_in_env && owner.is_local(index)) return store_local(owner.env, *owner.code, index, value);
  reg(owner, index) = value;
}

void Translator::access_outer(const Insn& insn) {
  const bool reads = insn.opcode == rtl::Opcode::GetOuter;
  InlineFrame* owner = frame;
  int depth = insn.b;
  for (; depth > 0 && owner->outer != nullptr; --depth) owner = owner->outer;
  if (depth == 0) return reads ? set_in(*frame, insn.a, get_in(*owner, insn.c)) : set_in(*owner, insn.c, get(insn.a));

  Node* env = owner->outer_env;
  const Code* code = owner->code->parent();
  for (; depth > 1; --depth) {
    env = load(env, word_of_env(offsetof(RvmEnv, outer)), 0);
    code = code->parent();
  }
  if (reads) return set_in(*frame, insn.a, load_local(env, *code, insn.c));
  store_local(env, *code, insn.c, get(insn.a));
}

void Translator::access_ivar(const Insn& insn) {
  const bool reads = insn.origin() == rtl::Opcode::GetIvar;
  const IvarSite& site = *insn.as<format::GetIvar>().site;
  Node* self = get(rtl::kSelf);
  Node* value = reads ? nil() : get(insn.a);

  std::vector<ShapeId> shapes;
  const ShapeId likely = likely_shape(self);
  const bool is_new = self->underlying()->op == Op::NewObject;
  const auto contradicts = [&](const IvarSite::Entry& entry) { return is_contradicted(*this, self, entry.shape); };
  const bool is_doubtful =
      knowledge.failures_of(*origin(), ExitReason::Receiver) != 0 || std::ranges::any_of(site.seen(), contradicts);
  const bool trusts_likely = likely != RVM_SHAPE_INTERNAL && (is_new || !is_doubtful);
  if (trusts_likely) shapes.push_back(likely);
  for (const IvarSite::Entry& entry : site.seen()) {
    if (!trusts_likely && shape_table[entry.shape] != nullptr) shapes.push_back(entry.shape);
  }
  // The shapes that it has seen may all have died with their singleton classes.
  if (shapes.empty() && site.entry_count == 0 && !site.megamorphic && skip_unreached()) return;
  const auto adds_variable = [](const IvarSite::Entry& entry) { return entry.next_shape != entry.shape; };
  if (std::ranges::none_of(site.seen(), adds_variable)) drop_early_shapes(*this, shapes);

  bool is_complete = !shapes.empty() && (trusts_likely || !site.megamorphic);
  std::vector<IvarPlace> places;
  std::vector<ShapeGroup> groups;
  for (const ShapeId id : shapes) {
    Shape& shape = *shape_table[id];
    const IvarPlace place = reads ? IvarPlace::to_read(shape, site.name) : IvarPlace::to_write(shape, site.name);
    if (place.kind == IvarPlace::Kind::Unsupported) {
      is_complete = false;
      continue;
    }
    const size_t group = std::ranges::find(places, place) - places.begin();
    if (group == places.size()) places.push_back(place);
    groups.resize(places.size());
    groups[group].push_back(id);
  }
  split_on_shapes(self, groups, is_complete, [&](size_t group, Node* object) {
    if (!reads) store_ivar(*this, object, site.name, places[group], value);
    produce(reads ? load_ivar(*this, object, site.name, places[group]) : value);
  });
  if (is_alive()) execute({self, value}, reads ? 0 : kShapes | kSlots);
}

void Translator::access_global(const Insn& insn) {
  const bool reads = insn.opcode == rtl::Opcode::GetGlobal;
  GlobalCell& cell = *insn.as<format::GetGlobal>().cell;
  if (!relies_on(here(Question::IsPlainGlobal))) return execute({reads ? nil() : get(insn.a)});
  Node* address = address_here(Question::OperandAt);
  if (reads) return produce(load(address, 0, kGlobals, cell.name.id));
  store(address, 0, get(insn.a), kGlobals, cell.name.id);
}

void Translator::get_constant(const Insn& insn) {
  const ConstantSite& site = *insn.as<format::Constant>().site;
  const bool is_scoped = insn.origin() == rtl::Opcode::GetScopedConstant;
  Node* scope = is_scoped ? get(insn.b) : nil();
  if (!scope->is_constant() && !site.scope.is_unset() && !site.scope_varies && may_guess(ExitReason::Receiver)) {
    guard(add(Op::Same, {scope, constant(site.scope)}), ExitReason::Receiver);
    scope = constant(site.scope);
  }
  // A constant that keeps being replaced is looked up each time.
  if (scope->is_constant() && knowledge.is_settled(site.name)) {
    const Query query{is_scoped ? Question::ScopedConstant : Question::LexicalConstant,
                      {is_scoped ? scope->value().bits() : operand_word(frame->code), operand_word(site.name)}};
    if (ask(query) != RVM_UNSET) return produce(constant(Value::from_bits(learn(query))));
  }
  execute({scope});
}

}  // namespace rvm::jit
