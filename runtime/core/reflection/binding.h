// Bindings: a place in the program, with its variables, that code can be evaluated in.
#pragma once

#include <utility>

#include "runtime/interp/code.h"
#include "runtime/interp/env.h"

namespace rvm {

class Binding : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Binding";

  // `env` is in the heap. Null stands for the main program's, which is captured only if somebody uses it.
  Binding(Env* env, Script* script, int line) : script(script), line(line), env_(env) {}
  static Binding& of_caller();
  void trace(Tracer& tracer);

  Env& env();
  // Makes the variables of `inner`, whose outer environment is this binding's, part of it.
  void extend(Env& inner) { write_barrier(env_ = &inner); }

  // Makes this stand for the main program's variables again, and returns what it stood for.
  Env* release() { return std::exchange(env_, nullptr); }

  Script* script;
  int line;

 private:
  Env* env_;
};

// An environment that runs no code, with no variables but the one named.
Env& make_empty_env(Scope& scope, Env* outer, Value self, Symbol variable = {});

// Tells TOPLEVEL_BINDING whose variables it holds.
void set_main_script(Script& script);

}  // namespace rvm
