// What a program is told when it replaces, removes or undefines a method. Call these before the table changes.
#pragma once

#include "runtime/object/module.h"

namespace rvm {

void warn_of_definition(const Method& method);
// `action` is "removing" or "undefining".
void warn_of_removal(const char* action, Module& module, Symbol name);

}  // namespace rvm
