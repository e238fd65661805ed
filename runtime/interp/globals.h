// Global variables, beyond the cells that runtime/interp/semantics.h gives to instructions.
//
// Compiled code reads a cell with no hooks directly, so giving one a hook has to be announced.
#pragma once

#include "runtime/interp/semantics.h"

namespace rvm {

Value read_global(GlobalCell& cell);
void write_global(GlobalCell& cell, Value value);
bool is_global_defined(Symbol name);
void alias_global(Symbol name, Symbol existing);
Array& global_names();

// Either hook may be null: the cell's value is then read, or written, as usual.
void define_global(std::string_view name, Value (*getter)(GlobalCell&), void (*setter)(GlobalCell&, Value));
// A setter for read-only variables.
[[noreturn]] void refuse_assignment(GlobalCell& cell, Value value);

// Kernel#trace_var: an Array of the callables that hear of each assignment, to be changed in place.
Array& global_tracers(Symbol name);

}  // namespace rvm
