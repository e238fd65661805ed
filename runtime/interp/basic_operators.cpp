#include "runtime/interp/basic_operators.h"

#include <algorithm>

#include "runtime/interp/call.h"
#include "runtime/interp/interpreter.h"
#include "runtime/object/module_details.h"
#include "runtime/object/plans.h"

namespace rvm {
namespace {

struct Originals {
  const Module* klass;
  SymbolMap<Method*> methods;
};

std::vector<Originals> originals;
bool not_is_universal = true;
bool is_nil_is_universal = true;

std::array<Module*, 6> plain_classes() {
  return {classes.Integer, classes.Float, classes.Symbol, classes.NilClass, classes.TrueClass, classes.FalseClass};
}

void note_originals(Module& klass) {
  std::erase_if(originals, [&](const Originals& table) { return table.klass == &klass; });
  Originals& table = originals.emplace_back(Originals{&klass, {}});
  for (size_t index = 0; index < static_cast<size_t>(rtl::Operator::None); ++index) {
    const Symbol name = intern(rtl::spelling_of(static_cast<rtl::Operator>(index)));
    Method** method = klass.methods().find(name);
    if (method == nullptr) continue;
    table.methods[name] = *method;
    heap::pin(*method);
  }
  klass.details->was_searched = true;
}

}  // namespace

void note_basic_operators() {
  not_is_universal = is_nil_is_universal = true;
  for (Module* klass : {classes.Integer, classes.Float, classes.Array}) plan(*klass, &note_originals);
}

Method* original_operator(Module& klass, Symbol name) {
  klass.methods();
  for (Originals& table : originals) {
    if (table.klass != &klass) continue;
    if (Method** found = table.methods.find(name)) return *found;
  }
  return nullptr;
}

bool is_universal(rtl::Operator operation) {
  if (operation == rtl::Operator::Not) return not_is_universal;
  return operation == rtl::Operator::IsNil && is_nil_is_universal;
}

void note_operator_change(Symbol name) {
  if (name == "!"_sym) not_is_universal = false;
  if (name == "nil?"_sym) is_nil_is_universal = false;
}

bool plain_values_keep_builtin(Symbol name) {
  return std::ranges::all_of(plain_classes(), [&](Module* klass) {
    klass->details->was_searched = true;
    const Method* method = search_method(*klass, name);  // Filling the cache asks this.
    return method != nullptr && method->builtin;
  });
}

std::array<Symbol, 3> conversion_hooks() {
  return {"respond_to?"_sym, "respond_to_missing?"_sym, "method_missing"_sym};
}

bool plain_values_lack(Symbol conversion) {
  const auto defines_it = [&](Module* klass) { return find_method(*klass, conversion) != nullptr; };
  return std::ranges::none_of(plain_classes(), defines_it) &&
         std::ranges::all_of(conversion_hooks(), plain_values_keep_builtin);
}

}  // namespace rvm
