// Looking at the call stack, the same whether its code is interpreted, compiled or native.
//
// An Activation describes a frame that is running now: it is stale once that frame returns or its fiber ends.
#pragma once

#include "runtime/interp/env.h"

namespace rvm {

struct Insn;

struct NativeFrame : RvmLink {
  Value self;
};

struct Activation {
  Method* native = nullptr;  // A native method with its receiver; the other fields are then empty.
  Value receiver;
  Code* code = nullptr;
  const Insn* instruction = nullptr;  // For Code::line_at.
  // Null in compiled code, unless the method needs one: because it reads $~ or $_, or calls a method declared with
  // Effects::CallerFrame. The environment of a compiled block may be that of the code around it.
  Env* env = nullptr;
};

// Walks from the innermost activation outwards: `for (ActivationWalker walker; walker.next();) use(*walker);`
class ActivationWalker {
 public:
  explicit ActivationWalker(RvmLink* top = rvm_machine.frame) : link_(top) {}

  bool next();
  const Activation& operator*() const { return activation_; }
  const Activation* operator->() const { return &activation_; }

 private:
  RvmLink* link_;
  uint32_t inlined_ = 0;
  Activation activation_;
};

// The innermost activation of Ruby code outside the core library: what CRuby's natives see as their caller.
Activation caller_activation();
// The innermost activation of Ruby code of any kind: for a primitive, the code that it is part of.
Activation current_activation();
// Its environment, for a callee to read. Code that is compiled from now on will have one.
Env* inspect_env(const Activation& activation);

// $~ and $_ of the caller. Setting does nothing if the caller cannot look.
Value last_match();
void set_last_match(Value match);
void set_last_match_for(const Proc& block, Value match);  // Where the block is written.
Value last_line();
void set_last_line(Value line);

// A fiber or thread has a $~ and a $_ of its own, in place of those of the method that its block is written in.
struct FiberSpecials {
  Value body;    // The running fiber's Proc, or nil.
  Value extras;  // Made on demand.
  Value caught;  // The exception that a C extension has caught. It is $! outside rescue clauses, until the next raise.
};
extern FiberSpecials fiber_specials;

// $!: the exception of the innermost running rescue or ensure clause, or nil.
Value current_exception(RvmLink* top = rvm_machine.frame);

}  // namespace rvm
