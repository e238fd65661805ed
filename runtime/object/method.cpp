// Method lookup: ordinary, for `super`, and under refinements.
#include <algorithm>
#include <array>
#include <cctype>

#include "runtime/interp/code.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/array.h"
#include "runtime/object/module_details.h"
#include "runtime/object/shape.h"

namespace rvm {
namespace {

// For lookups from native code, which has no inline caches. An entry counts only in the epoch that made it.
struct CachedLookup {
  Module* klass;
  Method* method;
  Symbol name;
  uint32_t epoch;
};
std::array<CachedLookup, 2048> lookups;
uint32_t epoch = 1;

Method& duplicate(const Method& method) {
  auto& copy = make_internal<Method>(method.kind, method.name, *method.owner);
  copy.visibility = method.visibility;
  copy.builtin = method.builtin;
  copy.ruby2_keywords = method.ruby2_keywords;
  copy.original_name = method.original_name;
  copy.original_owner = method.original_owner;
  copy.code = method.code;
  copy.proc = method.proc;
  copy.ivar = method.ivar;
  copy.native = method.native;
  copy.location = method.location;
  return copy;
}

// The copy of `entry` that is filed under `key`, made the first time it is wanted.
template <class Make>
Method* derived_copy(Method& entry, Value key, const Make& make) {
  if (entry.derived.is_nil()) entry.write_barrier(entry.derived = Array::make());
  auto& pairs = entry.derived.as<Array>();
  for (long index = 0; index < pairs.size(); index += 2) {
    if (pairs[index] == key) return &pairs[index + 1].as<Method>();
  }
  Method& copy = make();
  pairs.push(key);
  pairs.push(copy);
  return &copy;
}

Method* with_visibility_of(Method& entry, Method* target) {
  if (target == nullptr) return nullptr;
  return derived_copy(entry, target, [&]() -> Method& {
    Method& copy = duplicate(*target);
    copy.visibility = entry.visibility;
    if (copy.original_owner == nullptr) copy.original_owner = target->owner;
    copy.owner = entry.owner;
    return copy;
  });
}

// A module can be among the ancestors twice. Its method then needs a second identity, or `super` would never end.
Method* at_occurrence(Method& method, long occurrence) {
  if (occurrence == 0) return &method;
  return derived_copy(method, Value::fixnum(occurrence), [&]() -> Method& {
    Method& copy = copy_method(method, method.name, *method.owner);
    copy.occurrence = static_cast<uint8_t>(occurrence);
    return copy;
  });
}

size_t position_of(const Module& klass, const Module& ancestor, unsigned occurrence) {
  size_t found = klass.ancestors.size();
  for (size_t index = 0; index < klass.ancestors.size(); ++index) {
    if (klass.ancestors[index] != &ancestor) continue;
    found = index;
    if (occurrence-- == 0) break;
  }
  return found;
}

Method* search_refinements(Values active, const Module& target, Symbol name) {
  for (const Value value : active) {
    auto& refinement = value.as<Module>();
    if (refinement.details->refined != &target) continue;
    if (Method* method = search_method(refinement, name)) return method;
  }
  return nullptr;
}

bool is_system_interface(const Module& klass) {
  if (!klass.is_singleton()) return false;
  return std::ranges::any_of(std::array{"File"_sym, "Dir"_sym, "IO"_sym, "ENV"_sym, "Process"_sym},
                             [&](Symbol name) { return find_own_constant(*classes.Object, name) == klass.attached; });
}

// The methods through which CRuby's own core talks to any object. Most operators and conversions are among them. Where
// the core library means a program's `each` or `size`, it says so with `__send__`.
bool is_protocol(Symbol name) {
  const Symbol own_tools[] = {"[]"_sym,   "[]="_sym,  "<<"_sym,   "to_a"_sym,  "to_h"_sym,
                              "to_i"_sym, "to_f"_sym, "to_r"_sym, "to_sym"_sym};
  if (std::ranges::count(own_tools, name) != 0) return false;
  const std::string_view text = name_of(name);
  if (!std::islower(static_cast<unsigned char>(text[0]))) return true;
  if (text.starts_with("to_") || text.starts_with("initialize") || text.starts_with("pretty_")) return true;
  const Symbol names[] = {"inspect"_sym, "hash"_sym, "eql?"_sym, "dig"_sym, "succ"_sym, "default"_sym, "coerce"_sym};
  return std::ranges::count(names, name) != 0;
}

// Whether the core library goes on calling this module's built-in method once a program has replaced it.
bool is_relied_on(const Module& module, Symbol name) {
  const Module* values[] = {classes.Array,   classes.Hash,  classes.String, classes.Symbol,
                            classes.Integer, classes.Float, classes.Range};
  if (std::ranges::count(values, &module) != 0) return !is_protocol(name);
  if (&module == classes.NilClass) return name == "nil?"_sym;
  // Process._fork exists to be overridden.
  return is_system_interface(module) && name != "_fork"_sym;
}

Symbol replaced_name(Symbol name) { return intern("replaced " + std::string(name_of(name))); }

// Before the method of this name is replaced or removed.
void keep_if_needed(Module& module, Symbol name) {
  Method** entry = module.methods.find(name);
  if (entry == nullptr || !(*entry)->builtin || !is_relied_on(module, name)) return;
  set_ivar_even_if_frozen(module, replaced_name(name), *entry);
}

Method* find_super_of_refinement(const Method& current) {
  Module& target = *current.owner->details->refined;
  if (current.code != nullptr && !current.code->scope().refinements.is_nil()) {
    const Values active = current.code->scope().refinements.as<Array>().values();
    const auto own = std::ranges::find(active, Value(current.owner));
    const Values earlier = own == active.end() ? Values() : Values(own + 1, active.end());
    if (Method* method = search_refinements(earlier, target, current.original_name)) return method;
  }
  if (target.is_class()) return find_method(target, current.original_name);
  Method* method = search_method(target, current.original_name);
  return method != nullptr ? method : search_method(*classes.BasicObject, current.original_name);
}

}  // namespace

void Method::trace(Tracer& tracer) {
  tracer.mark(owner);
  tracer.mark(original_owner);
  tracer.mark(code);
  tracer.mark(proc);
  tracer.mark(location);
  tracer.mark(derived);
}

Method& copy_method(const Method& method, Symbol name, Module& owner) {
  Method& copy = duplicate(method);
  copy.name = name;
  copy.owner = &owner;
  if (method.code != nullptr) {
    copy.code = &method.code->copy();
    copy.code->definee = method.code->definee;
    copy.code->set_method(copy);
  }
  return copy;
}

void forget_lookups() {
  if (++epoch != 0) return;
  lookups = {};
  epoch = 1;
}

Method* search_method(Module& klass, Symbol name, size_t start) {
  const std::vector<Module*>& ancestors = klass.ancestors;
  for (size_t index = start; index < ancestors.size(); ++index) {
    Method** entry = ancestors[index]->methods.find(name);
    if (entry == nullptr) continue;
    Method& method = **entry;
    if (method.kind == MethodKind::Undefined) return nullptr;
    if (method.kind == MethodKind::Inherited) {
      Method* target = search_method(klass, name, index + 1);
      if (target == nullptr && !klass.is_class()) {
        target = search_method(klass.details->refined != nullptr ? *klass.details->refined : *classes.Object, name);
      }
      return with_visibility_of(method, target);
    }
    if (start == 0) return &method;
    const auto earlier = std::span(ancestors).first(index);
    return at_occurrence(method, std::ranges::count(earlier, ancestors[index]));
  }
  return nullptr;
}

Method* find_method(Module& klass, Symbol name) {
  CachedLookup& entry = lookups[((Value(klass).bits() >> 4) ^ (name.id * 31)) % lookups.size()];
  if (entry.klass != &klass || entry.name != name || entry.epoch != epoch) {
    klass.details->was_searched = true;
    entry = {&klass, search_method(klass, name), name, epoch};
  }
  return entry.method;
}

Method* find_unstubbed_method(Module& klass, Symbol name) {
  if (!is_relied_on(klass, name)) return nullptr;
  for (Module* ancestor : klass.ancestors) {
    if (auto* replaced = get_ivar(ancestor, replaced_name(name)).try_as<Method>()) return replaced;
    Method** entry = ancestor->methods.find(name);
    if (entry != nullptr && (*entry)->builtin) return *entry;
  }
  return nullptr;
}

// `require` is there to be wrapped.
Method* find_shadowed_function(Module& klass, Symbol name) {
  if (name == "require"_sym || class_of(classes.Kernel).methods.find(name) == nullptr) return nullptr;
  for (Module* ancestor : klass.ancestors) {
    Method** entry = ancestor->methods.find(name);
    if (entry != nullptr && (*entry)->builtin) return ancestor == classes.Kernel ? *entry : nullptr;
  }
  return nullptr;
}

Method* find_super_method(Module& receiver_class, const Method& current) {
  receiver_class.details->was_searched = true;
  if (current.owner->details->refined != nullptr) return find_super_of_refinement(current);
  const Module& owner = current.original_owner != nullptr ? *current.original_owner : *current.owner;
  const size_t position = position_of(receiver_class, owner, current.occurrence);
  // A module's method can be bound to any object.
  return search_method(receiver_class, current.original_name,
                       position == receiver_class.ancestors.size() ? 0 : position + 1);
}

Method* find_refined_method(Scope& scope, Module& klass, Symbol name) {
  if (scope.refinements.is_nil()) return nullptr;
  const Values active = scope.refinements.as<Array>().values();
  for (Module* part = &klass; part != nullptr; part = part->superclass) {
    if (Method* method = search_refinements(active, *part, name)) return method;
    for (Module* module : part->details->segment) {
      if (Method* method = search_refinements(active, *module, name)) return method;
      if (module->methods.find(name) != nullptr) return nullptr;
    }
  }
  return nullptr;
}

Module& class_defining(const Method& method) {
  Module* refined = method.owner->details->refined;
  return refined != nullptr ? *refined : *method.owner;
}

void add_method(Module& module, Method& method) {
  if (!method.builtin) keep_if_needed(module, method.name);
  module.methods[method.name] = &method;
  module.write_barrier(method);
  const ModuleDetails& details = *module.details;
  // Instructions take these two for granted, without any lookup.
  const bool is_assumed = method.name == "!"_sym || method.name == "nil?"_sym;
  if (!details.has_dependents && !details.was_searched && details.refined == nullptr && !is_assumed) return;
  forget_lookups();
  method_changed(method.name);
}

void remove_method_entry(Module& module, Symbol name) {
  keep_if_needed(module, name);
  module.methods.erase(name);
  forget_lookups();
  method_changed(name);
}

}  // namespace rvm
