// Environments, and the Procs that capture them. headers/layout.h describes how one moves to the heap.
//
// An Env on the register stack is valid only while its frame runs. Whatever outlives that keeps the result of
// `capture`.
#pragma once

#include "runtime/object/method.h"

namespace rvm {

// What a bare `private`, `module_function` or their like has chosen for the methods that follow.
struct DefaultVisibility {
  Visibility of_instances = Visibility::Public;
  bool adds_module_function = false;
};

// What few activations need. It is made on demand.
class EnvExtras : public Native {
 public:
  void trace(Tracer& tracer);

  Value last_match;  // $~, $_ and the states of flip-flops are those of the `home` environment.
  Value last_line;
  Value flip_flops;
  // A class body, class_eval or instance_eval: `def` goes to `definee`, or if that is null to self's singleton class.
  bool opens_definitions = false;
  Module* definee = nullptr;
  DefaultVisibility visibility;
};

class Env : public HeapObject, private RvmEnv {
 public:
  static constexpr Kind kKind = Kind::Env;
  static constexpr uint32_t kFirstLocal = 1;  // The register after self.

  void initialise(Code& code, Env* outer, Block block, unsigned flags) {
    *reinterpret_cast<RvmValue*>(&header) = rvm_header_word(RVM_SHAPE_INTERNAL, RVM_KIND_ENV, flags);
    RvmEnv::registers = reinterpret_cast<RvmValue*>(own_registers());
    RvmEnv::outer = reinterpret_cast<RvmHeader*>(outer);
    RvmEnv::code = &code;
    RvmEnv::block = block.handler().bits();
    RvmEnv::extras = nullptr;
  }

  // Self stays here after a capture, and compiled code relies on that.
  Value* own_registers() { return reinterpret_cast<Value*>(this + 1); }
  Value* registers() const { return reinterpret_cast<Value*>(RvmEnv::registers); }
  // The heap copy, if there is one. Two Envs are of the same activation if this is the same.
  Env& current() const { return *(reinterpret_cast<Env*>(RvmEnv::registers) - 1); }

  Code& code() const { return *static_cast<Code*>(RvmEnv::code); }
  Env* outer() const { return reinterpret_cast<Env*>(RvmEnv::outer); }
  Block block() const { return Block(Value::from_bits(RvmEnv::block)); }
  bool has(unsigned flags) const { return (header.flags & flags) != 0; }
  // The method, class body or file that this block or eval is written in.
  Env& home() {
    Env* env = this;
    while (env->outer() != nullptr) env = env->outer();
    return *env;
  }

  Value self() const { return registers()[0]; }
  Value local(uint32_t index) const { return registers()[kFirstLocal + index]; }  // Unset for a missing argument.
  void set_local(uint32_t index, Value value) const {
    registers()[kFirstLocal + index] = value;
    current().write_barrier(value);
  }

  EnvExtras* existing_extras() const { return static_cast<EnvExtras*>(current().RvmEnv::extras); }
  EnvExtras& extras();

  // Moves this environment and those around it to the heap, unless they are there already.
  Env& capture();
  // Makes this stack environment stand for one that is already in the heap.
  void forward_to(Env& copy);
  // Goes on from where compiled code left its own environment for the same activation.
  void take_over(Env& compiled);
  static Env& make_in_heap(Code& code, Env* outer, Block block, unsigned flags);  // Self and the locals are nil.

  void trace(Tracer& tracer);
};

class Proc : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Proc";

  static Proc& make(Code& code, Env& outer, bool lambda);
  // A lambda that sends a Symbol to its first argument, or `call` to anything else.
  static Proc& make_forwarding(Value target);
  void trace(Tracer& tracer);

  Code* code = nullptr;  // Null if there is a target.
  Env* env = nullptr;
  Value target;
  bool lambda = false;
  bool ruby2_keywords = false;
};

}  // namespace rvm
