#include "runtime/object/plans.h"

#include <memory>

#include "runtime/object/error.h"
#include "runtime/object/module_details.h"

namespace rvm {
namespace {

bool has_stopped = false;

void carry_out_in_order(Module& module, Plan* latest) {
  if (latest == nullptr) return;
  const std::unique_ptr<Plan> plan(latest);
  carry_out_in_order(module, plan->earlier);
  plan->carry_out(module);
}

}  // namespace

bool is_planning() { return !has_stopped; }
bool accepts_plans(const Module& module) { return is_planning() && module.table_state == Module::TableState::Unseen; }

void add_plan(Module& module, Plan* plan) { plan->earlier = std::exchange(module.details->latest_plan, plan); }

void stop_planning() { has_stopped = true; }

void Module::carry_out_plans() {
  table_state = TableState::Filling;
  carry_out_in_order(*this, std::exchange(details->latest_plan, nullptr));
  table_state = TableState::Complete;
}

void carry_out_all_plans() {
  static bool is_done = false;
  if (std::exchange(is_done, true)) return;
  for (Module* module : all_modules()) module->methods();
}

const Method& own_method(Module& module, Symbol name) {
  Method** entry = module.methods().find(name);
  if (entry == nullptr) raise_error(classes.NameError, "{} has no '{}' of its own", module_name(module), name_of(name));
  return **entry;
}

}  // namespace rvm
