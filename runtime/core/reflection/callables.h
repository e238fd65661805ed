// Procs and Method objects, and what reflection says about the code behind them.
#pragma once

#include "runtime/interp/code.h"
#include "runtime/interp/env.h"

namespace rvm {

class Array;

// A Method or an UnboundMethod.
class MethodObject : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Method";

  MethodObject(Value receiver, Module* klass, Method* method, Symbol name)
      : receiver(receiver), klass(klass), method(method), name(name) {}
  void trace(Tracer& tracer);

  Value receiver;  // Unset if it is unbound.
  Module* klass;   // Where the method was looked up.
  Method* method;  // Null if only respond_to_missing? knows of it.
  Symbol name;
};

Proc& copy_proc(const Proc& proc, Module& klass);

// Whether ruby2_keywords means anything for code with these parameters.
bool can_flag_keywords(const Code& code);

int arity_of(const Code& code, bool lambda);
int arity_of(const Proc& proc, bool lambda);
int arity_of(const Method* method);
Array& parameters_of(const Code& code, bool lambda);
Array& parameters_of(const Proc& proc, bool lambda);
Array& parameters_of(const Method* method);
Array& anonymous_parameters(int arity);
Value location_of(const Proc& proc);
Value location_of(const Method* method);

}  // namespace rvm
