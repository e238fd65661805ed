// From SSA to C. The text holds no address, no number that differs between processes, and nothing that a script wrote.
#pragma once

#include <functional>

#include "jit/deopt/exit_table.h"
#include "jit/ir/function.h"

namespace rvm::jit {

struct EmitSettings {
  size_t index = 0;  // Among the units of one file.
  bool is_loop = false;
  bool forces_exits = false;
  bool counts_calls = false;
  // Gives a comment for the statements of an instruction, for people who read the file. May be empty.
  std::function<std::string(const Origin&)> annotate;
};

struct EmittedUnit {
  std::string text;
  std::vector<RvmValue> constants;  // For the table, from RVM_TABLE_CONSTANTS on.
  ExitTable exits;
};

EmittedUnit emit(const Function& function, const EmitSettings& settings);

// What has to precede a unit: whether it counts its calls and iterations, to be promoted.
std::string heat_switch(size_t index, bool counts);

// The RvmExport of a file's unit.
std::string export_name(size_t index);

}  // namespace rvm::jit
