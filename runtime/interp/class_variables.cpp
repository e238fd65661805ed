// Class variables, which a module shares with everything that inherits from it.
#include "runtime/interp/constants.h"
#include "runtime/interp/name_error.h"
#include "runtime/object/error.h"

namespace rvm {
namespace {

struct Holders {
  Module* nearest = nullptr;
  Module* farthest = nullptr;
  Value* slot = nullptr;  // The farthest one's.
};

Holders find_holders(Module& module, Symbol name) {
  Holders holders;
  const auto visit = [&](Module* candidate) {
    Value* slot = candidate->details->class_variables.find(name);
    if (slot != nullptr) holders = {holders.nearest != nullptr ? holders.nearest : candidate, candidate, slot};
  };
  auto* attached = module.attached.try_as<Module>();
  if (attached != nullptr) visit(&module);
  for (Module* ancestor : (attached != nullptr ? attached : &module)->ancestors) visit(ancestor);
  return holders;
}

Holders find_sole_holder(Module& module, Symbol name) {
  const Holders holders = find_holders(module, name);
  if (holders.nearest != holders.farthest) {
    raise_error(classes.RuntimeError, "class variable {} of {} is overtaken by {}", name_of(name),
                module_name(*holders.nearest), module_name(*holders.farthest));
  }
  return holders;
}

}  // namespace

Value find_class_variable(Module& module, Symbol name) {
  const Value* slot = find_holders(module, name).slot;
  return slot != nullptr ? *slot : Value::unset();
}

Value get_class_variable(Module& module, Symbol name) {
  if (const Value* slot = find_sole_holder(module, name).slot) return *slot;
  raise_name_error(module, name,
                   fmt::format("uninitialized class variable {} in {}", name_of(name), module_name(module)));
}

void set_class_variable(Module& module, Symbol name, Value value) {
  Module* holder = find_sole_holder(module, name).farthest;
  if (holder == nullptr) holder = &module;
  check_not_frozen(holder);
  holder->write_barrier(holder->details->class_variables[name] = value);
}

}  // namespace rvm
