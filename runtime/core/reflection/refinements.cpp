// Defining and activating refinements. Lookup under them is in runtime/interp/refinements.cpp.
#include <algorithm>

#include "runtime/core/boot.h"
#include "runtime/core/library.h"
#include "runtime/core/reflection/classes.h"
#include "runtime/core/reflection/refinements.h"
#include "runtime/core/reflection/reflection_area.h"
#include "runtime/interp/definitions.h"
#include "runtime/interp/refinements.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"

namespace rvm {
namespace {

bool any_refinement_exists = false;

Array& active_in(const Scope& scope) {
  return scope.refinements.is_nil() ? Array::make() : Array::from(scope.refinements.as<Array>().values());
}

Scope& with_refinements(const Scope& scope, Array& refinements) {
  auto& refined = make_internal<Scope>(*scope.module, scope.parent);
  refined.refinements = refinements;
  return refined;
}

void activate(Array& active, const Module& module) {
  if (module.details->refinements == nullptr) return;
  for (const Value refinement : module.details->refinements->values()) {
    if (std::ranges::count(active.values(), refinement) == 0) active.push_front(refinement);
  }
}

Module& refinement_of(Module& refiner, Module& target) {
  Array*& own = refiner.details->refinements;
  if (own == nullptr) refiner.write_barrier(own = &Array::make());
  for (const Value refinement : own->values()) {
    if (refinement.as<Module>().details->refined == &target) return refinement.as<Module>();
  }
  auto& refinement = make<Module>(*classes.Refinement, Module::Role::Module, nullptr);
  refinement.details->refined = &target;
  refinement.details->refiner = &refiner;
  own->push(refinement);
  any_refinement_exists = true;
  return refinement;
}

// All of a module's refinements are active in each of its `refine` blocks, even those that come later.
Array& shared_activation(Module& refiner, const Scope& scope) {
  Array*& shared = refiner.details->active_refinements;
  if (shared == nullptr) refiner.write_barrier(shared = &active_in(scope));
  activate(*shared, refiner);
  return *shared;
}

Value refine(Module& self, Value target, Block block) {
  if (!block) raise_error(classes.ArgumentError, "no block given");
  if (block.literal() == nullptr) raise_error(classes.ArgumentError, "can't pass a Proc as a block to Module#refine");
  if (!target.is<Module>()) raise_wrong_type(target, "Class or Module");
  Module& refinement = refinement_of(self, target.as<Module>());
  const Proc& body = *block.to_proc();
  Scope& scope = with_refinements(body.code->scope(), shared_activation(self, body.code->scope()));
  checked(try_yield_under(Block(Proc::make(body.code->copy_in(scope), *body.env, false)), refinement, &refinement, {}));
  return refinement;
}

void use_in(Code& code, Value mixin) {
  const Module& module = expect_mixin(mixin);
  if (module.details->refined != nullptr) raise_error(classes.ArgumentError, "refinement module is not allowed");
  Array& active = active_in(code.scope());
  std::for_each(module.ancestors.rbegin(), module.ancestors.rend(),
                [&](Module* ancestor) { activate(active, *ancestor); });
  code.set_scope(with_refinements(code.scope(), active));
}

Value use_in_module(Value self, Value mixin) {
  const Env& env = calling_env();
  const Method* method = env.code().method();
  const bool opens_module = env.existing_extras() != nullptr && env.existing_extras()->opens_definitions;
  if (method != nullptr && !opens_module) raise_error(classes.RuntimeError, "Module#using is not permitted in methods");
  if (env.self() != self) raise_error(classes.RuntimeError, "Module#using is not called on self");
  if (env.code().outline().kind == stack::CodeKind::Block && !opens_module) {
    raise_error(classes.RuntimeError, "Module#using is not permitted in blocks");
  }
  use_in(env.code(), mixin);
  return self;
}

Value use_at_top_level(Value self, Value mixin) {
  Code& code = calling_env().code();
  const bool is_file = code.outline().kind == stack::CodeKind::File;
  if (!is_file && (code.method() != nullptr || code.scope().parent != nullptr)) {
    raise_error(classes.RuntimeError, "main.using is permitted only at toplevel");
  }
  use_in(code, mixin);
  return self;
}

// Imported methods see the refinements that are active where they are imported.
Value import_methods(Module& self, Values mixins) {
  for (const Value mixin : mixins) {
    if (expect_mixin(mixin).ancestors.size() > 1) {
      warn(fmt::format("{} has ancestors, but Refinement#import_methods doesn't import their methods", inspect(mixin)));
    }
  }
  Array& active = shared_activation(*self.details->refiner, caller_activation().code->scope());
  for (const Value mixin : mixins) {
    for (const auto& entry : SymbolMap<Method*>(mixin.as<Module>().methods())) {
      if (entry.value->kind != MethodKind::Ruby || entry.value->builtin) {
        raise_error(classes.ArgumentError, "Can't import method which is not defined with Ruby code: {}#{}",
                    module_name(mixin.as<Module>()), name_of(entry.name));
      }
      Method& copy = copy_method(*entry.value, entry.name, self);
      copy.code->set_scope(with_refinements(copy.code->scope(), active));
      add_method(self, copy);
    }
  }
  return self;
}

Array& used_refinements() { return active_in(caller_activation().code->scope()); }

Array& used_modules() {
  Array& modules = Array::make();
  for (const Value refinement : used_refinements().values()) {
    const Value refiner = refinement.as<Module>().details->refiner;
    if (std::ranges::count(modules.values(), refiner) == 0) modules.push(refiner);
  }
  return modules;
}

}  // namespace

Method* find_method_refined_for_caller(Module& klass, Symbol name) {
  const Code* caller = any_refinement_exists ? current_activation().code : nullptr;
  return caller != nullptr ? find_refined_method(caller->scope(), klass, name) : nullptr;
}

void define_refinements() {
  ClassBuilder module(classes.Module);
  module.private_method("refine", refine);
  module.private_method("using", use_in_module, Effects::CallerFrame);
  module.method("refinements", [](Module& self) -> Array& {
    return self.details->refinements != nullptr ? Array::from(self.details->refinements->values()) : Array::make();
  });
  module.singleton_function("used_refinements", used_refinements);
  module.singleton_function("used_modules", used_modules);
  ClassBuilder(singleton_class(main_object())).private_method("using", use_at_top_level, Effects::CallerFrame);

  ClassBuilder refinement(classes.Refinement);
  refinement.allocator(nullptr);
  refinement.method("target", [](Module& self) { return self.details->refined; });
  refinement.private_method("import_methods", import_methods);
  for (const char* name : {"append_features", "prepend_features", "extend_object"}) refinement.undefine(name);
}

}  // namespace rvm
