// Backtraces. Capturing one only notes each activation; files, lines and labels are worked out if somebody asks.
#pragma once

#include <string>
#include <vector>

#include "runtime/interp/activations.h"

namespace rvm {

class Array;
class Script;

// An opaque Array. It ends once it has `limit` frames that a program would be shown.
Array& capture_backtrace(RvmLink* top = rvm_machine.frame, long limit = Value::kMaxFixnum);

// Set by TracePoint: whether the activation is stopped at the start of a statement. That may be on an earlier line than
// its instruction.
inline bool (*is_before_statement)(const Activation& activation) = nullptr;
// Likewise: whether it is a core method that is about to start or has just returned, and so is not shown.
inline bool (*is_outside_call)(const Activation& activation) = nullptr;
int statement_line(Code& code, const Insn* instruction);

struct BacktraceFrame {
  Value subject;             // The Code, or the native Method.
  Script* script = nullptr;  // A core method is placed where it was called, if anywhere.
  int line = 0;
  Code* code = nullptr;  // The code and instruction of that place.
  const Insn* instruction = nullptr;

  std::string label() const;
  std::string base_label() const;
  std::string text() const;
};

// Innermost first, without the inner workings of the core library. The frames live as long as `captured`.
std::vector<BacktraceFrame> resolve_backtrace(Array& captured);

}  // namespace rvm
