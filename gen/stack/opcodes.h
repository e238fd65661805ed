// The instruction table as data.
#pragma once

#include <string_view>

#include "gen/stack/code.h"

namespace rvm::stack {

struct OpcodeInfo {
  std::string_view name;
  OperandKind a;
  OperandKind b;
};

inline constexpr OpcodeInfo kOpcodes[] = {
#define STACK(name, a, b) {#name, OperandKind::a, OperandKind::b},
#include "gen/stack/instructions.def"
#undef STACK
};

inline const OpcodeInfo& info(Opcode opcode) { return kOpcodes[static_cast<size_t>(opcode)]; }

inline bool falls_through(Opcode opcode) {
  return opcode != Opcode::Jump && opcode != Opcode::Loop && opcode != Opcode::Leave && opcode != Opcode::Break &&
         opcode != Opcode::Return && opcode != Opcode::Rethrow;
}

}  // namespace rvm::stack
