// Looking up, autoloading and assigning constants.
#include "runtime/interp/constants.h"

#include "runtime/interp/activations.h"
#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/convert.h"
#include "runtime/interp/definitions.h"
#include "runtime/interp/name_error.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

constexpr ConstantSearch kScoped = {.reach_object = false, .public_only = true};

// The private constant that const_missing is being called for.
struct {
  Module* owner = nullptr;
  Symbol name;
} refused;

// Returns the first module that `accept` takes. A class's own constants come before those of modules prepended to it.
template <class Accept>
Module* search_ancestors(Module& module, Symbol name, ConstantSearch search, const Accept& accept) {
  const auto holds = [&](Module& candidate) {
    if (&candidate == classes.Object && &module != classes.Object && !search.reach_object) return false;
    return candidate.details->constants.find(name) != nullptr && accept(candidate);
  };
  if (holds(module)) return &module;
  if (!search.inherit) return nullptr;
  // By index, since an autoload may change the ancestors.
  for (size_t index = 0; index < module.ancestors.size(); ++index) {  // NOLINT(modernize-loop-convert)
    Module* ancestor = module.ancestors[index];
    if (ancestor != &module && holds(*ancestor)) return ancestor;
  }
  if (module.is_class() || !search.reach_object) return nullptr;
  return search_ancestors(*classes.Object, name, search, accept);
}

template <class Accept>
Module* search_lexically(Scope& scope, Symbol name, const Accept& accept) {
  for (Scope* level = &scope; level->parent != nullptr; level = level->parent) {
    if (Module* owner = search_ancestors(*level->module, name, {.inherit = false}, accept)) return owner;
  }
  if (Module* owner = search_ancestors(*scope.module, name, {}, accept)) return owner;
  auto* attached = scope.module->attached.try_as<Module>();
  return attached != nullptr ? search_ancestors(*attached, name, {}, accept) : nullptr;
}

Constant& entry_of(Module& owner, Symbol name) { return *owner.details->constants.find(name); }

Value cacheable_value(Module* owner, Symbol name, bool public_only) {
  if (owner == nullptr) return Value::unset();
  const Constant& constant = entry_of(*owner, name);
  const bool is_plain = constant.autoload.is_nil() && !constant.deprecated && !(public_only && constant.is_private);
  return is_plain ? constant.value : Value::unset();
}

void finish_autoload(Module& owner, Symbol name, bool succeeded) {
  Constant* constant = owner.details->constants.find(name);
  if (constant == nullptr || constant->autoload.is_nil()) return;
  constant->loader = Value::nil();
  if (!succeeded) {
    constant->value = Value::unset();
  } else if (constant->value.is_unset()) {
    owner.details->constants.erase(name);
  } else {
    constant->autoload = Value::nil();
  }
  constant_changed(name);
}

// Runs the constant's autoload if it has one, and says whether it then has a value.
bool ensure_loaded(Module& owner, Symbol name) {
  Constant* constant = &entry_of(owner, name);
  const Value feature = constant->autoload;
  if (feature.is_nil()) return true;
  const Value thread = autoload_hooks.current_thread();
  if (constant->loader == thread) return !constant->value.is_unset();
  const bool is_pending = !constant->loader.is_nil() || feature.is_symbol() || autoload_hooks.is_pending(feature);
  // That ran Ruby code, so another thread may have started or finished the autoload.
  constant = owner.details->constants.find(name);
  if (constant == nullptr || constant->autoload.is_nil()) return constant != nullptr;
  const bool is_first = constant->loader.is_nil();
  if (is_first && !is_pending) return false;
  if (is_first) owner.write_barrier(constant->loader = thread);
  const Value result = protect([&] {
    autoload_hooks.load(feature);
    return Value::nil();
  });
  if (is_first) finish_autoload(owner, name, !result.is_unwind());
  checked(result);
  constant = owner.details->constants.find(name);
  if (constant == nullptr && is_first && !feature.is_symbol()) {
    warn_verbose(
        fmt::format("Expected {} to define {} but it didn't", stringify(feature).view(), qualified_name(owner, name)));
  }
  return constant != nullptr && !constant->value.is_unset();
}

bool counts_as_defined(Module& owner, Symbol name) {
  const Constant& constant = entry_of(owner, name);
  if (!constant.value.is_unset()) return true;
  if (constant.loader == autoload_hooks.current_thread()) return false;
  const bool pending = constant.autoload.is_symbol() || autoload_hooks.is_pending(constant.autoload);
  return pending && owner.details->constants.find(name) != nullptr;
}

Value read_loaded(Module& owner, Symbol name) {
  const Value value = entry_of(owner, name).value;
  warn_if_deprecated(owner, name);
  return value;
}

