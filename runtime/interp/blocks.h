// The rare cases of passing a block: under refinements, and to a method that never uses one.
#pragma once

#include "runtime/object/method.h"

namespace rvm {

class Scope;

// What `&argument` stands for where the scope's refinements are active.
Value refined_block_argument(Scope& scope, Value argument);

// Call when a method is defined.
void note_use_of_block(const Method& method);
// Call when a site first passes a block to the method.
void warn_if_block_is_ignored(Method& method);

}  // namespace rvm
