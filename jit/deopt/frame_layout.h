// Why compiled code exits, and how the interpreter's frames are laid out at that point.
//
// A layout lists the inlined frames too. The inputs of a State node are its values, in that order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rvm {
class Code;
struct Insn;
}  // namespace rvm

namespace rvm::jit {

enum class Representation : uint8_t { None, Value, Integer, Float, Truth };

enum class ExitReason : uint8_t {
#define REASON(name, text, kind) name,
#include "jit/deopt/reasons.def"
#undef REASON
  Count
};

enum class ExitKind : uint8_t {
  Routine,   // Nothing was guessed, so a new version would do the same.
  NewCode,   // Not a wrong guess, but a new version will do better.
  Profiled,  // The interpreter widens its profile as it runs the instruction.
  Guessed,   // The profile does not record this, so the JIT has to.
};

const char* describe(ExitReason reason);
ExitKind kind_of(ExitReason reason);

// The instruction that a node was made for. The core library's code is shared by all programs' calls, so a wrong guess
// in it is held against the innermost instruction outside it, the `context`.
struct Origin {
  Code* code = nullptr;
  const Insn* instruction = nullptr;
  Code* context_code = nullptr;
  const Insn* context = nullptr;
  const Origin* caller = nullptr;  // Of inlined code, while the unit is being built.
};

// The values of a state are, for each frame in turn: its outer environment and its block where those are `kPassed`,
// its environment if `locals_in_env`, and its registers. After a call, the call's result comes last.
struct FrameLayout {
  static constexpr int kAbsent = -1;
  static constexpr int kPassed = -2;

  struct Frame {
    Code* code = nullptr;
    const Insn* instruction = nullptr;
    unsigned flags = 0;
    int outer = kAbsent;        // Or the index of a frame.
    int block_owner = kAbsent;  // The same, with the block's code.
    Code* block_code = nullptr;
    bool locals_in_env = false;
    std::vector<uint32_t> registers;
  };

  std::vector<Frame> frames;  // Outermost first.
  bool after_call = false;    // The innermost instruction has run.
};

}  // namespace rvm::jit
