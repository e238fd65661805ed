// The side table of a unit's exits: how to make the interpreter's values from the raw words that an exit passes.
//
// Generated code knows an exit only by its number, so the table can differ between runs that share the code.
#pragma once

#include "jit/deopt/frame_layout.h"
#include "jit/deopt/sort.h"
#include "runtime/heap/value.h"

namespace rvm::jit {

struct ExitValue {
  enum class Source : uint8_t { Raw, Constant, Removed };

  Source source;
  Representation representation;
  uint64_t word;  // An index into the raw words or the removed objects, or the constant's bits.
  bool is_new_float = false;
  Sort sort = Sort::Number;  // Of the word.
};

struct RemovedObject {
  Kind kind;
  std::vector<ExitValue> parts;  // Its shape, then its fields or elements.
};

struct ExitState {
  FrameLayout layout;
  std::vector<ExitValue> values;
  std::vector<RemovedObject> objects;  // Each refers only to those before it.
};

struct Exit {
  uint32_t state;
  ExitReason reason;
  Origin origin;
  uint64_t count = 0;
  bool was_learned_from = false;
};

struct ExitTable {
  std::vector<ExitState> states;
  std::vector<Exit> exits;
};

}  // namespace rvm::jit
