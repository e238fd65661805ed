// What the handlers of instructions share. They are all inlined into the dispatch loop, whose state then stays in
// processor registers. Whatever is slow is a function elsewhere that takes the frame, with its instruction saved.
#pragma once

#include "runtime/interp/frame.h"
#include "runtime/interp/sites.h"

#define RVM_HANDLER [[gnu::always_inline]] inline Step

namespace rvm::handlers {

enum class Step : uint8_t { Next, Jumped, Unwinding, Finished };

struct State {
  [[gnu::always_inline]] Value& operator[](int32_t index) const { return registers[index]; }

  // Before anything that may call or raise.
  [[gnu::always_inline]] Frame& saved() const {
    frame->set_instruction(pc);
    return *frame;
  }

  [[gnu::always_inline]] void resume(Frame& next) {
    frame = &next;
    registers = next.env.registers();
    pc = next.instruction();
  }

  Frame* frame;
  Value* registers;
  Insn* pc;
  Value result;  // Once finished.
};

RVM_HANDLER produce(State& state, Value value) {
  state[state.pc->a] = value;
  return Step::Next;
}

RVM_HANDLER branch(State& state, Insn* at, bool taken) {
  auto& insn = at->as<format::Branch>();
  if (taken) {
    ++insn.counts.taken;
    state.pc = at + insn.target;
  } else {
    ++insn.counts.skipped;
    state.pc = at + 1;
  }
  return Step::Jumped;
}

RVM_HANDLER take_following_branch(State& state, bool condition) {
  Insn* next = state.pc + 1;
  return branch(state, next, condition == (next->opcode == rtl::Opcode::BranchIf));
}

// For a result that is often a condition.
RVM_HANDLER produce_and_test(State& state, Value value) {
  produce(state, value);
  return state.pc->has(rtl::kThenBranches) ? take_following_branch(state, value.truthy()) : Step::Next;
}

// After Ruby code may have run, which can move the registers to the heap.
RVM_HANDLER proceed(State& state) {
  state.registers = state.frame->env.registers();
  return Step::Next;
}

RVM_HANDLER produce_after_call(State& state, Value value) {
  if (RVM_UNLIKELY(value.is_unwind())) return Step::Unwinding;
  proceed(state);
  return produce_and_test(state, value);
}

// Takes what a `begin_` function returned.
RVM_HANDLER follow(State& state, Value begun) {
  if (begun != kEntered) return produce_after_call(state, begun);
  state.resume(current_frame());
  return Step::Jumped;
}

// GCC lays out the usual case in a straight line only if each test has a hint of its own.
[[gnu::always_inline]] inline bool is_likely_object(Value value) {
  return RVM_LIKELY(value.bits() % sizeof(Value) == 0) && RVM_LIKELY(!value.is_false());
}

[[gnu::always_inline]] inline bool has_shape(Value value, ShapeId shape) {
  return is_likely_object(value) && RVM_LIKELY(value.heap()->shape_id() == shape);
}

[[gnu::always_inline]] inline bool is_likely_array(Value value) {
  return is_likely_object(value) && RVM_LIKELY(value.heap()->kind() == Kind::Array);
}

[[gnu::always_inline]] inline ShapeId shape_of_receiver(Value value) {
  if (is_likely_object(value)) return value.heap()->shape_id();
  asm("");  // Keeps GCC from merging this test with the one that `shape_id` makes.
  return value.shape_id();
}

}  // namespace rvm::handlers
