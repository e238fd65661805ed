// Making classes and modules, their ancestry and their names.
#include "runtime/core/reflection/classes.h"

#include <algorithm>

#include "runtime/core/boot.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/core/library.h"
#include "runtime/core/reflection/reflection_area.h"
#include "runtime/interp/definitions.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/name_error.h"

namespace rvm {
namespace {

Value allocate_class(Module& metaclass) {
  auto& klass = make<Module>(metaclass, Module::Role::Class, nullptr);
  klass.details->initialised = false;
  return klass;
}

Value initialize_module(Module& self, Block block) {
  const Value argument = self;
  return block ? try_yield_under(block, self, &self, {Values(&argument, 1)}) : Value::nil();
}

Value initialize_class(Module& self, std::optional<Value> given, Block block) {
  if (self.details->initialised || self.superclass != nullptr) {
    raise_error(classes.TypeError, "already initialized class");
  }
  Module& superclass = given ? expect_superclass(*given) : *classes.Object;
  set_superclass(self, superclass);
  call_hook(superclass, "inherited"_sym, self);
  return initialize_module(self, block);
}

Module* superclass_of(Module& self) {
  if (!self.details->initialised && self.superclass == nullptr) raise_error(classes.TypeError, "uninitialized class");
  return self.superclass;
}

Array& subclasses(Module& self) {
  if (&self == classes.SystemCallError) load_embedded("core/io/errno_classes.rb");
  note_visible_lifetime();
  Array& found = Array::make();
  const ModuleLink& head = self.details->subclasses;
  for (const ModuleLink* link = head.previous; link != &head; link = link->previous) found.push(link->module);
  return found;
}

Value attached_object(Module& self) {
  if (!self.is_singleton()) raise_error(classes.TypeError, "'{}' is not a singleton class", module_name(self));
  return self.attached;
}

Array& ancestors(Module& self) {
  Array& list = Array::make();
  for (Module* ancestor : self.ancestors) list.push(ancestor);
  return list;
}

Value is_descendant(Module& self, Value other) {
  if (!other.is<Module>()) raise_error(classes.TypeError, "compared with non class/module");
  if (inherits(self, other.as<Module>())) return Value::boolean(true);
  return inherits(other.as<Module>(), self) ? Value::boolean(false) : Value::nil();
}

Module& mixin_target(Module& mixin, Value target) {
  expect_mixin(mixin);
  if (!target.is<Module>()) raise_wrong_type(target, "Class");
  check_modifiable(target.as<Module>());
  return target.as<Module>();
}

Value append_features(Module& self, Value target) {
  include_module(mixin_target(self, target), self);
  return self;
}

Value prepend_features(Module& self, Value target) {
  prepend_module(mixin_target(self, target), self);
  return self;
}

Value extend_object(Module& self, Value object) {
  expect_mixin(self);
  if (object.is_heap()) check_not_frozen(object);
  include_module(singleton_class(object), self);
  return object;
}

Value mix_each(Value target, Values mixins, const char* verb, Symbol action, Symbol hook) {
  if (mixins.empty()) raise_argument_count(0, 1, kUnlimited);
  for (const Value mixin : mixins) {
    if (expect_mixin(mixin).details->refined != nullptr) raise_error(classes.TypeError, "Cannot {} refinement", verb);
  }
  for (size_t index = mixins.size(); index-- > 0;) {
    call(mixins[index], action, target);
    call(mixins[index], hook, target);
  }
  return target;
}

Value mix_into_module(Module& self, Values mixins, const char* verb, Symbol action, Symbol hook) {
  if (self.details->refined != nullptr) raise_error(classes.TypeError, "Refinement#{} has been removed", verb);
  return mix_each(self, mixins, verb, action, hook);
}

Value module_to_s(Module& self) {
  if (self.is_singleton() && self.attached.is<Module>()) {
    return String::make(fmt::format("#<Class:{}>", inspect(self.attached)));
  }
  return self.details->name != nullptr && self.details->refined == nullptr ? self.details->name->copy()
                                                                           : String::make(module_name(self));
}

void rename_temporarily(Module& module, String* name, std::vector<Module*>& seen) {
  if (module.details->name_is_permanent || std::ranges::count(seen, &module) != 0) return;
  seen.push_back(&module);
  if (name != nullptr) freeze(name);
  module.write_barrier(module.details->name = name);
  for (const auto& entry : module.details->constants) {
    auto* inner = entry.value.value.try_as<Module>();
    if (inner == nullptr) continue;
    rename_temporarily(*inner, name ? &String::make(fmt::format("{}::{}", name->view(), name_of(entry.name))) : nullptr,
                       seen);
  }
}

bool is_constant_path(std::string_view path) {
  if (path.starts_with("::")) path.remove_prefix(2);
  const size_t end = path.find("::");
  return is_constant_name(intern_weakly(path.substr(0, end))) &&
         (end == path.npos || is_constant_path(path.substr(end)));
}

Value set_temporary_name(Module& self, Value name) {
  if (self.details->name_is_permanent) raise_error(classes.RuntimeError, "can't change permanent name");
  String* text = name.is_nil() ? nullptr : &to_string(name).copy();
  if (text != nullptr && text->empty()) raise_error(classes.ArgumentError, "empty class/module name");
  if (text != nullptr && is_constant_path(text->view())) {
    raise_error(classes.ArgumentError, "the temporary name must not be a constant path to avoid confusion");
  }
  std::vector<Module*> seen;
  rename_temporarily(self, text, seen);
  return self;
}

void define_mixins(ClassBuilder& module) {
  module.method("include", [](Module& self, Values mixins) {
    return mix_into_module(self, mixins, "include", "append_features"_sym, "included"_sym);
  });
  module.method("prepend", [](Module& self, Values mixins) {
    return mix_into_module(self, mixins, "prepend", "prepend_features"_sym, "prepended"_sym);
  });
  ClassBuilder(classes.Kernel).method("extend", [](Value self, Values mixins) {
    return mix_each(self, mixins, "extend object with", "extend_object"_sym, "extended"_sym);
  });
  module.private_method("append_features", append_features);
  module.private_method("prepend_features", prepend_features);
  module.private_method("extend_object", extend_object);
  module.method("include?",
                [](Module& self, Value mixin) { return mixin != self && inherits(self, expect_mixin(mixin)); });
  for (const char* hook :
       {"included", "extended", "prepended", "const_added", "method_added", "method_removed", "method_undefined"}) {
    module.private_method(hook, [](Value, Value) {});
  }
}

}  // namespace

Module& expect_superclass(Value superclass) {
  auto* klass = superclass.try_as<Module>();
  if (klass == nullptr || !klass->is_class()) {
    const bool is_literal = superclass.is_nil() || superclass.is_true() || superclass.is_false();
    raise_error(classes.TypeError, "superclass must be an instance of Class (given {})",
                is_literal ? inspect(superclass) : "an instance of " + class_name_of(superclass));
  }
  if (klass->is_singleton()) raise_error(classes.TypeError, "can't make subclass of singleton class");
  if (klass == classes.Class) raise_error(classes.TypeError, "can't make subclass of Class");
  if (!klass->details->initialised) raise_error(classes.TypeError, "can't inherit uninitialized class");
  return *klass;
}

Module& expect_mixin(Value mixin) {
  if (!mixin.is<Module>() || mixin.as<Module>().is_class()) raise_wrong_type(mixin, "Module");
  return mixin.as<Module>();
}

Module& visible_singleton_class(Value object) {
  if (auto* string = object.try_as<String>(); string != nullptr && string->chilled()) unchill(*string);
  Module& singleton = singleton_class(object);
  // It may then be sent the methods that were defined on the singleton class of an ancestor's singleton class.
  if (object.is<Module>()) singleton_class(singleton);
  return singleton;
}

void define_classes() {
  ClassBuilder module(classes.Module);
  module.allocator([](Module& klass) -> Value { return make<Module>(klass, Module::Role::Module, nullptr); });
  module.private_method("initialize", initialize_module);
  module.method(
      "===", [](Module& self, Value object) { return is_kind_of(object, self); }, Effects::Pure);
  module.method("<=", is_descendant);
  module.method("ancestors", ancestors);
  module.method("name", [](Module& self) { return self.details->name; });
  module.method("to_s", module_to_s);
  module.alias("inspect", "to_s");
  module.method("set_temporary_name", set_temporary_name);
  module.method("singleton_class?", [](Module& self) { return self.is_singleton(); });
  define_mixins(module);
  define_primitive("descends_from", is_descendant);
  define_primitive("module_name", module_name);

  ClassBuilder klass(classes.Class);
  klass.allocator(allocate_class);
  klass.private_method("initialize", initialize_class);
  klass.private_method("inherited", [](Value, Value) {});
  klass.method("allocate", allocate_instance);
  klass.method("superclass", superclass_of);
  klass.method("subclasses", subclasses);
  klass.method("attached_object", attached_object);
  for (const char* name : {"module_function", "refine", "append_features", "prepend_features", "extend_object"}) {
    klass.undefine(name);
  }
}

}  // namespace rvm
