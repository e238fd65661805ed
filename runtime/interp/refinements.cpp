#include "runtime/interp/refinements.h"

#include <algorithm>

#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/object/array.h"
#include "runtime/object/module_details.h"

namespace rvm {
namespace {

Method* search_refinements(Values active, const Module& target, Symbol name) {
  for (const Value value : active) {
    auto& refinement = value.as<Module>();
    if (refinement.details->refined != &target) continue;
    if (Method* method = search_method(refinement, name)) return method;
  }
  return nullptr;
}

}  // namespace

Method* find_refined_method(Scope& scope, Module& klass, Symbol name) {
  if (scope.refinements.is_nil()) return nullptr;
  const Values active = scope.refinements.as<Array>().values();
  for (Module* part = &klass; part != nullptr; part = part->superclass) {
    if (Method* method = search_refinements(active, *part, name)) return method;
    for (Module* module : part->details->segment) {
      if (Method* method = search_refinements(active, *module, name)) return method;
      if (module->methods().find(name) != nullptr) return nullptr;
    }
  }
  return nullptr;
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

}  // namespace rvm
