// The built-in methods that core code goes on calling after a program has replaced them.
#include <algorithm>
#include <array>
#include <cctype>

#include "runtime/object/builtin_classes.h"
#include "runtime/object/module_details.h"

namespace rvm {
namespace {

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

}  // namespace

void keep_if_needed(Module& module, Symbol name) {
  Method** entry = module.methods().find(name);
  if (entry == nullptr || !(*entry)->builtin || !is_relied_on(module, name)) return;
  module.write_barrier(module.details->replaced_methods[name] = *entry);
}

Method* find_unstubbed_method(Module& klass, Symbol name) {
  if (!is_relied_on(klass, name)) return nullptr;
  for (Module* ancestor : klass.ancestors) {
    if (Method** replaced = ancestor->details->replaced_methods.find(name)) return *replaced;
    Method** entry = ancestor->methods().find(name);
    if (entry != nullptr && (*entry)->builtin) return *entry;
  }
  return nullptr;
}

// `require` is there to be wrapped.
Method* find_shadowed_function(Module& klass, Symbol name) {
  if (name == "require"_sym || class_of(classes.Kernel).methods().find(name) == nullptr) return nullptr;
  for (Module* ancestor : klass.ancestors) {
    Method** entry = ancestor->methods().find(name);
    if (entry != nullptr && (*entry)->builtin) return ancestor == classes.Kernel ? *entry : nullptr;
  }
  return nullptr;
}

}  // namespace rvm
