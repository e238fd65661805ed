// All that the interpreter knows of the JIT.
#pragma once

#include <vector>

#include "runtime/heap/value.h"

namespace rvm {

class Code;
class Env;
struct Frame;
struct Insn;

// Something that compiled code may rely on without checking.
struct Assumption {
  enum class Kind : uint8_t { Method, Constant, Ancestors, StableShape, PlainGlobal, NoTracing };

  Kind kind;
  uint32_t subject = 0;  // The id of the name or the shape.
};

class Jit {
 public:
  virtual ~Jit() = default;

  virtual int32_t first_countdown() const = 0;
  virtual void method_created(Code& code) = 0;
  // The code's countdown has run out. The JIT sets it again.
  virtual void code_is_hot(Code& code) = 0;
  // The same for a loop; the frame is about to start an iteration. Compiled code may take the frame over. The result
  // is unset if the interpreter is to go on with whatever frame is now current, or else Value::unwind().
  virtual Value loop_is_hot(Frame& frame, Insn& loop) = 0;

  // It may no longer hold, so the JIT checks.
  virtual void assumption_broken(Assumption assumption) = 0;
  virtual void code_died(Code& code) = 0;

  virtual void before_fork() = 0;
  virtual void after_fork(bool in_child) = 0;
};

extern Jit* active_jit;  // Null unless the JIT is on.

// What a compiled activation's `site` points at.
struct CompiledSite {
  struct Position {
    Code* code;
    const Insn* instruction;
  };

  std::vector<Position> positions;  // Innermost first: all but the last were inlined.
  bool has_env = false;
  HeapObject* unit = nullptr;  // Kept alive by the activation.
};

struct CompiledFrame : RvmLink {
  Env* env;  // If the site says so: that of the outermost position, or else of the code around it.
};

}  // namespace rvm
