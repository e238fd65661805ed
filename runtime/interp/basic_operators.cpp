#include "runtime/interp/basic_operators.h"

#include "runtime/interp/interpreter.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

struct Originals {
  const Module* klass;
  SymbolMap<Method*> methods;
};

std::vector<Originals> originals;
bool not_is_universal = true;
bool is_nil_is_universal = true;

}  // namespace

void note_basic_operators() {
  originals.clear();
  not_is_universal = is_nil_is_universal = true;
  for (Module* klass : {classes.Integer, classes.Float, classes.Array}) {
    Originals& table = originals.emplace_back(Originals{klass, {}});
    for (size_t index = 0; index < static_cast<size_t>(rtl::Operator::None); ++index) {
      const Symbol name = intern(rtl::spelling_of(static_cast<rtl::Operator>(index)));
      Method* method = find_method(*klass, name);
      if (method == nullptr || method->owner != klass) continue;
      table.methods[name] = method;
      heap::pin(method);
    }
  }
}

Method* original_operator(const Module& klass, Symbol name) {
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

}  // namespace rvm
