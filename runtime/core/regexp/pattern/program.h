// A pattern as instructions for the backtracker.
#pragma once

#include <array>

#include "runtime/core/regexp/pattern/tree.h"

namespace rvm::pattern {

// `slot` is a variable of the running call. An instruction that is not said to jump goes on to the next, or fails.
enum class Op : uint8_t {
  Byte,  // The byte `index`.
  Text,  // The text of `node`.
  Set,   // One character of set `index`.
  Run,   // `least` to `most` of those, which it gives back one by one. It may have checkpoint `slot` at each place.
  Grapheme,
  Assert,       // The anchor or boundary `node`, with set `index`.
  StepBack,     // By `least` characters.
  Jump,         // To `target`.
  Split,        // Goes on, and then tries `target`. What comes next starts with a byte of `guard`, if there is one.
  SplitLazily,  // Tries `target`, which starts with a byte of `guard`, and then goes on.
  Open,         // Group `index` starts here.
  Close,
  Keep,
  Reference,  // The back-reference `node`.
  IfUnset,    // Jumps unless group `index` has matched.
  Call,       // The subroutine at `target`.
  Return,
  StartCount,  // No round of the loop has been made.
  Count,       // Before a round of the loop `node`, whose exit is `target`.
  EndCount,    // After it.
  StartRound,  // Of a loop that may match nothing.
  EndRound,    // Jumps if the round of `node` did nothing, unless the count in slot `index` is still too low.
  Enter,       // An atomic group or a look-around. Each of the next three drops the choices that were made since.
  Leave,
  LeaveLooking,  // Also goes back to where it entered.
  Reject,        // Also fails.
  StartAbsence,
  Probe,        // Tries the absent pattern at each place in turn, and then jumps.
  Exclude,      // It has matched, so the text must end sooner.
  SkipAllowed,  // One character, up to that end.
  Checkpoint,   // Number `index`. If it is inside an Enter, `target` is the instruction that ends that.
  Accept,
};

struct Instruction {
  Op op;
  int index = -1;
  int slot = -1;
  int target = -1;
  int guard = -1;
  int least = 0;
  int most = 0;
  const Node* node = nullptr;
};

// A set of characters, with the answer for each first byte.
struct ByteTable {
  enum Answer : uint8_t { kNo, kYes, kDecode };

  void add(const CodeSet& set, EncodingId encoding);

  std::array<Answer, 256> answers{};
  const CodeSet* members = nullptr;
};

struct Program {
  std::vector<Instruction> code;
  std::vector<ByteTable> sets;
  int slots = 0;
  int checkpoints = 0;
  bool is_linear = true;  // Whether every choice has a checkpoint.
};

// With checkpoints wherever two ways through the pattern meet, a search can remember the positions from which it has
// failed there, and its work is at most the pattern's length times the text's. The tree must outlive the program.
Program compile(const Tree& tree, bool with_checkpoints);
// Whether what follows a place in the pattern can depend on more than the position.
bool depends_on_history(const Tree& tree);

}  // namespace rvm::pattern
