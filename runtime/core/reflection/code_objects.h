// A method, block, class body or file as an object, for a debugger to list its lines and aim a TracePoint at.
#pragma once

#include "runtime/interp/code.h"

namespace rvm {

class CodeObject : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "code";

  CodeObject(Script& script, const stack::Code& source) : script(&script), source(&source) {}
  void trace(Tracer& tracer) { tracer.mark(script); }

  Script* script;  // It owns the source.
  const stack::Code* source;
};

}  // namespace rvm
