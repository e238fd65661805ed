// The names of instance variables, as shapes have them and as programs spell them.
//
// The core library keeps its state in variables that start with "@__", or with no '@' at all, and programs never see
// those. A program's own variable of such a name is stored with one more '@', so that the two cannot meet.
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

Symbol stored_ivar_name(Symbol spelled);
Symbol spelled_ivar_name(Symbol stored);  // None for a variable of the core library's.

}  // namespace rvm
