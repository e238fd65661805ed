#include "runtime/interp/definitions.h"

#include <algorithm>

#include "runtime/interp/activations.h"
#include "runtime/interp/blocks.h"
#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/convert.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/name_error.h"
#include "runtime/interp/redefinition_warnings.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/tracing.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/module_details.h"
#include "runtime/object/plans.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

bool opens_definitions(const Env& env) {
  return env.existing_extras() != nullptr && env.existing_extras()->opens_definitions;
}

// The environment that decides where `def` defines, and with what visibility.
Env& defining_env(Env& start) {
  Env* env = &start;
  while (!opens_definitions(*env) && env->outer() != nullptr) env = env->outer();
  return *env;
}

void announce(Module& module, Symbol name, Symbol hook, Symbol singleton_hook) {
  if (module.is_singleton()) return call_hook(module.attached, singleton_hook, name);
  call_hook(module, hook, name);
}

// Modules may also name the methods of Object, and refinements those of their target.
Method& method_to_reuse(Module& module, Symbol name, size_t start = 0) {
  Method* method = search_method(module, name, start);
  if (method == nullptr && module.details->refined != nullptr) method = search_method(*module.details->refined, name);
  if (method == nullptr && !module.is_class()) method = search_method(*classes.Object, name);
  if (method == nullptr) raise_undefined_in(module, name);
  return *method;
}

size_t own_position(const Module& module) {
  return std::ranges::find(module.ancestors, &module) - module.ancestors.begin();
}

// The scope with `from` replaced by `to`, so that a copied method sees the copy's constants.
Scope& rehomed(Scope& scope, Module& from, Module& to) {
  if (scope.parent == nullptr) return scope;
  auto& copy = make_internal<Scope>(scope.module == &from ? to : *scope.module, &rehomed(*scope.parent, from, to));
  copy.refinements = scope.refinements;
  return copy;
}

}  // namespace

Module& definee_of(Env& env) {
  Env& opener = defining_env(env);
  if (opens_definitions(opener)) {
    Module* definee = opener.existing_extras()->definee;
    return definee != nullptr ? *definee : singleton_class(opener.self());
  }
  return opener.code().definee != nullptr ? *opener.code().definee : *opener.code().scope().module;
}

DefaultVisibility default_visibility(Env& env) {
  for (Env* inner = &env; !opens_definitions(*inner); inner = inner->outer()) {
    const stack::CodeKind kind = inner->code().outline().kind;
    if (kind == stack::CodeKind::File) return {Visibility::Private};
    if (inner->outer() == nullptr) return {Visibility::Public};
  }
  return defining_env(env).existing_extras()->visibility;
}

// What an eval chooses lasts only as long as the eval.
void set_default_visibility(Env& env, DefaultVisibility visibility) {
  Env& opener = env.code().outline().kind == stack::CodeKind::Eval ? env : defining_env(env);
  if (!opens_definitions(opener)) {
    if (opener.code().outline().kind == stack::CodeKind::Method) {
      return warn(fmt::format("calling {} without arguments inside a method may not have the intended effect",
                              visibility.adds_module_function ? "module_function" : name_of(visibility.of_instances)));
    }
    opener.extras().definee = &definee_of(opener);
    opener.extras().opens_definitions = true;
  }
  opener.extras().visibility = visibility;
}

bool is_completing_core() {
  for (ActivationWalker walker; walker.next();) {
    const Code* code = walker->code;
    if (code == nullptr) continue;
    if (!code->is_core()) break;
    if (code->outline().kind == stack::CodeKind::File) return code->script().path.starts_with("<internal:core/");
  }
  return false;
}

void check_modifiable(Module& module) {
  const Value subject = module.is_singleton() ? module.attached : Value(module);
  if ((!is_frozen(module) && !is_frozen(subject)) || is_completing_core()) return;
  const std::string kind = class_name_of(subject);
  const Value error =
      make_exception(classes.FrozenError, fmt::format("can't modify frozen {}: {}", kind, stringify(subject).view()));
  set_ivar(error, "@__receiver"_sym, subject);
  raise_exception(error);
}

void call_hook(Value receiver, Symbol hook, Value argument) {
  if (is_planning()) return;  // The boot has no hooks, and looking for them would fill every table.
  const Method* method = search_method(class_of(receiver), hook);
  const bool does_nothing = method != nullptr && method->builtin && method->kind == MethodKind::Native;
  if (method != nullptr && !method->builtin && is_completing_core()) return;
  if (!does_nothing || trace_hook != nullptr) call(receiver, hook, argument);
}

bool is_always_private(Symbol name) {
  return name == "initialize"_sym || name == "initialize_copy"_sym || name == "initialize_clone"_sym ||
         name == "initialize_dup"_sym || name == "respond_to_missing?"_sym;
}

