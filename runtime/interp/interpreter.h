// Starting the interpreter.
#pragma once

namespace rvm {

// Runs `body` on the main fiber's stacks, and returns its result.
int run_on_main_stacks(int (*body)(void* context), void* context);

// Class#new, __send__, send, Proc#call with its aliases, and the primitives that the interpreter itself provides.
void define_interpreter_methods();

// Records the core library's own operators, which instructions may stand in for until they are redefined.
void note_basic_operators();

}  // namespace rvm
