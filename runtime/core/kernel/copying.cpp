// dup and clone.
#include "runtime/core/gc/object_space.h"
#include "runtime/core/kernel/kernel_area.h"
#include "runtime/core/library.h"
#include "runtime/core/reflection/binding.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/interp/definitions.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

bool is_its_own_copy(Value value) { return !value.can_have_state(); }

// Procs, Methods and Bindings have no allocator, and are complete from the start.
Value allocate_copy(Value original) {
  Module& klass = real_class_of(original);
  Value copy;
  if (auto* proc = original.try_as<Proc>()) {
    copy = copy_proc(*proc, klass);
  } else if (auto* method = original.try_as<MethodObject>()) {
    copy = make<MethodObject>(klass, method->receiver, method->klass, method->method, method->name);
  } else if (auto* binding = original.try_as<Binding>()) {
    copy = make<Binding>(klass, &binding->env(), binding->script, binding->line);
  } else {
    copy = allocate_instance(klass);
  }
  // So that the class methods that it inherits, such as `initialize_dup`, take part in the copying.
  if (const auto* module = original.try_as<Module>(); module && module->superclass && !module->is_singleton()) {
    set_superclass(copy.as<Module>(), *module->superclass);
    copy.as<Module>().details->initialised = false;
  }
  copy_ivars(copy, original);
  copy_finalizers(copy, original);
  return copy;
}

void copy_singleton_class(Value copy, Value original) {
  Module* singleton = existing_singleton_class(original);
  if (singleton == nullptr) return;
  copy_module(singleton_class(copy), *singleton);
  copy_ivars(singleton_class(copy), singleton);
  copy_singleton_class(singleton_class(copy), singleton);
}

bool is_kernels_own(Value object, Symbol name) {
  const Method* method = find_method(class_of(object), name);
  return method != nullptr && method->builtin && method->owner == classes.Kernel;
}

Value duplicate(Value self) {
  if (is_its_own_copy(self)) return self;
  const Value copy = allocate_copy(self);
  call(copy, is_kernels_own(copy, "initialize_dup"_sym) ? "initialize_copy"_sym : "initialize_dup"_sym, self);
  return copy;
}

Value freeze_option(Keywords keywords) {
  keywords.allow_only({"freeze"_sym});
  const Value option = keywords.get("freeze"_sym);
  if (option.is_unset()) return Value::nil();
  if (option.truthy() && !option.is_true()) {
    raise_error(classes.ArgumentError, "unexpected value for freeze: {}", class_name_of(option));
  }
  return option;
}

Value clone_object(Value self, Keywords keywords) {
  const Value frozen = freeze_option(keywords);
  if (is_its_own_copy(self)) {
    if (frozen.is_false()) raise_error(classes.ArgumentError, "can't unfreeze {}", class_name_of(self));
    return self;
  }
  const Value copy = allocate_copy(self);
  copy_singleton_class(copy, self);
  const Value arguments[] = {self, keywords.hash};
  checked(try_call(copy, "initialize_clone"_sym, {Values(arguments, frozen.is_nil() ? 1 : 2), !frozen.is_nil()}));
  if (frozen.is_nil() ? is_frozen(self) : frozen.is_true()) freeze(copy);
  return copy;
}

Value initialize_copy(Value self, Value original) {
  if (self == original) return self;
  check_not_frozen(self);
  if (&real_class_of(self) != &real_class_of(original)) {
    raise_error(classes.TypeError, "initialize_copy should take same class object");
  }
  return self;
}

Value initialize_dup(Value self, Value original) {
  call(self, "initialize_copy"_sym, original);
  return self;
}

Value initialize_module_copy(Module& self, Module& original) {
  if (&self == &original) return self;
  check_not_frozen(self);
  if (original.is_class()) {
    if (&original == classes.BasicObject) raise_error(classes.TypeError, "can't copy the root class");
    if (self.details->initialised) raise_error(classes.TypeError, "already initialized class");
    if (original.is_singleton()) raise_error(classes.TypeError, "can't copy singleton class");
    if (self.superclass == nullptr && original.superclass != nullptr) set_superclass(self, *original.superclass);
    self.details->initialised = self.superclass != nullptr;
    self.take_allocator_of(original);
  } else if (self.details->has_dependents) {
    raise_error(classes.TypeError, "already initialized module");
  }
  copy_module(self, original);
  copy_singleton_class(self, original);
  return self;
}

}  // namespace

void define_copying() {
  ClassBuilder kernel(classes.Kernel);
  kernel.method("dup", duplicate);
  kernel.method("clone", clone_object);
  kernel.private_method("initialize_copy", initialize_copy);
  kernel.private_method("initialize_dup", initialize_dup);
  kernel.private_method("initialize_clone", [](Value self, Value original, Keywords keywords) {
    freeze_option(keywords);
    return initialize_dup(self, original);
  });
  ClassBuilder(classes.Module).private_method("initialize_copy", initialize_module_copy);
  define_primitive("allocate_copy", allocate_copy);
}

}  // namespace rvm
