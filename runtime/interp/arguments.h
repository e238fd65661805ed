// Matching a call's arguments to the parameters of Ruby code.
//
// Binding may run Ruby code (`to_ary`, `hash`) and raise. The frame is on the stack by then, so a backtrace shows it.
#pragma once

#include "runtime/interp/frame.h"

namespace rvm {

class Array;

// Keywords written out at the call travel beside the arguments, so that no Hash is made for a callee that names them.
struct Passed : Arguments {
  Passed() = default;
  Passed(const Arguments& arguments) : Arguments(arguments) {}

  std::span<const Symbol> keyword_names;
  const Value* keyword_values = nullptr;  // Right after `values`.
  bool had_empty_keywords = false;        // `**{}` is not passed, but keeps a block from taking an Array apart.
};

// The same arguments with those keywords as a Hash. It takes the place of the first keyword's value.
Arguments with_keyword_hash(const Passed& passed);

struct BindingRules {
  bool strict = true;  // As for a method or a lambda.
  bool ruby2_keywords = false;
  bool opens_definitions = false;  // These two go to the EnvExtras.
  Module* definee = nullptr;
};

// Fills the parameters of the frame, whose locals are nil. May run Ruby code and raise.
void bind_arguments(Frame& frame, const Passed& passed, BindingRules rules);

[[noreturn]] void raise_keyword_error(const char* problem, const Array& names);

// Whether a block with these parameters takes a lone Array argument apart.
bool spreads_lone_array(const stack::Parameters& parameters);
ParametersInOrder describe_order(const stack::Parameters& parameters);

}  // namespace rvm