void record_location(Module& module, Constant& constant) {
  const Activation where = current_activation();
  if (where.code == nullptr || (where.code->is_core() && where.code->method() == nullptr)) return;
  const Activation caller = caller_activation();
  if (caller.code == nullptr) return;
  module.write_barrier(constant.script = &caller.code->script());
  constant.line = caller.code->line_at(caller.instruction);
}

}  // namespace

AutoloadHooks autoload_hooks;

std::string qualified_name(Module& module, Symbol name) {
  if (&module == classes.Object) return std::string(name_of(name));
  return fmt::format("{}::{}", displayed_name(module), name_of(name));
}

void warn_if_deprecated(Module& module, Symbol name) {
  if (!entry_of(module, name).deprecated) return;
  const std::string prefix = &module == classes.Object ? "" : module_name(module);
  warn_deprecated(fmt::format("constant {}::{} is deprecated", prefix, name_of(name)));
}

Value find_lexical_constant(Scope& scope, Symbol name) {
  return cacheable_value(search_lexically(scope, name, [](Module&) { return true; }), name, false);
}

Value find_scoped_constant(Value module, Symbol name) {
  if (!module.is<Module>()) return Value::unset();
  return cacheable_value(search_ancestors(module.as<Module>(), name, kScoped, [](Module&) { return true; }), name,
                         true);
}

Value get_lexical_constant(Scope& scope, Symbol name) {
  Module* owner = search_lexically(scope, name, [&](Module& module) { return ensure_loaded(module, name); });
  return owner != nullptr ? read_loaded(*owner, name) : call(scope.module, "const_missing"_sym, name);
}

Value get_scoped_constant(Value module, Symbol name) {
  if (!module.is<Module>()) raise_error(classes.TypeError, "{} is not a class/module", inspect(module));
  return get_constant(module.as<Module>(), name, kScoped);
}

Value load_constant(Module& module, Symbol name, ConstantSearch search) {
  const auto is_refused = [&](Module& owner) { return search.public_only && entry_of(owner, name).is_private; };
  Module* owner = search_ancestors(
      module, name, search, [&](Module& candidate) { return is_refused(candidate) || ensure_loaded(candidate, name); });
  refused = {};
  if (owner == nullptr) return Value::unset();
  if (!is_refused(*owner)) return read_loaded(*owner, name);
  refused = {owner, name};
  return Value::unset();
}

Value get_constant(Module& module, Symbol name, ConstantSearch search) {
  const Value value = load_constant(module, name, search);
  if (!value.is_unset()) return value;
  const Value result = protect([&] { return call(module, "const_missing"_sym, name); });
  refused = {};
  return checked(result);
}

void raise_missing_constant(Module& module, Symbol name) {
  if (refused.name == name) {
    Module& owner = *refused.owner;
    raise_name_error(owner, name, fmt::format("private constant {}::{} referenced", module_name(owner), name_of(name)));
  }
  raise_name_error(module, name, "uninitialized constant " + qualified_name(module, name));
}

Constant* find_defined_constant(Module& module, Symbol name, ConstantSearch search) {
  Module* owner =
      search_ancestors(module, name, search, [&](Module& holder) { return counts_as_defined(holder, name); });
  if (owner == nullptr || (search.public_only && entry_of(*owner, name).is_private)) return nullptr;
  return &entry_of(*owner, name);
}

bool is_lexical_constant_defined(Scope& scope, Symbol name) {
  return search_lexically(scope, name, [&](Module& module) { return counts_as_defined(module, name); }) != nullptr;
}

void assign_constant(Module& module, Symbol name, Value value) {
  if (is_frozen(module) && !is_completing_core()) check_not_frozen(module);
  const Constant* existing = module.details->constants.find(name);
  if (existing != nullptr && !existing->value.is_unset()) {
    const Constant previous = *existing;
    warn("already initialized constant " + qualified_name(module, name));
    if (previous.script != nullptr) {
      warn_at(previous.script->path, previous.line, fmt::format("previous definition of {} was here", name_of(name)));
    }
  }
  // Another thread's autoload is overruled.
  Constant& constant = module.details->constants[name];
  if (!constant.loader.is_nil() && constant.loader != autoload_hooks.current_thread()) constant.loader = Value::nil();
  record_location(module, store_constant(module, name, value));
  call_hook(module, "const_added"_sym, name);
}

void set_autoload(Module& module, Symbol name, Value feature) {
  check_not_frozen(module);
  const Constant* existing = module.details->constants.find(name);
  const bool is_replaceable = existing == nullptr || (existing->autoload.is<String>() && existing->loader.is_nil());
  if (!is_replaceable) return;
  Constant& constant = module.details->constants[name];
  module.write_barrier(constant.autoload = feature);
  record_location(module, constant);
  constant_changed(name);
  call_hook(module, "const_added"_sym, name);
}

}  // namespace rvm
