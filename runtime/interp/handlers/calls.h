// Calls and yields. The fast forms push the callee's frame themselves and go straight on with its first instruction.
//
// A handler saves its instruction in the frame before anything that may call or raise, so that backtraces and handlers
// can find it.
#pragma once

#include "runtime/interp/handlers/operators.h"
#include "runtime/interp/invoke.h"
#include "runtime/interp/lookup.h"
#include "runtime/object/hash.h"
#include "runtime/object/hash_keys.h"
#include "runtime/object/shape.h"

namespace rvm::handlers {

// Copies as many of the site's operands as the code has parameters.
[[gnu::always_inline]] inline void copy_parameters(const State& state, const rtl::Register* operands, const Code& code,
                                                   Value* parameters) {
  for (uint32_t index = 0; index < code.parameter_count; ++index) {
    parameters[index] = state.registers[operands[index]];
    asm("");  // Keeps the loop small: there are few parameters.
  }
}

// The frame has its parameters.
RVM_HANDLER start(State& state, Frame& frame, Code& code) {
  __builtin_prefetch(code.first_site);
  clear_locals(frame, code.parameter_count, code.local_count);
  if (RVM_UNLIKELY(code.countdown <= 0 || rvm_machine.polls != 0)) return follow(state, begin_frame(frame));
  --code.countdown;
  state.frame = &frame;
  state.registers = frame.env.own_registers();
  state.pc = code.instructions;
  return Step::Jumped;
}

RVM_HANDLER enter(State& state, const rtl::Register* operands, Code& code, Value self, Env* outer, Block block,
                  unsigned flags = 0) {
  state.saved();
  Frame& frame = push_frame(code, self, outer, block, flags);
  copy_parameters(state, operands, code, frame.env.own_registers() + Env::kFirstLocal);
  return start(state, frame, code);
}

// The site has at least the required arguments.
[[gnu::noinline]] inline void copy_in_order(const Value* registers, const CallSite& site, const Code& code,
                                            Value* parameters) {
  const uint32_t taken = std::min<uint32_t>(site.operand_count, code.in_order.named);
  for (uint32_t index = 0; index < code.parameter_count; ++index) {
    parameters[index] = index < taken ? registers[site.operands[index]] : Value::unset();
  }
  if (!code.in_order.has_rest) return;
  Array& rest = Array::make(site.operand_count - taken);
  for (uint32_t index = taken; index < site.operand_count; ++index) rest.push(registers[site.operands[index]]);
  parameters[code.in_order.named] = rest;
}

// `bind` fills in the parameters before the frame is pushed, since it may fail to allocate.
template <class Bind>
RVM_HANDLER enter_with(State& state, Code& code, Value self, Env* outer, Block block, const Bind& bind) {
  state.saved();
  bind(reinterpret_cast<Frame*>(register_stack.top)->env.own_registers() + Env::kFirstLocal);
  return start(state, push_frame(code, self, outer, block, 0), code);
}

[[gnu::noinline]] inline Value invoke_with_operands(const Value* registers, const CallSite& site, Method& method,
                                                    Value receiver, Block block = {}) {
  auto* values = static_cast<Value*>(__builtin_alloca(site.operand_count * sizeof(Value)));
  for (uint32_t index = 0; index < site.operand_count; ++index) values[index] = registers[site.operands[index]];
  return invoke_native(method, receiver, {Values(values, site.operand_count), false, block});
}

[[gnu::noinline]] inline Value invoke_operator(Method& method, Value lhs, Value rhs, size_t count) {
  return invoke_native(method, lhs, {Values(&rhs, count)});
}

[[gnu::always_inline]] inline Code* code_taking(const Method& method, int32_t count) {
  if (method.kind != MethodKind::Ruby || method.visibility == Visibility::Protected) return nullptr;
  return method.code->simple_arity == count && register_stack.has_room(*method.code) ? method.code : nullptr;
}

// The answer to a question about the receiver and one argument if the target's shortcut has one, or else unset.
[[gnu::noinline]] inline Value try_test_shortcut(const CallTarget& target, Value receiver, Value argument) {
  if (trace_hook != nullptr) return Value::unset();
  if (target.shortcut == Shortcut::HasMember) return Value::boolean(is_kind_of(argument, receiver.as<Module>()));
  if (target.shortcut != Shortcut::KindOf) return try_identity_shortcut(target, receiver, argument);
  return argument.is<Module>() ? Value::boolean(is_kind_of(receiver, argument.as<Module>())) : Value::unset();
}

// A site's successor in memory is usually the next to run.
[[gnu::always_inline]] inline const CallSite& site_of(const format::Call& insn) {
  __builtin_prefetch(insn.site + 1);
  return *insn.site;
}

RVM_HANDLER miss(State& state) { return follow(state, call_slowly(state.saved())); }

RVM_HANDLER call_native_target(State& state, const format::Call& insn, const CallTarget& target, Value receiver,
                               Block block) {
  if (target.shortcut != Shortcut::None && insn.count == 1) {
    const Value answer = try_test_shortcut(target, receiver, state.registers[insn.site->operands[0]]);
    if (!answer.is_unset()) return produce(state, answer);
  }
  state.saved();
  return produce_after_call(state, invoke_with_operands(state.registers, *insn.site, *target.method, receiver, block));
}

// The general form, which is still quick for positional arguments once the site has no narrower form to take.
RVM_HANDLER call_any(State& state, const format::Call& insn) {
  const CallSite& site = site_of(insn);
  const Value receiver = state[insn.receiver];
  const bool is_settled = site.target_count > 1 || site.is_specialised;
  const CallTarget* target = is_settled && site.is_positional ? cached_target(site, receiver.shape_id()) : nullptr;
  if (target == nullptr || target->method->visibility == Visibility::Protected) return miss(state);
  Block block;
  if (site.block != nullptr) {
    block = state.frame->pass_block(*site.block);
  } else if (!site.is_plain) {
    if (site.has_literal_block()) return miss(state);
    block = state.frame->env.home().block();
  }
  Method& method = *target->method;
  if (method.kind == MethodKind::Native) return call_native_target(state, insn, *target, receiver, block);
  if (method.kind == MethodKind::Reader && insn.count == 0 && trace_hook == nullptr) {
    const uint16_t slot = target->slot;
    if (target->shortcut == Shortcut::InlineSlot) return produce(state, receiver.as<Object>().inline_slots()[slot]);
    if (target->shortcut == Shortcut::OuterSlot) return produce(state, ivar_at(receiver, slot));
    if (target->shortcut == Shortcut::NoSlot) return produce(state, Value::nil());
  }
  Code* code = method.code;
  if (code == nullptr || !register_stack.has_room(*code)) return miss(state);
  if (method.kind == MethodKind::Ruby) {
    if (code->simple_arity == insn.count) return enter(state, site.operands, *code, receiver, nullptr, block);
    if (!code->in_order.takes(insn.count)) return miss(state);
    return enter_with(state, *code, receiver, nullptr, block,
                      [&](Value* parameters) { copy_in_order(state.registers, site, *code, parameters); });
  }
  if (method.kind != MethodKind::Closure || code->simple_arity != insn.count) return miss(state);
  return enter(state, site.operands, *code, receiver, method.proc->env, {}, RVM_ENV_LAMBDA);
}

template <bool kWithBlock>
RVM_HANDLER call_ruby(State& state, const format::Call& insn) {
  const CallSite& site = site_of(insn);
  __builtin_prefetch(site.callee_start);
  const Value receiver = state[insn.receiver];
  if (RVM_UNLIKELY(receiver.shape_id() != site.targets[0].shape || !register_stack.has_room(*site.callee))) {
    return miss(state);
  }
  Block block;
  if constexpr (kWithBlock) {
    block = site.block != nullptr ? state.frame->pass_block(*site.block) : state.frame->env.home().block();
  }
  return enter(state, site.operands, *site.callee, receiver, nullptr, block);
}

RVM_HANDLER call_ruby_in_order(State& state, const format::Call& insn) {
  const CallSite& site = site_of(insn);
  __builtin_prefetch(site.callee_start);
  const Value receiver = state[insn.receiver];
  if (RVM_UNLIKELY(receiver.shape_id() != site.targets[0].shape || !register_stack.has_room(*site.callee))) {
    return miss(state);
  }
  Block block;
  if (site.block != nullptr) {
    block = state.frame->pass_block(*site.block);
  } else if (site.has(stack::kCallForwardsBlock)) {
    block = state.frame->env.home().block();
  }
  return enter_with(state, *site.callee, receiver, nullptr, block,
                    [&](Value* parameters) { copy_in_order(state.registers, site, *site.callee, parameters); });
}

RVM_HANDLER call_new(State& state, const format::Call& insn) {
  const CallSite& site = *insn.site;
  if (!has_shape(state[insn.receiver], site.targets[0].shape) || !register_stack.has_room(*site.callee)) {
    return miss(state);
  }
  state.saved();
  return enter(state, site.operands, *site.callee, allocate_object(*site.instance_shape), nullptr, {},
               RVM_ENV_CONSTRUCTOR);
}

RVM_HANDLER call_reader(State& state, const format::Call& insn) {
  const CallTarget& target = site_of(insn).targets[0];
  const Value receiver = state[insn.receiver];
  if (!has_shape(receiver, target.shape)) return miss(state);
  return produce(state, receiver.as<Object>().inline_slots()[target.slot]);
}

RVM_HANDLER call_writer(State& state, const format::Call& insn) {
  const CallTarget& target = insn.site->targets[0];
  const Value receiver = state[insn.receiver];
  if (!has_shape(receiver, target.shape)) return miss(state);
  const Value value = state.registers[insn.site->operands[0]];
  receiver.as<Object>().inline_slots()[target.slot] = value;
  receiver.heap()->write_barrier(value);
  return produce(state, value);
}

RVM_HANDLER call_native_method(State& state, const format::Call& insn) {
  const CallTarget& target = site_of(insn).targets[0];
  const Value receiver = state[insn.receiver];
  if (RVM_UNLIKELY(receiver.shape_id() != target.shape)) return miss(state);
  return call_native_target(state, insn, target, receiver, {});
}

RVM_HANDLER call_array_length(State& state, const format::Call& insn) {
  const Value receiver = state[insn.receiver];
  if (!has_shape(receiver, insn.site->targets[0].shape)) return miss(state);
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
  CallSite& site = *insn.site;
  const Value lhs = state[insn.lhs];
  const Value rhs = right_operand(state, insn);
  const CallTarget* target = cached_target(site, lhs.shape_id());
  __builtin_prefetch(&site + 1);
  if (target == nullptr) return specialise_operator(state, insn);
  site.lhs_types |= operand_type_of(lhs);
  site.rhs_types |= operand_type_of(rhs);
  const Value identity = try_identity_shortcut(*target, lhs, rhs);
  if (!identity.is_unset()) return produce(state, identity);
  state.saved();
  if (target->shortcut == Shortcut::HashIndex && site.operand_count == 1 && (!rhs.is_heap() || is_plain_string(rhs)) &&
      lhs.as<Hash>().default_proc().is_nil()) {
    return produce_after_call(state, lhs.as<Hash>().get(rhs));
  }
  Method& method = *target->method;
  if (method.visibility == Visibility::Protected) return specialise_operator(state, insn);
  if (method.kind == MethodKind::Native) {
    const Value result = invoke_operator(method, lhs, rhs, site.operand_count);
    if (rvm_is_fixnum(lhs.bits() & rhs.bits()) && result.has_kind(Kind::Bignum)) site.overflowed = true;
    return produce_after_call(state, result);
  }
  Code* code = code_taking(method, static_cast<int32_t>(site.operand_count));
  if (code == nullptr) return specialise_operator(state, insn);
  Frame& frame = push_frame(*code, lhs, nullptr, {}, 0);
  frame.env.own_registers()[Env::kFirstLocal] = rhs;
  return start(state, frame, *code);
}

RVM_HANDLER yield_any(State& state, const format::Apply&) { return follow(state, yield_slowly(state.saved())); }

RVM_HANDLER yield_positional(State& state, const format::Apply& insn) {
  if (const RvmBlock* block = state.frame->env.home().block().literal(); RVM_LIKELY(block != nullptr)) {
    Code& code = *static_cast<Code*>(block->code);
    if (RVM_UNLIKELY(!register_stack.has_room(code))) return yield_any(state, insn);
    Env* outer = reinterpret_cast<Env*>(block->env);
    if (RVM_LIKELY(static_cast<uint32_t>(code.simple_arity) <= static_cast<uint32_t>(insn.count))) {
      return enter(state, insn.site->operands, code, outer->self(), outer, {});
    }
    if (code.in_order.has_rest && code.in_order.named == 0) {
      return enter_with(state, code, outer->self(), outer, {},
                        [&](Value* parameters) { copy_in_order(state.registers, *insn.site, code, parameters); });
    }
    const Value lone = insn.count == 1 ? state.registers[insn.site->operands[0]] : Value::nil();
    if (code.simple_arity == 2 && lone.is<Array>()) {
      return enter_with(state, code, outer->self(), outer, {}, [&](Value* parameters) {
        parameters[0] = lone.as<Array>().at(0);
        parameters[1] = lone.as<Array>().at(1);
      });
    }
  }
  return yield_any(state, insn);
}

RVM_HANDLER block_given(State& state, const format::Test&) {
  return produce(state, Value::boolean(static_cast<bool>(state.frame->env.home().block())));
}

RVM_HANDLER call_primitive(State& state, const format::Apply& insn) {
  __builtin_prefetch(insn.site + 1);
  return produce_after_call(state, call_primitive_slowly(state.saved()));
}

RVM_HANDLER primitive_array_length(State& state, const format::Apply& insn) {
  const Value array = state.registers[insn.site->operands[0]];
  if (RVM_UNLIKELY(!array.is<Array>())) return call_primitive(state, insn);
  return produce(state, Value::fixnum(array.as<Array>().size()));
}

RVM_HANDLER primitive_array_at(State& state, const format::Apply& insn) {
  const Value array = state.registers[insn.site->operands[0]];
  const Value index = state.registers[insn.site->operands[1]];
  if (RVM_UNLIKELY(!array.is<Array>() || !index.is_fixnum())) return call_primitive(state, insn);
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
  return produce(state, Value::boolean((state.registers[insn.site->operands[0]].*kTest)()));
}

RVM_HANDLER primitive_is_same(State& state, const format::Apply& insn) {
  const rtl::Register* operands = insn.site->operands;
  return produce(state, Value::boolean(state.registers[operands[0]] == state.registers[operands[1]]));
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
