// Jumps, the ways to leave code, and definitions.
//
// A loop polls each time round, and every call on entry, so no Ruby code runs for long without one.
#pragma once

#include "runtime/interp/call.h"
#include "runtime/interp/declarations.h"
#include "runtime/interp/handlers/operators.h"
#include "runtime/interp/invoke.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/polls.h"
#include "runtime/interp/unwinder.h"
#include "runtime/object/module.h"

namespace rvm::handlers {

RVM_HANDLER jump(State& state, const format::Jump& insn) {
  state.pc += insn.target;
  return Step::Jumped;
}

// Returns false if the stack is unwinding. Otherwise the current frame, which may be another now, is ready to go on.
[[gnu::noinline]] inline bool attend_to_loop(Frame& frame) {
  Insn& insn = *frame.instruction();
  auto& loop = insn.as<format::Loop>();
  if (rvm_machine.polls != 0) poll_in(frame.env.code());
  frame.set_instruction(&insn + loop.target);
  if (rvm_machine.polls != 0) {
    loop.countdown = std::max(loop.countdown, 0);
    return true;  // Compiled code would only come back to poll.
  }
  if (loop.countdown >= 0 && !frame.env.has(RVM_ENV_WATCHED)) return true;
  frame.env.header.flags &= ~RVM_ENV_WATCHED;
  if (active_jit != nullptr) return !active_jit->loop_is_hot(frame, insn).is_unwind();
  loop.countdown = INT32_MAX;
  return true;
}

RVM_HANDLER loop(State& state, format::Loop& insn) {
  if (RVM_LIKELY(--insn.countdown >= 0 && rvm_machine.polls == 0 && !state.frame->env.has(RVM_ENV_WATCHED))) {
    state.pc += insn.target;
  } else {
    if (!attend_to_loop(state.saved())) return Step::Unwinding;
    state.resume(current_frame());
  }
  return Step::Jumped;
}

RVM_HANDLER branch_if(State& state, const format::Branch& insn) {
  return branch(state, state.pc, state[insn.condition].truthy());
}

RVM_HANDLER branch_unless(State& state, const format::Branch& insn) {
  return branch(state, state.pc, !state[insn.condition].truthy());
}

RVM_HANDLER branch_if_nil(State& state, const format::Branch& insn) {
  return branch(state, state.pc, state[insn.condition].is_nil());
}

RVM_HANDLER branch_if_given(State& state, const format::Default& insn) {
  const bool given = !state[insn.parameter].is_unset();
  if (!given) state[insn.parameter] = Value::nil();
  return branch(state, state.pc, given);
}

RVM_HANDLER case_jump(State& state, const format::Case& insn) {
  CaseTable::Arm* arm = insn.table->find(state[insn.subject]);
  if (arm == nullptr) {
    insn.table->fell_through = true;
    return Step::Next;
  }
  arm->taken = true;
  state.pc += arm->distance;
  return Step::Jumped;
}

RVM_HANDLER leave(State& state, const format::Exit& insn) {
  Frame& frame = *state.frame;
  Value result = state[insn.result];
  if (RVM_UNLIKELY(frame.env.has(RVM_ENV_CAPTURED | RVM_ENV_ENTRY | RVM_ENV_CONSTRUCTOR))) {
    if (frame.env.has(RVM_ENV_CONSTRUCTOR)) result = state[rtl::kSelf];
    pop_frame(frame);
    state.result = result;
    if (frame.env.has(RVM_ENV_ENTRY)) return Step::Finished;
  } else {
    pop_uncaptured_frame(frame);
  }
  state.resume(*static_cast<Frame*>(frame.caller));
  return produce_and_test(state, result);
}

RVM_HANDLER load_and_leave(State& state, const format::Load& insn) {
  produce(state, insn.value);
  return leave(state, (++state.pc)->as<format::Exit>());
}

RVM_HANDLER break_from_block(State& state, const format::Exit& insn) {
  begin_break(state.saved().env, state[insn.result]);
  return Step::Unwinding;
}

RVM_HANDLER return_from_block(State& state, const format::Exit& insn) {
  begin_return(state.saved().env, state[insn.result]);
  return Step::Unwinding;
}

RVM_HANDLER rethrow(State& state, const format::Exit& insn) {
  state.saved();
  resume_caught(state[insn.result]);
  return Step::Unwinding;
}

RVM_HANDLER make_lambda(State& state, const format::Define& insn) {
  Env& env = state.saved().env;
  return produce_after_call(state, Proc::make(env.code().block(insn.child), env, true));
}

RVM_HANDLER define_method(State& state, const format::Define& insn) {
  Env& env = state.saved().env;
  Code& code = env.code();
  const Symbol name = code.intern_name(code.outline().children[insn.child].name());
  Code& body = code.instantiate(insn.child, code.scope());
  if (insn.opcode == rtl::Opcode::DefineMethod) {
    define_method_in(env, name, body);
  } else {
    define_singleton_method_on(state[insn.owner], name, body);
  }
  if (active_jit != nullptr) active_jit->method_created(body);
  return produce_after_call(state, name);
}

RVM_HANDLER define_singleton_method(State& state, const format::Define& insn) { return define_method(state, insn); }

RVM_HANDLER run_class_body(State& state, const format::Define& insn) {
  const Code& code = state.saved().env.code();
  Module& module = state[insn.owner].as<Module>();
  if (const stack::Child& child = code.outline().children[insn.child]; child.is_declarations()) {
    plan_declarations(module, code, child);
    return produce_after_call(state, module);
  }
  Code& body = code.instantiate(insn.child, make_internal<Scope>(module, &code.scope()));
  return follow(state, begin_code(body, module, nullptr, {}, 0, {.opens_definitions = true, .definee = &module}));
}

}  // namespace rvm::handlers
