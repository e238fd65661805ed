// The `def` and `alias` statements of a class body that is part of the boot, which become plans and are never run.
#pragma once

#include "runtime/interp/code.h"

namespace rvm {

// `child` is a code of the kind Declarations within `outer`.
void plan_declarations(Module& module, const Code& outer, const stack::Child& child);

}  // namespace rvm