Method& ruby_method(Module& owner, Symbol name, Code& body) {
  auto& method = make_internal<Method>(MethodKind::Ruby, name, owner);
  method.code = &body;
  method.builtin = body.is_core();
  body.set_method(method);
  if (!method.builtin) note_use_of_block(method);
  return method;
}

void install_method(Method& method) {
  Module& module = *method.owner;
  check_modifiable(module);
  if (is_always_private(method.name) && !module.is_singleton()) method.visibility = Visibility::Private;
  if (!method.builtin) warn_of_definition(method);
  add_method(module, method);
  announce(module, method.name, "method_added"_sym, "singleton_method_added"_sym);
}

void install_method(Method& method, DefaultVisibility visibility) {
  method.visibility = visibility.of_instances;
  install_method(method);
  if (!visibility.adds_module_function) return;
  Method& copy = copy_method(method, method.name, singleton_class(method.owner));
  copy.visibility = Visibility::Public;
  install_method(copy);
}

void define_method_in(Env& env, Symbol name, Code& body) {
  Module& definee = definee_of(env);
  if (&definee != body.scope().module) body.write_barrier(body.definee = &definee);
  install_method(ruby_method(definee, name, body), default_visibility(env));
}

void define_singleton_method_on(Value object, Symbol name, Code& body) {
  Env* env = current_activation().env;
  const EnvExtras* extras = env != nullptr ? defining_env(*env).existing_extras() : nullptr;
  if (extras != nullptr && extras->definee != nullptr) body.write_barrier(body.definee = extras->definee);
  install_method(ruby_method(singleton_class(object), name, body));
}

void alias_method(Module& module, Symbol name, Symbol existing) {
  check_modifiable(module);
  const Method& original = method_to_reuse(module, existing);
  note_escape_of(original, FrameReaders::UnderOtherNames);
  Method& alias = copy_method(original, name, module);
  if (alias.original_owner == nullptr) alias.original_owner = original.owner;
  if (is_always_private(name) && !module.is_singleton()) alias.visibility = Visibility::Private;
  warn_of_definition(alias);
  add_method(module, alias);
  announce(module, name, "method_added"_sym, "singleton_method_added"_sym);
}

void undefine_method(Module& module, Symbol name) {
  check_modifiable(module);
  warn_of_removal("undefining", module, name);
  if (search_method(module, name) == nullptr && module.details->refined == nullptr) {
    auto* attached = module.attached.try_as<Module>();
    raise_undefined_in(attached != nullptr ? *attached : module, name);
  }
  add_method(module, make_internal<Method>(MethodKind::Undefined, name, module));
  announce(module, name, "method_undefined"_sym, "singleton_method_undefined"_sym);
}

void remove_method(Module& module, Symbol name) {
  check_modifiable(module);
  warn_of_removal("removing", module, name);
  Method** entry = module.methods().find(name);
  if (entry == nullptr || (*entry)->kind == MethodKind::Undefined) {
    raise_name_error(module, name, fmt::format("method '{}' not defined in {}", name_of(name), module_name(module)));
  }
  remove_method_entry(module, name);
  announce(module, name, "method_removed"_sym, "singleton_method_removed"_sym);
}

void change_visibility(Module& module, Symbol name, Visibility visibility) {
  check_modifiable(module);
  const Method& visible = method_to_reuse(module, name, own_position(module));
  if (visible.visibility == visibility) return;
  if (Method** own = module.methods().find(name)) {
    (*own)->visibility = visibility;
    (*own)->derived = Value::nil();
    return method_changed(name);
  }
  auto& entry = make_internal<Method>(MethodKind::Inherited, name, module);
  entry.visibility = visibility;
  add_method(module, entry);
  announce(module, name, "method_added"_sym, "singleton_method_added"_sym);
}

void make_module_function(Module& module, Symbol name) {
  Method& copy = copy_method(method_to_reuse(module, name, own_position(module)), name, singleton_class(module));
  change_visibility(module, name, Visibility::Private);
  copy.visibility = Visibility::Public;
  copy.original_owner = nullptr;
  install_method(copy);
}

void copy_module(Module& to, Module& from) {
  for (const auto& entry : from.methods()) {
    Method& copy = copy_method(*entry.value, entry.name, to);
    if (copy.original_owner == &from) copy.original_owner = &to;
    if (copy.kind == MethodKind::Ruby) copy.code->set_scope(rehomed(copy.code->scope(), from, to));
    add_method(to, copy);
  }
  to.details->constants = from.details->constants;
  to.details->class_variables = from.details->class_variables;
  to.details->segment = from.details->segment;
  std::ranges::replace(to.details->segment, &from, &to);
  for (Module* mixin : to.details->segment) {
    if (mixin != &to) add_dependent(*mixin, to);
  }
  rebuild_ancestors(to);
  if (to.details->was_searched) ancestors_changed();
}

}  // namespace rvm
