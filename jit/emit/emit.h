// From SSA to C. The text holds no address, no number that differs between processes, and nothing that a script wrote.
#pragma once

#include <functional>
#include <optional>

#include "jit/deopt/exit_table.h"
#include "jit/ir/function.h"
#include "runtime/interp/jit_interface.h"

namespace rvm::jit {

struct EmitSettings {
  bool is_loop = false;
  bool forces_exits = false;
  bool counts_calls = false;
  bool counts_heat = false;  // So that it can be promoted to the second tier.
  // For the profiler: each statement's line number tells its place, and a unit that makes no call is on the chain of
  // activations too, at this site, which is that of its own code.
  const CompiledSite* profiled_site = nullptr;
  // Gives a comment for the statements of an instruction, for people who read the file. May be empty.
  std::function<std::string(const Origin&)> annotate;
};

struct EmittedUnit {
  std::string text;
  std::vector<Word> constants;  // For the table, from RVM_TABLE_CONSTANTS on.
  ExitTable exits;
  std::vector<std::vector<Code*>> places;  // For the profiler: chains of inlined code, the innermost first.
};

// What a line number of a profiled unit says.
struct NumberedPlace {
  size_t position;  // Of the unit in its file.
  size_t place;
};
std::optional<NumberedPlace> place_of_line(uint32_t line);  // Nothing for a line of the header.

EmittedUnit emit(const Function& function, const EmitSettings& settings);

// The RvmExport of the unit at this position in its file.
std::string export_name(size_t position);

}  // namespace rvm::jit
