#include "runtime/object/builtin_classes.h"

#include "runtime/object/module_details.h"

namespace rvm {

BuiltinClasses classes;

static Value main_instance;
Value main_object() { return main_instance; }

// No shape can be made until all these classes exist, so they start without one and get their own class afterwards.
void make_builtin_classes() {
  std::vector<std::pair<Module*, const char*>> made;
  const auto start = [&](const char* name, Module::Role role, Module* superclass) {
    return made.emplace_back(&make_internal<Module>(role, superclass), name).first;
  };
  classes.BasicObject = start("BasicObject", Module::Role::Class, nullptr);
  classes.BasicObject->allocator = allocate_plain_object;
  classes.Object = start("Object", Module::Role::Class, classes.BasicObject);
  classes.Module = start("Module", Module::Role::Class, classes.Object);
  classes.Class = start("Class", Module::Role::Class, classes.Module);
#define MODULE(name) classes.name = start(#name, Module::Role::Module, nullptr);
#define CLASS(name, superclass)
#include "runtime/object/builtin_classes.def"
#undef CLASS
#undef MODULE
  include_module(*classes.Object, *classes.Kernel);  // While it has few subclasses to tell.
#define MODULE(name)
#define CLASS(name, superclass) classes.name = start(#name, Module::Role::Class, classes.superclass);
#include "runtime/object/builtin_classes.def"
#undef CLASS
#undef MODULE
  make_fixed_shapes();

  for (const auto& entry : made) {
    entry.first->header.shape = initial_shape(entry.first->is_class() ? *classes.Class : *classes.Module);
  }
  for (const auto& [module, name] : made) {
    if (module->is_class()) singleton_class(module);
    heap::pin(module);
    define_constant(*classes.Object, name, module);
  }
  define_constant(*classes.BasicObject, "BasicObject", classes.BasicObject);
  heap::pin(main_instance = allocate_object(*classes.Object));
}

}  // namespace rvm
