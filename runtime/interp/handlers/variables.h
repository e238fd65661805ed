// Moves, variables and constants.
//
// A fast form trusts its site, which is reset before anything that it rests on changes.
#pragma once

#include "runtime/interp/handlers/state.h"
#include "runtime/interp/variables.h"
#include "runtime/object/shape.h"

namespace rvm::handlers {

RVM_HANDLER move(State& state, const format::Move& insn) { return produce(state, state[insn.source]); }
RVM_HANDLER load(State& state, const format::Load& insn) { return produce(state, insn.value); }

RVM_HANDLER load_twice(State& state, const format::Load& insn) {
  load(state, insn);
  return load(state, (++state.pc)->as<format::Load>());
}

[[gnu::always_inline]] inline Env& outer_env(const State& state, int32_t depth) {
  Env* env = state.frame->env.outer();
  while (RVM_UNLIKELY(--depth > 0)) env = env->outer();
  return *env;
}

RVM_HANDLER get_outer(State& state, const format::GetOuter& insn) {
  return produce(state, outer_env(state, insn.depth).registers()[insn.index]);
}

RVM_HANDLER set_outer(State& state, const format::SetOuter& insn) {
  outer_env(state, insn.depth).set_local(insn.index - Env::kFirstLocal, state[insn.source]);
  return Step::Next;
}

RVM_HANDLER get_global(State& state, const format::GetGlobal& insn) {
  if (RVM_LIKELY(insn.cell->getter == nullptr && insn.cell->assigned)) return produce(state, insn.cell->value);
  state.saved();
  return produce_after_call(state, read_global_with_warning(*insn.cell));
}

RVM_HANDLER set_global(State& state, const format::SetGlobal& insn) {
  state.saved();
  write_global(*insn.cell, state[insn.source]);
  return proceed(state);
}

// The site takes the inline form for as long as it has seen one shape.
[[gnu::noinline]] inline void choose_ivar_form(Insn& insn) {
  auto& access = insn.as<format::GetIvar>();
  const IvarSite::Entry& first = access.site->entries[0];
  const bool reads = insn.origin() == rtl::Opcode::GetIvar;
  if (access.site->entry_count != 1 || !first.is_inline) {
    insn.opcode = reads ? rtl::Opcode::GetIvarOfAnyShape : rtl::Opcode::SetIvarOfAnyShape;
    return;
  }
  const rtl::Opcode store = first.next_shape == first.shape ? rtl::Opcode::SetIvarInline : rtl::Opcode::AddIvarInline;
  insn.opcode = reads ? rtl::Opcode::GetIvarInline : store;
  access.shape = static_cast<int32_t>(first.shape);
  access.slot = static_cast<int32_t>(first.index);
}

RVM_HANDLER specialise_ivar_read(State& state, const format::GetIvar& insn) {
  const Value value = read_ivar(*insn.site, state[rtl::kSelf]);
  choose_ivar_form(*state.pc);
  return produce(state, value);
}

RVM_HANDLER get_ivar_of_any_shape(State& state, const format::GetIvar& insn) {
  const Value self = state[rtl::kSelf];
  const IvarSite& site = *insn.site;
  const ShapeId shape = shape_of_receiver(self);
  if (site.megamorphic) {
    const uint32_t index = index_of_ivar(shape, site.name);
    if (index < shape_summaries[shape].inline_capacity)
      return produce_and_test(state, self.as<Object>().inline_slots()[index]);
  } else {
    for (const IvarSite::Entry& entry : site.seen()) {
      if (entry.shape == shape && entry.is_inline)
        return produce_and_test(state, self.as<Object>().inline_slots()[entry.index]);
    }
  }
  return produce_and_test(state, read_ivar(*insn.site, self));
}

RVM_HANDLER get_inline_ivar(State& state, const format::GetIvar& insn) {
  const Value self = state[rtl::kSelf];
  if (!has_shape(self, insn.shape)) return specialise_ivar_read(state, insn);
  return produce_and_test(state, self.as<Object>().inline_slots()[insn.slot]);
}

RVM_HANDLER set_ivar_of_any_shape(State& state, const format::SetIvar& insn) {
  state.saved();
  write_ivar(*insn.site, state[rtl::kSelf], state[insn.source]);
  return Step::Next;
}

RVM_HANDLER specialise_ivar_write(State& state, const format::SetIvar& insn) {
  set_ivar_of_any_shape(state, insn);
  choose_ivar_form(*state.pc);
  return Step::Next;
}

RVM_HANDLER store_slot(Value object, int32_t slot, Value value) {
  object.as<Object>().inline_slots()[slot] = value;
  object.heap()->write_barrier(value);
  return Step::Next;
}

RVM_HANDLER set_inline_ivar(State& state, format::SetIvar& insn) {
  if (!has_shape(state[rtl::kSelf], insn.shape)) return specialise_ivar_write(state, insn);
  return store_slot(state[rtl::kSelf], insn.slot, state[insn.source]);
}

RVM_HANDLER add_inline_ivar(State& state, format::SetIvar& insn) {
  const Value self = state[rtl::kSelf];
  if (!has_shape(self, insn.shape)) return specialise_ivar_write(state, insn);
  self.heap()->header.shape = insn.site->entries[0].next_shape;
  return store_slot(self, insn.slot, state[insn.source]);
}

// A copy in the spare operands saves a visit to the site.
[[gnu::always_inline]] inline Value& known_value(format::Constant& insn) {
  return *reinterpret_cast<Value*>(&insn.unused_b);
}

RVM_HANDLER look_up_constant(State& state, format::Constant& insn) {
  const Value value = read_constant(state.saved().env.code(), *insn.site);
  if (!insn.site->value.is_unset()) {
    insn.opcode = rtl::Opcode::GetKnownConstant;
    known_value(insn) = insn.site->value;
  }
  return produce_after_call(state, value);
}

RVM_HANDLER get_known_constant(State& state, format::Constant& insn) { return produce(state, known_value(insn)); }

RVM_HANDLER get_constant_in_scope(State& state, const format::ScopedConstant& insn) {
  const Value scope = state[insn.scope];
  if (RVM_LIKELY(scope == insn.site->scope && !insn.site->value.is_unset())) return produce(state, insn.site->value);
  return produce_after_call(state, read_scoped_constant(state.saved().env.code(), *insn.site, scope));
}

}  // namespace rvm::handlers
