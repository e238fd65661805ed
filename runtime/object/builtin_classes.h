// The classes that C++ code names: `*classes.TypeError`.
//
// They live for ever, and stay the same if a program assigns to their constants.
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

class Module;

struct BuiltinClasses {
  class Module* BasicObject;
  class Module* Object;
  class Module* Module;
  class Module* Class;
#define MODULE(name) class Module* name;
#define CLASS(name, superclass) MODULE(name)
#include "runtime/object/builtin_classes.def"
#undef CLASS
#undef MODULE
};

extern BuiltinClasses classes;

Value main_object();

void make_builtin_classes();

}  // namespace rvm
