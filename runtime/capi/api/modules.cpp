// Classes and modules, their constants and their class variables.
#include "runtime/capi/api/api.h"
#include "runtime/core/reflection/classes.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/definitions.h"
#include "runtime/interp/name_error.h"
#include "runtime/interp/warnings.h"

namespace rvm::capi {

RVM_API VALUE rb_cObject;

namespace {

constexpr ConstantSearch kOwn = {.inherit = false, .reach_object = false};
constexpr ConstantSearch kInherited = {.reach_object = false};

// C code keeps what it defines in variables that it does not register.
Module& kept(Module& module) {
  heap::pin(module);
  return module;
}

Module& open_class(Module& outer, Symbol name, VALUE superclass) {
  const Value existing = load_constant(outer, name, kOwn);
  const std::string path = qualified_name(outer, name);
  if (!existing.is_unset()) {
    auto* klass = existing.try_as<Module>();
    if (klass == nullptr || !klass->is_class())
      raise_error(classes.TypeError, "{} is not a class ({})", path, class_name_of(existing));
    if (Value(klass->superclass) != superclass.get())
      raise_error(classes.TypeError, "superclass mismatch for class {}", path);
    return kept(*klass);
  }
  if (superclass.bits == 0) raise_error(classes.ArgumentError, "no super class for '{}'", path);
  Module& klass = kept(make_class(expect_superclass(superclass)));
  assign_constant(outer, name, klass);
  call_hook(superclass, "inherited"_sym, klass);
  return klass;
}

Module& open_module(Module& outer, Symbol name) {
  const Value existing = load_constant(outer, name, kOwn);
  if (existing.is_unset()) {
    Module& module = kept(make_module());
    assign_constant(outer, name, module);
    return module;
  }
  if (auto* module = existing.try_as<Module>(); module != nullptr && !module->is_class()) return kept(*module);
  raise_error(classes.TypeError, "{} is not a module ({})", qualified_name(outer, name), class_name_of(existing));
}

VALUE constant(VALUE module, ID name, ConstantSearch search) {
  return quietly([&] { return get_constant(module_of(module), name, search); });
}

int has_constant(VALUE module, ID name, ConstantSearch search) {
  return quietly([&] { return find_defined_constant(module_of(module), name, search) != nullptr; });
}

ID class_variable_named(VALUE module, const char* name) {
  return quietly([&] {
    if (!std::string_view(name).starts_with("@@")) {
      raise_name_error(module, intern(name), fmt::format("'{}' is not a class variable name", name));
    }
    return ID(intern(name));
  });
}

}  // namespace

RVM_API VALUE rb_define_class_id_under(VALUE outer, ID name, VALUE superclass) {
  return guarded([&] { return &open_class(module_of(outer), name, superclass); });
}

RVM_API VALUE rb_define_class_under(VALUE outer, const char* name, VALUE superclass) {
  return rb_define_class_id_under(outer, intern(name), superclass);
}

RVM_API VALUE rb_define_class(const char* name, VALUE superclass) {
  return rb_define_class_under(rb_cObject, name, superclass);
}

RVM_API VALUE rb_define_module_id_under(VALUE outer, ID name) {
  return guarded([&] { return &open_module(module_of(outer), name); });
}

RVM_API VALUE rb_define_module_under(VALUE outer, const char* name) {
  return rb_define_module_id_under(outer, intern(name));
}
RVM_API VALUE rb_define_module(const char* name) { return rb_define_module_under(rb_cObject, name); }

RVM_API VALUE rb_class_new(VALUE superclass) {
  return guarded([&] { return &make_class(expect_superclass(superclass)); });
}

RVM_API VALUE rb_module_new() {
  return guarded([] { return &make_module(); });
}

RVM_API VALUE rb_define_class_id(ID, VALUE superclass) {
  return rb_class_new(superclass.bits != 0 ? superclass : rb_cObject);
}
RVM_API VALUE rb_define_module_id(ID) { return rb_module_new(); }

RVM_API void rb_include_module(VALUE target, VALUE mixin) {
  guarded([&] { builtin(classes.Module, "append_features"_sym, expect_mixin(mixin), target); });
}

RVM_API void rb_prepend_module(VALUE target, VALUE mixin) {
  guarded([&] { builtin(classes.Module, "prepend_features"_sym, expect_mixin(mixin), target); });
}

RVM_API void rb_extend_object(VALUE object, VALUE mixin) {
  guarded([&] { builtin(classes.Module, "extend_object"_sym, expect_mixin(mixin), object); });
}

RVM_API VALUE rb_class_real(VALUE klass) {
  if (klass.bits == 0) return klass;
  return quietly([&] {
    Module* real = &module_of(klass);
    while (real->is_singleton()) real = real->superclass;
    return real;
  });
}

RVM_API VALUE rb_class_get_superclass(VALUE klass) {
  return quietly([&] { return Value(module_of(klass).superclass); });
}

RVM_API VALUE rb_class_path(VALUE klass) {
  return guarded([&] { return &String::make(module_name(module_of(klass))); });
}

RVM_API VALUE rb_class_name(VALUE klass) { return rb_class_path(rb_class_real(klass)); }

RVM_API VALUE rb_path2class(const char* path) {
  return guarded([&] { return in_ruby("rb_path_to_class"_sym, String::make(path)); });
}

RVM_API void rb_set_class_path(VALUE klass, VALUE outer, const char* name) {
  guarded([&] { name_module(module_of(klass), module_of(outer), intern(name)); });
}

RVM_API VALUE rb_const_get(VALUE module, ID name) { return constant(module, name, {}); }
RVM_API VALUE rb_const_get_at(VALUE module, ID name) { return constant(module, name, kOwn); }
RVM_API VALUE rb_const_get_from(VALUE module, ID name) { return constant(module, name, kInherited); }
RVM_API int rb_const_defined(VALUE module, ID name) { return has_constant(module, name, {}); }
RVM_API int rb_const_defined_at(VALUE module, ID name) { return has_constant(module, name, kOwn); }
RVM_API int rb_const_defined_from(VALUE module, ID name) { return has_constant(module, name, kInherited); }

RVM_API void rb_const_set(VALUE module, ID name, VALUE value) {
  guarded([&] { assign_constant(module_of(module), name, value); });
}

RVM_API void rb_define_const(VALUE module, const char* name, VALUE value) {
  guarded([&] {
    if (!is_constant_name(intern(name))) warn(fmt::format("rb_define_const: invalid name '{}' for constant", name));
    if (value.is_mirror()) heap::pin(Mirror::at(value));
    assign_constant(module_of(module), intern(name), value);
  });
}

RVM_API void rb_define_global_const(const char* name, VALUE value) { rb_define_const(rb_cObject, name, value); }

RVM_API VALUE rb_const_remove(VALUE module, ID name) {
  return guarded([&] { return builtin(classes.Module, "remove_const"_sym, module, Symbol(name)); });
}

RVM_API void rb_deprecate_constant(VALUE module, const char* name) {
  guarded([&] { builtin(classes.Module, "deprecate_constant"_sym, module, intern(name)); });
}

RVM_API VALUE rb_autoload_p(VALUE module, ID name) {
  return guarded([&] { return builtin(classes.Module, "autoload?"_sym, module, Symbol(name)); });
}

RVM_API VALUE rb_cvar_get(VALUE module, ID name) {
  return quietly([&] { return get_class_variable(module_of(module), name); });
}

RVM_API void rb_cvar_set(VALUE module, ID name, VALUE value) {
  quietly([&] { set_class_variable(module_of(module), name, value); });
}

RVM_API VALUE rb_cvar_defined(VALUE module, ID name) {
  return quietly([&] {
    const Value found =
        name_of(name).starts_with("@@") ? find_class_variable(module_of(module), name) : find_ivar(module, name);
    return Value::boolean(!found.is_unset());
  });
}

RVM_API VALUE rb_cv_get(VALUE module, const char* name) {
  return rb_cvar_get(module, class_variable_named(module, name));
}

RVM_API void rb_cv_set(VALUE module, const char* name, VALUE value) {
  rb_cvar_set(module, class_variable_named(module, name), value);
}
RVM_ALIAS(rb_define_class_variable, rb_cv_set);

}  // namespace rvm::capi
