// The activation of interpreted code. Frames lie one after another on the fiber's register stack.
//
// They are linked with native and compiled frames through `caller`. Whoever pushes one checks for room first, and
// frames leave in the opposite order.
#pragma once

#include "runtime/interp/code.h"
#include "runtime/interp/env.h"
#include "runtime/interp/instruction.h"

namespace rvm {

struct Frame : RvmLink {
  static Frame* of(Env& env) { return reinterpret_cast<Frame*>(&env + 1) - 1; }

  // Null while the arguments are being bound. It is saved only before something that may call or raise.
  Insn* instruction() const { return reinterpret_cast<Insn*>(site); }
  void set_instruction(const Insn* insn) { site = reinterpret_cast<unsigned long>(insn); }

  Block pass_block(Code& code, RvmValue proc = 0) {
    passed_block = {&code, &env.header, proc};
    return Block(Value::from_bits(reinterpret_cast<RvmValue>(&passed_block) + 1));
  }

  RvmBlock passed_block;  // Where RVM_PASSED_BLOCK finds it.
  Env env;                // The registers follow.
};

struct RegisterStack {
  char* top;
  char* limit;

  bool has_room(const Code& code) const { return top + code.frame_bytes <= limit; }
};
extern RegisterStack register_stack;

// What beginning a call returns when it has pushed a frame, for the interpreter to run next.
constexpr Value kEntered = Value::from_bits(0x44);

inline Frame& current_frame() {
  RVM_ASSERT((rvm_machine.frame->site & RVM_SITE_TAG) == RVM_SITE_INTERPRETED, "the interpreter runs its own frames");
  return *static_cast<Frame*>(rvm_machine.frame);
}

// The locals are not initialised.
[[gnu::always_inline]] inline Frame& push_frame(Code& code, uint32_t bytes, Value self, Env* outer, Block block,
                                                unsigned flags) {
  RVM_ASSERT(code.instructions != nullptr && register_stack.has_room(code), "code has a body, and room for its frame");
  auto& frame = *reinterpret_cast<Frame*>(register_stack.top);
  register_stack.top += bytes;
  frame.caller = rvm_machine.frame;
  rvm_machine.frame = &frame;
  frame.env.initialise(code, outer, block, flags);
  frame.env.own_registers()[0] = self;
  return frame;
}

inline Frame& push_frame(Code& code, Value self, Env* outer, Block block, unsigned flags) {
  return push_frame(code, code.frame_bytes, self, outer, block, flags);
}

inline void clear_locals(Frame& frame, uint32_t first, uint32_t count) {
  Value* locals = frame.env.own_registers() + Env::kFirstLocal;
  for (uint32_t index = first; index < count; ++index) {
    locals[index] = Value::nil();
    asm("");  // Keeps the loop small: there are few locals.
  }
}

inline void pop_uncaptured_frame(Frame& frame) {
  RVM_ASSERT(rvm_machine.frame == &frame, "frames leave in the order opposite to their coming");
  rvm_machine.frame = frame.caller;
  register_stack.top = reinterpret_cast<char*>(&frame);
}

inline void pop_frame(Frame& frame) {
  // A running frame writes to its heap environment without barriers.
  if (frame.env.has(RVM_ENV_CAPTURED)) frame.env.current().write_barrier_for_all();
  pop_uncaptured_frame(frame);
}

}  // namespace rvm
