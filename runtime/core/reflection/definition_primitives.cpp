// The primitives that the compiler emits for definitions, constants and `defined?`. See gen/stack/primitives.def.
#include "runtime/core/library.h"
#include "runtime/core/reflection/classes.h"
#include "runtime/core/reflection/refinements.h"
#include "runtime/core/reflection/reflection_area.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/definitions.h"
#include "runtime/interp/globals.h"
#include "runtime/object/ivar_names.h"

namespace rvm {
namespace {

Scope& current_scope() { return current_activation().code->scope(); }

// Null at the top level. Singleton classes have no class variables of their own.
Module* find_class_variable_holder() {
  Scope* scope = &current_scope();
  while (scope->parent != nullptr && (scope->module->is_singleton() || scope->is_of_instance_eval)) {
    scope = scope->parent;
  }
  return scope->parent != nullptr ? scope->module : nullptr;
}

Module& class_variable_holder() {
  Module* holder = find_class_variable_holder();
  if (holder == nullptr) raise_error(classes.RuntimeError, "class variable access from toplevel");
  return *holder;
}

bool is_class_variable_defined(Symbol name) {
  Module* holder = find_class_variable_holder();
  return !find_class_variable(holder != nullptr ? *holder : *classes.Object, name).is_unset();
}

Module& expect_namespace(Value scope) {
  if (!scope.is<Module>()) raise_error(classes.TypeError, "{} is not a class/module", inspect(scope));
  return scope.as<Module>();
}

Module* find_to_reopen(Module& outer, Symbol name, bool scoped, bool as_class) {
  ConstantSearch search = {.inherit = false};
  if (load_constant(outer, name, search).is_unset()) return nullptr;
  search.public_only = scoped;
  const Value existing = scoped ? get_constant(outer, name, search) : find_defined_constant(outer, name, search)->value;
  if (existing.is<Module>() && existing.as<Module>().is_class() == as_class) return &existing.as<Module>();
  std::string message = fmt::format("{} is not a {}", name_of(name), as_class ? "class" : "module");
  if (const Constant* constant = find_defined_constant(outer, name, search); constant && constant->script) {
    message += fmt::format("\n{}:{}: previous definition of {} was here", constant->script->path, constant->line,
                           name_of(name));
  }
  raise_exception(make_exception(classes.TypeError, message));
}

Module& open_class(Value scope, Symbol name, bool scoped, std::optional<Value> given_superclass) {
  Module* superclass = given_superclass ? &expect_superclass(*given_superclass) : classes.Object;
  Module& outer = expect_namespace(scope);
  if (Module* existing = find_to_reopen(outer, name, scoped, true)) {
    if (given_superclass && existing->superclass != superclass) {
      raise_error(classes.TypeError, "superclass mismatch for class {}", name_of(name));
    }
    return *existing;
  }
  Module& klass = make_class(*superclass);
  assign_constant(outer, name, klass);
  call_hook(superclass, "inherited"_sym, klass);
  return klass;
}

Module& open_module(Value scope, Symbol name, bool scoped) {
  Module& outer = expect_namespace(scope);
  if (Module* existing = find_to_reopen(outer, name, scoped, false)) return *existing;
  Module& module = make_module();
  assign_constant(outer, name, module);
  return module;
}

bool is_scoped_constant_defined(Value scope, Symbol name) {
  return scope.is<Module>() &&
         find_defined_constant(scope.as<Module>(), name, {.reach_object = false, .public_only = true}) != nullptr;
}

bool responds_by_missing(Value receiver, Symbol name, bool include_private) {
  const Method* hook = find_method(class_of(receiver), "respond_to_missing?"_sym);
  return hook != nullptr && !hook->builtin &&
         call(receiver, "respond_to_missing?"_sym, name, Value::boolean(include_private)).truthy();
}

const Method* find_method_from_here(Value receiver, Symbol name) {
  const Method* refined = find_method_refined_for_caller(class_of(receiver), name);
  return refined != nullptr ? refined : find_method(class_of(receiver), name);
}

bool is_method_defined(Value receiver, Symbol name) {
  const Method* method = find_method_from_here(receiver, name);
  if (method == nullptr) return responds_by_missing(receiver, name, false);
  if (method->visibility != Visibility::Protected) return method->visibility == Visibility::Public;
  return is_kind_of(calling_env().self(), *method->owner);
}

bool is_ivar_defined(Symbol name) {
  const Env& env = calling_env();
  return !find_ivar(env.self(), env.code().is_core() ? name : stored_ivar_name(name)).is_unset();
}

bool is_super_defined() {
  const Method* method = current_activation().code->method();
  if (method == nullptr) return false;
  const Value self = calling_env().self();
  return find_super_method(class_of(self), *method) != nullptr ||
         responds_by_missing(self, method->original_name, true);
}

void define_defined_primitives() {
  define_primitive("is_ivar_defined", is_ivar_defined, Effects::CallerFrame);
  define_primitive("is_global_defined", is_global_defined);
  define_primitive("is_class_variable_defined", is_class_variable_defined);
  define_primitive("is_constant_defined",
                   [](Symbol name) { return is_lexical_constant_defined(current_scope(), name); });
  define_primitive("is_scoped_constant_defined", is_scoped_constant_defined);
  define_primitive("is_function_defined", [](Value self, Symbol name) {
    return find_method_from_here(self, name) != nullptr || responds_by_missing(self, name, true);
  });
  define_primitive("is_method_defined", is_method_defined, Effects::CallerFrame);
  define_primitive("is_super_defined", is_super_defined, Effects::CallerFrame);
}

}  // namespace

void define_definition_primitives() {
  define_defined_primitives();
  define_primitive("get_class_variable", [](Symbol name) { return get_class_variable(class_variable_holder(), name); });
  define_primitive("set_class_variable",
                   [](Value value, Symbol name) { set_class_variable(class_variable_holder(), name, value); });
  define_primitive(
      "object_class", [] { return classes.Object; }, Effects::Pure);
  define_primitive("lexical_module", [] { return current_scope().module; });
  define_primitive("set_constant", [](Value scope, Value value, Symbol name) {
    assign_constant(expect_namespace(scope), name, value);
  });
  define_primitive("open_class", open_class);
  define_primitive("open_subclass", open_class);
  define_primitive("open_module", open_module);
  define_primitive("open_singleton_class", visible_singleton_class);
  define_primitive(
      "alias_method_here", [](Symbol name, Symbol old) { alias_method(definee_of(calling_env()), name, old); },
      Effects::CallerFrame);
  define_primitive(
      "undefine_method_here", [](Symbol name) { undefine_method(definee_of(calling_env()), name); },
      Effects::CallerFrame);
  define_primitive("alias_global", alias_global);
  define_primitive("register_at_exit",
                   [](Value action) { call(internal_module("Shutdown"_sym), "register"_sym, action); });
}

}  // namespace rvm
