// Calls and yields. The fast forms push the callee's frame themselves and go straight on with its first instruction.
//
// A handler saves its instruction in the frame before anything that may call or raise, so that backtraces and handlers
// can find it.
#pragma once

#include "runtime/interp/handlers/operators.h"
#include "runtime/interp/invoke.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/lookup.h"
#include "runtime/object/hash.h"
#include "runtime/object/shape.h"

namespace rvm::handlers {

// How often a loop goes round is hard to predict, so the usual few registers are always written. The stack has room.
constexpr uint32_t kLocalsAlwaysCleared = 4;

[[gnu::always_inline]] inline bool has_room(const CodeEntry& entry) {
  return RVM_LIKELY(register_stack.top + entry.frame_bytes <= register_stack.limit);
}

// Those of the frame that is about to be pushed.
[[gnu::always_inline]] inline Value* next_parameters() {
  return reinterpret_cast<Frame*>(register_stack.top)->env.own_registers() + Env::kFirstLocal;
}

// The parameters are in place.
RVM_HANDLER start(State& state, const CodeEntry& entry, Value self, Env* outer, Block block, unsigned flags = 0) {
  __builtin_prefetch(entry.first_site());
  Frame& frame = push_frame(*entry.code, entry.frame_bytes, self, outer, block, flags);
  std::fill_n(frame.env.own_registers() + Env::kFirstLocal + entry.parameter_count, kLocalsAlwaysCleared, Value::nil());
  const uint32_t cleared = entry.parameter_count + kLocalsAlwaysCleared;
  if (RVM_UNLIKELY(cleared < entry.local_count)) clear_locals(frame, cleared, entry.local_count);
  if (RVM_UNLIKELY(rvm_machine.polls != 0)) return follow(state, begin_frame(frame));
  if (RVM_UNLIKELY(active_jit != nullptr)) {
    if (RVM_UNLIKELY(entry.code->countdown <= 0)) return follow(state, begin_frame(frame));
    --entry.code->countdown;
  }
  state.frame = &frame;
  state.registers = frame.env.own_registers();
  state.pc = entry.instructions();
  return Step::Jumped;
}

// Passes as many of the operands as the code has parameters.
RVM_HANDLER enter(State& state, const rtl::Register* operands, const CodeEntry& entry, Value self, Env* outer,
                  Block block, unsigned flags = 0) {
  state.saved();
  Value* parameters = next_parameters();
  for (uint32_t index = 0; index < kParametersAlwaysCopied; ++index)
    parameters[index] = state.registers[operands[index]];
  for (uint32_t index = kParametersAlwaysCopied; RVM_UNLIKELY(index < entry.parameter_count); ++index) {
    parameters[index] = state.registers[operands[index]];
    asm("");  // Keeps the loop small: there are few parameters.
  }
  return start(state, entry, self, outer, block, flags);
}

// The site has at least the required arguments. This comes before the frame is pushed, since it may fail to allocate.
[[gnu::noinline]] inline void copy_in_order(const Value* registers, const CallSite& site, const CodeEntry& entry) {
  Value* parameters = next_parameters();
  const uint32_t taken = std::min<uint32_t>(site.operand_count, entry.in_order.named);
  for (uint32_t index = 0; index < entry.parameter_count; ++index) {
    parameters[index] = index < taken ? registers[site.operands[index]] : Value::unset();
  }
  if (!entry.in_order.has_rest) return;
  Array& rest = Array::make(site.operand_count - taken);
  for (uint32_t index = taken; index < site.operand_count; ++index) rest.push(registers[site.operands[index]]);
  parameters[entry.in_order.named] = rest;
}

RVM_HANDLER enter_in_order(State& state, const CallSite& site, const CodeEntry& entry, Value self, Env* outer,
                           Block block, unsigned flags = 0) {
  state.saved();
  copy_in_order(state.registers, site, entry);
  return start(state, entry, self, outer, block, flags);
}

[[gnu::noinline]] inline Value invoke_with_operands(const Value* registers, const CallSite& site, Method& method,
                                                    Value receiver) {
  auto* values = static_cast<Value*>(__builtin_alloca(site.operand_count * sizeof(Value)));
  for (uint32_t index = 0; index < site.operand_count; ++index) values[index] = registers[site.operands[index]];
  return invoke_native(method, receiver, {Values(values, site.operand_count)});
}

[[gnu::noinline]] inline Value invoke_with_few(Method& method, Value receiver, Value first, Value second,
                                               size_t count) {
  const Value values[kParametersAlwaysCopied] = {first, second};
  return invoke_native(method, receiver, {Values(values, count)});
}

// For a plain site.
RVM_HANDLER call_native(State& state, const CallSite& site, Method& method, Value receiver) {
  state.saved();
  if (RVM_UNLIKELY(site.operand_count > kParametersAlwaysCopied))
    return produce_after_call(state, invoke_with_operands(state.registers, site, method, receiver));
  const Value first = state.registers[site.operands[0]];
  const Value second = state.registers[site.operands[1]];
  return produce_after_call(state, invoke_with_few(method, receiver, first, second, site.operand_count));
}

// A site's successor in memory is usually the next to run.
template <class Format>
[[gnu::always_inline]] inline CallSite& site_of(const Format& insn) {
  __builtin_prefetch(insn.site + 1);
  return *insn.site;
}

// For a positional site whose literal block, if it has one, has been made.
[[gnu::always_inline]] inline Block block_of(const State& state, const CallSite& site) {
  if (site.is_plain) return {};
  return site.block != nullptr ? state.frame->pass_block(*site.block) : state.frame->env.home().block();
}

RVM_HANDLER miss(State& state) { return follow(state, call_slowly(state.saved())); }

RVM_HANDLER call_any(State& state, const format::Call&) { return miss(state); }

// Code has an arity only once it has a body.
[[gnu::always_inline]] inline bool is_closure_taking(const Method& method, int32_t count) {
  return method.kind == MethodKind::Closure && method.visibility != Visibility::Protected && method.code != nullptr &&
         method.code->simple_arity == count && has_room(method.code->entry());
}

// For positional arguments, once the site has no narrower form to take.
RVM_HANDLER call_cached(State& state, const format::Call& insn) {
  CallSite& site = site_of(insn);
  const Value receiver = state[insn.receiver];
  const CallTarget* target = cached_target(site, shape_of_receiver(receiver));
  if (RVM_UNLIKELY(target == nullptr)) return miss(state);
  const Block block = block_of(state, site);
  if (target->shortcut == Shortcut::Enter && has_room(*target->entry)) {
    if (target->slot == insn.count) return enter(state, site.operands, *target->entry, receiver, nullptr, block);
    if (target->entry->in_order.takes(insn.count))
      return enter_in_order(state, site, *target->entry, receiver, nullptr, block);
  }
  if (target->shortcut == Shortcut::InlineSlot && insn.count == 0)
    return produce_and_test(state, receiver.as<Object>().inline_slots()[target->slot]);
  if (target->shortcut == Shortcut::Native && site.is_plain) return call_native(state, site, *target->method, receiver);
  if (target->shortcut > Shortcut::Send && insn.count <= 1) {
    const Value argument = state.registers[site.operands[0]];
    state.saved();
    const Value answer = try_shortcut(*target, receiver, Values(&argument, insn.count), block);
    if (!answer.is_unset()) return produce_and_test(state, answer);
    target = cached_target(site, receiver.shape_id());  // A lookup may have taken its place.
    if (target == nullptr) return miss(state);
  }
  if (const Method& method = *target->method; is_closure_taking(method, insn.count))
    return enter(state, site.operands, method.code->entry(), receiver, method.proc->env, {}, RVM_ENV_LAMBDA);
  return follow(state, begin_known_call(state.saved(), site, *target, receiver, block));
}

[[gnu::always_inline]] inline bool can_enter(const CallSite& site, Value receiver) {
  return RVM_LIKELY(shape_of_receiver(receiver) == site.first.shape) && has_room(*site.first.entry);
}

template <bool kWithBlock>
RVM_HANDLER call_ruby(State& state, const format::Call& insn) {
  const CallSite& site = site_of(insn);
  const Value receiver = state[insn.receiver];
  if (!can_enter(site, receiver)) return miss(state);
  return enter(state, site.operands, *site.first.entry, receiver, nullptr,
               kWithBlock ? block_of(state, site) : Block());
}

RVM_HANDLER call_ruby_in_order(State& state, const format::Call& insn) {
  const CallSite& site = site_of(insn);
  const Value receiver = state[insn.receiver];
  if (!can_enter(site, receiver)) return miss(state);
  return enter_in_order(state, site, *site.first.entry, receiver, nullptr, block_of(state, site));
}

RVM_HANDLER call_new(State& state, const format::Call& insn) {
  const CallSite& site = site_of(insn);
  const Value klass = state[insn.receiver];
  if (!can_enter(site, klass)) return miss(state);
  state.saved();
  const CodeEntry& entry = *site.first.entry;
  const Value object = allocate_object(*klass.as<Module>().instance_shape);
  if (entry.parameter_count != site.operand_count || entry.in_order.named != site.operand_count)
    return enter_in_order(state, site, entry, object, nullptr, {}, RVM_ENV_CONSTRUCTOR);
  return enter(state, site.operands, entry, object, nullptr, {}, RVM_ENV_CONSTRUCTOR);
}

RVM_HANDLER call_reader(State& state, const format::Call& insn) {
  const CallTarget& target = site_of(insn).first;
  const Value receiver = state[insn.receiver];
  if (!has_shape(receiver, target.shape)) return miss(state);
  return produce_and_test(state, receiver.as<Object>().inline_slots()[target.slot]);
}

RVM_HANDLER call_memo_reader(State& state, const format::Call& insn) {
  const CallTarget& target = site_of(insn).first;
  const Value receiver = state[insn.receiver];
  if (!has_shape(receiver, target.shape)) return miss(state);
  const Value value = receiver.as<Object>().inline_slots()[target.slot];
  return value.truthy() ? produce(state, value) : miss(state);
}

RVM_HANDLER call_writer(State& state, const format::Call& insn) {
  const CallTarget& target = insn.site->first;
  const Value receiver = state[insn.receiver];
  if (!has_shape(receiver, target.shape)) return miss(state);
  const Value value = state.registers[insn.site->operands[0]];
  receiver.as<Object>().inline_slots()[target.slot] = value;
  receiver.heap()->write_barrier(value);
  return produce(state, value);
}

RVM_HANDLER call_native_method(State& state, const format::Call& insn) {
  const CallSite& site = site_of(insn);
  const Value receiver = state[insn.receiver];
  if (RVM_UNLIKELY(shape_of_receiver(receiver) != site.first.shape)) return miss(state);
  return call_native(state, site, *site.first.method, receiver);
}

RVM_HANDLER call_array_length(State& state, const format::Call& insn) {
  const Value receiver = state[insn.receiver];
  if (!has_shape(receiver, insn.site->first.shape)) return miss(state);
  return produce(state, Value::fixnum(receiver.as<Array>().size()));
}

RVM_HANDLER call_array_store(State& state, format::Call& insn) {
  const Value receiver = state[insn.receiver];
  const Value index = state.registers[insn.site->operands[0]];
  const Value value = state.registers[insn.site->operands[1]];
  if (!has_shape(receiver, RVM_SHAPE_ARRAY)) return miss(state);
  Array& array = receiver.as<Array>();
  if (RVM_UNLIKELY(!index.is_fixnum() || static_cast<size_t>(index.as_fixnum()) >= array.values().size())) {
    insn.flags |= rtl::kGuessFailed;
    return call_native_method(state, insn);
  }
  state.saved();
  if (RVM_UNLIKELY(RVM_FIELDS(RvmArray, &array)->capacity == 0)) insn.flags |= rtl::kGuessFailed;
  array.set(index.as_fixnum(), value);
  return produce(state, value);
}

RVM_HANDLER call_operator(State& state, const format::Binary& insn) {
  CallSite& site = site_of(insn);
  const Value lhs = state[insn.lhs];
  const Value rhs = right_operand(state, insn);
  const CallTarget* target = cached_target(site, shape_of_receiver(lhs));
  if (RVM_UNLIKELY(target == nullptr)) return specialise_operator(state, insn);
  if (RVM_UNLIKELY(active_jit != nullptr)) {
    site.lhs_types |= operand_type_of(lhs);
    site.rhs_types |= operand_type_of(rhs);
  }
  const Value identity = try_identity_shortcut(*target, lhs, rhs);
  if (!identity.is_unset()) return produce_and_test(state, identity);
  state.saved();
  if (target->shortcut == Shortcut::Enter && target->slot == site.operand_count && has_room(*target->entry)) {
    next_parameters()[0] = rhs;
    return start(state, *target->entry, lhs, nullptr, {});
  }
  const Value begun = begin_known_operator(*state.frame, *target, lhs, rhs, site.operand_count);
  if (rvm_is_fixnum(lhs.bits() & rhs.bits()) && begun.has_kind(Kind::Bignum)) site.overflowed = true;
  return follow(state, begun);
}

RVM_HANDLER yield_any(State& state, const format::Apply&) { return follow(state, yield_slowly(state.saved())); }

RVM_HANDLER yield_positional(State& state, const format::Apply& insn) {
  if (const RvmBlock* block = state.frame->env.home().block().literal(); RVM_LIKELY(block != nullptr)) {
    const Code& code = *static_cast<Code*>(block->code);
    if (RVM_UNLIKELY(code.instructions == nullptr) || !has_room(code.entry())) return yield_any(state, insn);
    Env* outer = reinterpret_cast<Env*>(block->env);
    if (RVM_LIKELY(static_cast<uint32_t>(code.simple_arity) <= static_cast<uint32_t>(insn.count))) {
      return enter(state, insn.site->operands, code.entry(), outer->self(), outer, {});
    }
    if (code.in_order.has_rest && code.in_order.named == 0)
      return enter_in_order(state, *insn.site, code.entry(), outer->self(), outer, {});
    const Value lone = insn.count == 1 ? state.registers[insn.site->operands[0]] : Value::nil();
    if (code.simple_arity == 2 && lone.is<Array>()) {
      state.saved();
      next_parameters()[0] = lone.as<Array>().at(0);
      next_parameters()[1] = lone.as<Array>().at(1);
      return start(state, code.entry(), outer->self(), outer, {});
    }
  }
  return yield_any(state, insn);
}

RVM_HANDLER block_given(State& state, const format::Test&) {
  return produce_and_test(state, Value::boolean(static_cast<bool>(state.frame->env.home().block())));
}

RVM_HANDLER call_primitive(State& state, const format::Apply& insn) {
  __builtin_prefetch(insn.site + 1);
  return produce_after_call(state, call_primitive_slowly(state.saved()));
}

RVM_HANDLER primitive_object_class(State& state, const format::Apply&) { return produce(state, classes.Object); }

RVM_HANDLER primitive_array_length(State& state, const format::Apply& insn) {
  const Value array = state.registers[insn.site->operands[0]];
  if (!is_likely_array(array)) return call_primitive(state, insn);
  return produce(state, Value::fixnum(array.as<Array>().size()));
}

RVM_HANDLER primitive_array_at(State& state, const format::Apply& insn) {
  const Value array = state.registers[insn.site->operands[0]];
  const Value index = state.registers[insn.site->operands[1]];
  if (!is_likely_array(array) || RVM_UNLIKELY(!index.is_fixnum())) return call_primitive(state, insn);
  return produce(state, array.as<Array>().at(index.as_fixnum()));
}

RVM_HANDLER primitive_array_push(State& state, const format::Apply& insn) {
  const Value array = state.registers[insn.site->operands[0]];
  if (!has_shape(array, RVM_SHAPE_ARRAY)) return call_primitive(state, insn);
  state.saved();
  array.as<Array>().push(state.registers[insn.site->operands[1]]);
  return produce(state, array);
}

template <bool (Value::*kTest)() const>
RVM_HANDLER primitive_test(State& state, const format::Apply& insn) {
  return produce_and_test(state, Value::boolean((state.registers[insn.site->operands[0]].*kTest)()));
}

RVM_HANDLER primitive_is_same(State& state, const format::Apply& insn) {
  const rtl::Register* operands = insn.site->operands;
  return produce_and_test(state, Value::boolean(state.registers[operands[0]] == state.registers[operands[1]]));
}

RVM_HANDLER primitive_hash_next(State& state, const format::Apply& insn) {
  const Value hash = state.registers[insn.site->operands[0]];
  if (RVM_UNLIKELY(!hash.is<Hash>())) return call_primitive(state, insn);
  const long position = state.registers[insn.site->operands[1]].as_fixnum();
  return produce(state, Value::fixnum(hash.as<Hash>().next_position(position)));
}

// The position has just come from the same Hash.
template <Value Hash::Entry::*kField>
RVM_HANDLER primitive_hash_entry(State& state, const format::Apply& insn) {
  const Hash& hash = state.registers[insn.site->operands[0]].as<Hash>();
  return produce(state, hash.entry_at(state.registers[insn.site->operands[1]].as_fixnum()).*kField);
}

}  // namespace rvm::handlers
