// Refinements, as the methods that take another method's name see them.
#pragma once

#include "runtime/object/module.h"

namespace rvm {

// What the refinements of the calling code put in place of ordinary lookup, or null.
Method* find_method_refined_for_caller(Module& klass, Symbol name);

}  // namespace rvm
