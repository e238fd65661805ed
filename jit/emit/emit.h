// From SSA to C. The text holds no address, no number that differs between processes, and nothing that a script wrote.
#pragma once

#include <functional>

#include "jit/deopt/exit_table.h"
#include "jit/ir/function.h"

namespace rvm::jit {

struct EmitSettings {
  bool is_loop = false;
  bool forces_exits = false;
  bool counts_calls = false;
  bool counts_heat = false;  // So that it can be promoted to the second tier.
  // Gives a comment for the statements of an instruction, for people who read the file. May be empty.
  std::function<std::string(const Origin&)> annotate;
};

struct EmittedUnit {
  std::string text;
  std::vector<RvmValue> constants;  // For the table, from RVM_TABLE_CONSTANTS on.
  ExitTable exits;
};

EmittedUnit emit(const Function& function, const EmitSettings& settings);

// The RvmExport of the unit at this position in its file.
std::string export_name(size_t position);

}  // namespace rvm::jit
