// Methods of the core library that are not made until something looks at their module's table.
//
// Most scripts use few of the core classes. A plan runs no Ruby code and reads no table but its own, so it does the
// same at any later time, whatever the program has done meanwhile.
#pragma once

#include <utility>

#include "runtime/object/module.h"

namespace rvm {

struct Plan {
  virtual ~Plan() = default;
  virtual void carry_out(Module& module) = 0;

  Plan* earlier = nullptr;
};

bool is_planning();  // Only during the boot.
bool accepts_plans(const Module& module);
void add_plan(Module& module, Plan* plan);  // Which it then owns.
void stop_planning();
void carry_out_all_plans();  // For whoever has to know every name.

// Calls `change` with the module: at once, unless it can wait.
template <class Change>
void plan(Module& module, Change change) {
  struct Deferred : Plan {
    explicit Deferred(Change&& change) : change(std::move(change)) {}
    void carry_out(Module& target) override { change(target); }
    Change change;
  };
  if (!accepts_plans(module)) return change(module);
  add_plan(module, new Deferred(std::move(change)));
}

// The method that a plan copies for an alias.
const Method& own_method(Module& module, Symbol name);

}  // namespace rvm
