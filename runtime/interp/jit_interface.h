// All that the interpreter knows of the JIT.
//
// The interpreter behaves the same with `active_jit` null. It reports changes, and the JIT decides what they cancel.
#pragma once

#include <vector>

#include "runtime/object/method.h"

namespace rvm {

namespace stack {
struct Code;
}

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

// How far the methods that read their caller's frame, such as `eval`, have got from the names that give them away.
enum class FrameReaders : uint8_t { UnderOwnNames, UnderOtherNames, InBlocks };

class Jit {
 public:
  virtual ~Jit() = default;

  virtual int32_t first_countdown() const = 0;
  virtual void script_compiled(const stack::Code& source) = 0;
  virtual void method_created(Code& code) = 0;
  virtual void first_inspection_of(Code& code) = 0;  // Body::was_inspected is about to be set.
  // The code's countdown has run out. The JIT sets it again.
  virtual void code_is_hot(Code& code) = 0;
  // The same for a loop; the frame is about to start an iteration. Compiled code may take the frame over. The result
  // is unset if the interpreter is to go on with whatever frame is now current, or else Value::unwind().
  virtual Value loop_is_hot(Frame& frame, Insn& loop) = 0;

  // It may no longer hold, so the JIT checks.
  virtual void assumption_broken(Assumption assumption) = 0;
  // Variables are to hold their values from now on, even those that no code will read.
  virtual void keep_dead_locals(const char* why) = 0;
  virtual void heap_will_be_walked() = 0;
  virtual void frame_readers_are(FrameReaders reach) = 0;

  virtual void before_fork() = 0;
  virtual void after_fork(bool in_child) = 0;
  virtual void before_exit() = 0;
};

extern Jit* active_jit;  // Null unless the JIT is on.

inline int32_t first_countdown() { return active_jit != nullptr ? active_jit->first_countdown() : INT32_MAX; }

// The program could notice if an object were collected while a variable still names it.
inline void note_visible_lifetime() {
  if (active_jit != nullptr) active_jit->keep_dead_locals("the life of an object can be watched");
}

// The program has made an alias, a Method or a Proc of this method.
inline void note_escape_of(const Method& method, FrameReaders reach) {
  if (active_jit != nullptr && method.native.effects == Effects::CallerFrame) active_jit->frame_readers_are(reach);
}

// What a compiled activation's `site` points at.
struct CompiledSite {
  static constexpr int kNoEnv = -1;

  struct Position {
    Code* code;
    const Insn* instruction;
    int env_slot;  // Where the frame keeps its environment, or that of the code around it.
  };

  std::vector<Position> positions;   // Innermost first: all but the last were inlined.
  bool defers_frame_access = false;  // The calling code has no environment, but can go on in the interpreter.
  HeapObject* unit = nullptr;        // Kept alive by the activation.
};

struct CompiledFrame : RvmLink {
  Env* env(int slot) const { return reinterpret_cast<Env* const*>(this + 1)[slot]; }
};

}  // namespace rvm
