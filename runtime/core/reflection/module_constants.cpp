// Reflection on constants and class variables.
#include <algorithm>

#include "runtime/core/library.h"
#include "runtime/core/reflection/reflection_area.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/name_error.h"
#include "runtime/interp/warnings.h"

namespace rvm {
namespace {

[[noreturn]] void raise_wrong_name(Module& module, Value name) {
  raise_name_error(module, name, fmt::format("wrong constant name {}", stringify(name).view()));
}

Symbol expect_constant_name(Module& module, Value name) {
  const Symbol symbol = to_symbol(name);
  if (!is_constant_name(symbol)) raise_wrong_name(module, symbol);
  return symbol;
}

// The last step of a path such as "A::B". `module` is null if an earlier step is missing.
struct PathEnd {
  Module* module;
  Symbol name;
  ConstantSearch search;
};

PathEnd follow_path(Module& start, Value path, std::optional<bool> inherit, bool must_exist) {
  PathEnd end = {&start, {}, {.inherit = inherit.value_or(true)}};
  if (path.is_symbol()) return {&start, expect_constant_name(start, path), end.search};
  const String& text = to_string(path).copy();
  std::string_view rest = text.view();
  if (rest.starts_with("::")) {
    end.module = classes.Object;
    rest.remove_prefix(2);
  }
  while (true) {
    const size_t separator = rest.find("::");
    end.name = intern_weakly(rest.substr(0, separator), text.encoding());
    if (!is_constant_name(end.name)) raise_wrong_name(start, name_of(end.name).empty() ? Value(text) : Value(end.name));
    if (separator == std::string_view::npos) return end;
    const Value next =
        must_exist ? get_constant(*end.module, end.name, end.search) : load_constant(*end.module, end.name, end.search);
    if (next.is_unset()) return {nullptr, end.name, end.search};
    if (!next.is<Module>()) raise_error(classes.TypeError, "{} does not refer to class/module", inspect(next));
    end.module = &next.as<Module>();
    end.search.reach_object = false;
    rest.remove_prefix(separator + 2);
  }
}

Value const_get(Module& self, Value path, std::optional<bool> inherit) {
  const PathEnd end = follow_path(self, path, inherit, true);
  return get_constant(*end.module, end.name, end.search);
}

const Constant* find_by_path(Module& self, Value path, std::optional<bool> inherit) {
  const PathEnd end = follow_path(self, path, inherit, false);
  return end.module != nullptr ? find_defined_constant(*end.module, end.name, end.search) : nullptr;
}

Array* const_source_location(Module& self, Value path, std::optional<bool> inherit) {
  const PathEnd end = follow_path(self, path, inherit, false);
  if (end.module == nullptr) return nullptr;
  // A constant whose autoload is running does not count as defined, but has a location.
  const Constant* constant = end.module->details->constants.find(end.name);
  if (constant == nullptr) constant = find_defined_constant(*end.module, end.name, end.search);
  if (constant == nullptr) return nullptr;
  return constant->script != nullptr ? &source_location(*constant->script, constant->line) : &Array::make();
}

Value const_set(Module& self, Value name, Value value) {
  assign_constant(self, expect_constant_name(self, name), value);
  return value;
}

Constant& own_constant(Module& module, Symbol name) {
  check_not_frozen(module);
  Constant* constant = module.details->constants.find(name);
  if (constant != nullptr) return *constant;
  raise_name_error(module, name, fmt::format("constant {}::{} not defined", module_name(module), name_of(name)));
}

Value remove_const(Module& self, Symbol name) {
  if (!is_constant_name(name)) {
    raise_name_error(self, name, fmt::format("'{}' is not allowed as a constant name", name_of(name)));
  }
  if (self.details->constants.find(name) == nullptr && find_defined_constant(self, name, {.reach_object = false})) {
    raise_name_error(self, name, fmt::format("cannot remove {}::{}", module_name(self), name_of(name)));
  }
  const Value value = own_constant(self, name).value;
  warn_if_deprecated(self, name);
  self.details->constants.erase(name);
  constant_changed(name);
  return value.is_unset() ? Value::nil() : value;
}

template <bool Constant::*kFlag, bool kValue>
Value flag_constants(Module& self, Values names) {
  if (names.empty()) {
    const char* kind = kFlag == &Constant::deprecated ? "deprecate" : (kValue ? "private" : "public");
    warn_verbose(fmt::format("{}_constant with no argument is just ignored", kind));
  }
  for (const Value name : names) {
    const Symbol symbol = to_symbol(name);
    own_constant(self, symbol).*kFlag = kValue;
    constant_changed(symbol);
  }
  return self;
}

Array& list_constants(Module& self, std::optional<bool> inherit) {
  SymbolMap<bool> seen;
  Array& names = Array::make();
  const auto add_from = [&](Module& module) {
    for (const auto& entry : module.details->constants) {
      if (!std::exchange(seen[entry.name], true) && !entry.value.is_private) names.push(entry.name);
    }
  };
  add_from(self);
  for (Module* ancestor : inherit.value_or(true) ? self.ancestors : std::vector<Module*>()) {
    if (ancestor == classes.Object && &self != classes.Object) break;
    add_from(*ancestor);
  }
  return names;
}

Array& nesting() {
  Array& modules = Array::make();
  const Code* caller = caller_activation().code;
  if (caller == nullptr) return modules;
  for (Scope* scope = &caller->scope(); scope->parent != nullptr; scope = scope->parent) {
    modules.push(scope->module);
  }
  return modules;
}

void autoload(Module& self, Symbol name, Value path) {
  String& feature = to_string(call(classes.File, "path"_sym, path)).copy();
  if (!is_constant_name(name))
    raise_name_error(self, name, fmt::format("autoload must be constant name: {}", name_of(name)));
  if (feature.empty()) raise_error(classes.ArgumentError, "empty file name");
  freeze(feature);
  set_autoload(self, name, feature);
}

Value pending_autoload(Module& self, Symbol name, std::optional<bool> inherit) {
  const Constant* constant = find_defined_constant(self, name, {.inherit = inherit.value_or(true)});
  if (constant == nullptr || constant->loader == autoload_hooks.current_thread()) return Value::nil();
  return constant->autoload.is<String>() ? constant->autoload : Value::nil();
}

Module& autoloading_module() {
  const Code* home = caller_activation().code;
  while (home->parent() != nullptr) home = home->parent();
  Module* module = home->definee != nullptr ? home->definee : caller_activation().code->scope().module;
  while (module->is_singleton()) module = module->superclass;
  return *module;
}

Array& class_variables(Module& self, std::optional<bool> inherit) {
  Array& names = Array::make();
  std::vector<Module*> holders = {&self};
  auto* attached = self.attached.try_as<Module>();
  if (inherit.value_or(true)) std::ranges::copy((attached ? attached : &self)->ancestors, std::back_inserter(holders));
  SymbolMap<bool> seen;
  for (Module* holder : holders) {
    for (const auto& entry : holder->details->class_variables) {
      if (!std::exchange(seen[entry.name], true)) names.push(entry.name);
    }
  }
  return names;
}

Value remove_class_variable(Module& self, Value given) {
  const Symbol name = expect_name(given, self, "@@");
  check_not_frozen(self);
  if (const Value* slot = self.details->class_variables.find(name)) {
    const Value value = *slot;
    self.details->class_variables.erase(name);
    return value;
  }
  const char* format =
      find_class_variable(self, name).is_unset() ? "class variable {} not defined for {}" : "cannot remove {} for {}";
  raise_name_error(self, name, fmt::format(fmt::runtime(format), name_of(name), module_name(self)));
}

void define_class_variables(ClassBuilder& module) {
  module.method("class_variables", class_variables);
  module.method("remove_class_variable", remove_class_variable);
  module.method("class_variable_get",
                [](Module& self, Value name) { return get_class_variable(self, expect_name(name, self, "@@")); });
  module.method("class_variable_defined?", [](Module& self, Value name) {
    return !find_class_variable(self, expect_name(name, self, "@@")).is_unset();
  });
  module.method("class_variable_set", [](Module& self, Value name, Value value) {
    set_class_variable(self, expect_name(name, self, "@@"), value);
    return value;
  });
}

}  // namespace

void define_module_constants() {
  ClassBuilder module(classes.Module);
  module.method("const_get", const_get);
  module.method("const_set", const_set);
  module.method("const_defined?", [](Module& self, Value path, std::optional<bool> inherit) {
    return find_by_path(self, path, inherit) != nullptr;
  });
  module.method("const_source_location", const_source_location);
  module.method("const_missing", raise_missing_constant);
  module.private_method("remove_const", remove_const);
  module.method("private_constant", flag_constants<&Constant::is_private, true>);
  module.method("public_constant", flag_constants<&Constant::is_private, false>);
  module.method("deprecate_constant", flag_constants<&Constant::deprecated, true>);
  module.method("constants", list_constants);
  module.method("autoload", autoload);
  module.method("autoload?", pending_autoload);
  module.singleton_function("nesting", nesting);
  define_primitive("nesting", nesting);
  define_class_variables(module);

  ClassBuilder kernel(classes.Kernel);
  kernel.module_function("autoload", [](Symbol name, Value path) { autoload(autoloading_module(), name, path); });
  kernel.module_function("autoload?", [](Symbol name, std::optional<bool> inherit) {
    return pending_autoload(autoloading_module(), name, inherit);
  });
}

}  // namespace rvm
