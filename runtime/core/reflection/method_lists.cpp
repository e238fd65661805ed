// Listing methods, and asking whether one is defined.
#include <algorithm>

#include "runtime/core/library.h"
#include "runtime/core/reflection/reflection_area.h"

namespace rvm {
namespace {

// A set of visibilities.
constexpr unsigned bit(Visibility visibility) { return 1U << static_cast<unsigned>(visibility); }
constexpr unsigned kPublic = bit(Visibility::Public);
constexpr unsigned kProtected = bit(Visibility::Protected);
constexpr unsigned kPrivate = bit(Visibility::Private);
constexpr unsigned kVisible = kPublic | kProtected;

using Modules = std::span<Module* const>;

Array& list_methods(Modules modules, unsigned wanted) {
  SymbolMap<bool> seen;
  Array& names = Array::make();
  for (Module* module : modules) {
    for (const auto& entry : module->methods()) {
      if (std::exchange(seen[entry.name], true) || entry.value->kind == MethodKind::Undefined) continue;
      if ((bit(entry.value->visibility) & wanted) != 0) names.push(entry.name);
    }
  }
  return names;
}

template <unsigned kWanted>
Array& instance_methods(Module& self, std::optional<bool> inherit) {
  Module* const own[] = {&self};
  if (inherit.value_or(true) && self.details->refined != nullptr) {
    std::vector<Module*> modules = self.details->refined->ancestors;
    modules.insert(modules.begin(), &self);
    return list_methods(modules, kWanted);
  }
  return list_methods(inherit.value_or(true) ? Modules(self.ancestors) : Modules(own), kWanted);
}

// The ancestors that come before the object's real class.
Modules singleton_ancestors(Value object) {
  return Modules(class_of(object).ancestors)
      .first(class_of(object).ancestors.size() - real_class_of(object).ancestors.size());
}

template <unsigned kWanted>
Array& object_methods(Value self, std::optional<bool> inherit) {
  const Modules all = class_of(self).ancestors;
  if (inherit.value_or(true)) return list_methods(all, kWanted);
  return list_methods(Modules(all.begin(), std::ranges::find(all, &real_class_of(self)) + 1), kWanted);
}

Array& singleton_methods(Value self, std::optional<bool> inherit) {
  if (inherit.value_or(true)) return list_methods(singleton_ancestors(self), kVisible);
  Module* singleton = existing_singleton_class(self);
  return singleton != nullptr ? instance_methods<kVisible>(*singleton, false) : Array::make();
}

template <unsigned kWanted>
bool is_defined(Module& self, Symbol name, std::optional<bool> inherit) {
  const bool own_only = !inherit.value_or(true);
  if (own_only && self.methods().find(name) == nullptr) return false;
  const Method* method =
      search_method(self, name, own_only ? std::ranges::find(self.ancestors, &self) - self.ancestors.begin() : 0);
  return method != nullptr && (bit(method->visibility) & kWanted) != 0;
}

Array& undefined_instance_methods(Module& self) {
  Array& names = Array::make();
  for (const auto& entry : self.methods()) {
    if (entry.value->kind == MethodKind::Undefined) names.push(entry.name);
  }
  return names;
}

}  // namespace

void define_method_lists() {
  ClassBuilder module(classes.Module);
  module.method("instance_methods", instance_methods<kVisible>);
  module.method("public_instance_methods", instance_methods<kPublic>);
  module.method("protected_instance_methods", instance_methods<kProtected>);
  module.method("private_instance_methods", instance_methods<kPrivate>);
  module.method("undefined_instance_methods", undefined_instance_methods);
  module.method("method_defined?", is_defined<kVisible>);
  module.method("public_method_defined?", is_defined<kPublic>);
  module.method("protected_method_defined?", is_defined<kProtected>);
  module.method("private_method_defined?", is_defined<kPrivate>);

  ClassBuilder kernel(classes.Kernel);
  kernel.method("methods", [](Value self, std::optional<bool> regular) -> Array& {
    return regular.value_or(true) ? object_methods<kVisible>(self, true) : singleton_methods(self, false);
  });
  kernel.method("public_methods", object_methods<kPublic>);
  kernel.method("protected_methods", object_methods<kProtected>);
  kernel.method("private_methods", object_methods<kPrivate>);
  kernel.method("singleton_methods", singleton_methods);
}

}  // namespace rvm
