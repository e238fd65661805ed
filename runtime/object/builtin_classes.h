// The classes that C++ code names: `*classes.TypeError`.
#pragma once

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

void make_builtin_classes();

}  // namespace rvm
