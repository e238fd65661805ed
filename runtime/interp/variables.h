// Reading and writing variables and constants through a site's cache, for the interpreter and compiled code.
//
// These fill the caches that the fast forms and the JIT's profile read. They may raise.
#pragma once

#include "runtime/interp/semantics.h"
#include "runtime/interp/sites.h"

namespace rvm {

Value read_ivar(IvarSite& site, Value object);
void write_ivar(IvarSite& site, Value object, Value value);

Value read_constant(Code& code, ConstantSite& site);
Value read_scoped_constant(Code& code, ConstantSite& site, Value scope);

Value read_global_with_warning(GlobalCell& cell);

inline void write_global(GlobalCell& cell, Value value) {
  if (cell.setter != nullptr) return cell.setter(cell, value);
  cell.value = value;
  cell.assigned = true;
}

}  // namespace rvm
