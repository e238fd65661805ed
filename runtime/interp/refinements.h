// Method lookup where refinements are active. runtime/core defines and activates them. No Ruby code runs.
#pragma once

#include "runtime/object/module.h"

namespace rvm {

class Scope;

// The method that the refinements active in `scope` put in place of ordinary lookup, or null.
Method* find_refined_method(Scope& scope, Module& klass, Symbol name);
// Where `super` leads from a method of a refinement.
Method* find_super_of_refinement(const Method& current);

}  // namespace rvm
