// The checks that making a class goes through, by keyword or by method.
#pragma once

#include "runtime/object/module.h"

namespace rvm {

Module& expect_superclass(Value superclass);
Module& expect_mixin(Value mixin);  // A module that is not a class.
// The singleton class, ready to be handed to a program.
Module& visible_singleton_class(Value object);

}  // namespace rvm
