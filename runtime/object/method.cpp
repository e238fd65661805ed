// Method tables, and the search through a module's ancestors.
#include <algorithm>

#include "runtime/object/array.h"
#include "runtime/object/builtin_classes.h"
#include "runtime/object/module_details.h"
#include "runtime/object/upcalls.h"

namespace rvm {
namespace {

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
    Method& copy = duplicate_entry(*target);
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

}  // namespace

Method& duplicate_entry(const Method& method) {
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

void Method::trace(Tracer& tracer) {
  tracer.mark(owner);
  tracer.mark(original_owner);
  tracer.mark(as_value(code));
  tracer.mark(as_value(proc));
  tracer.mark(location);
  tracer.mark(derived);
}

Method* search_method(Module& klass, Symbol name, size_t start) {
  const std::vector<Module*>& ancestors = klass.ancestors;
  for (size_t index = start; index < ancestors.size(); ++index) {
    Method** entry = ancestors[index]->methods().find(name);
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

Module& class_defining(const Method& method) {
  Module* refined = method.owner->details->refined;
  return refined != nullptr ? *refined : *method.owner;
}

void add_method(Module& module, Method& method) {
  if (!method.builtin) keep_if_needed(module, method.name);
  module.methods()[method.name] = &method;
  module.write_barrier(method);
  if (module.table_state == Module::TableState::Filling) return;  // No lookup has been through it yet.
  const ModuleDetails& details = *module.details;
  // Instructions take these two for granted, without any lookup.
  const bool is_assumed = method.name == "!"_sym || method.name == "nil?"_sym;
  if (!details.has_dependents && !details.was_searched && details.refined == nullptr && !is_assumed) return;
  method_changed(method.name);
}

void remove_method_entry(Module& module, Symbol name) {
  keep_if_needed(module, name);
  module.methods().erase(name);
  method_changed(name);
}

}  // namespace rvm
