#include "runtime/interp/declarations.h"

#include "gen/stack/declarations.h"
#include "runtime/interp/definitions.h"
#include "runtime/object/plans.h"
#include "runtime/object/upcalls.h"

namespace rvm {
namespace {

using stack::Declaration;

void add_alias(Module& module, const Declaration& declaration) {
  Method& alias = copy_method(own_method(module, intern(declaration.existing)), intern(declaration.name), module);
  alias.original_owner = &module;
  if (is_always_private(alias.name) && !module.is_singleton()) alias.visibility = Visibility::Private;
  add_method(module, alias);
}

void add_definition(Module& module, const Declaration& declaration, Script& script, Scope& scope) {
  auto& body = make_internal<Code>(script, nullptr, declaration.body, scope, nullptr);
  Method& method = ruby_method(module, intern(declaration.name), body);
  const bool is_private = declaration.is_private || (is_always_private(method.name) && !module.is_singleton());
  method.visibility = is_private ? Visibility::Private : Visibility::Public;
  add_method(module, method);
}

}  // namespace

void plan_declarations(Module& module, const Code& outer, const stack::Child& child) {
  heap::pin(module);
  heap::pin(outer.script());
  heap::pin(outer.scope());
  const auto define = [&module, &child, &script = outer.script(), &outer_scope = outer.scope()](Module& target) {
    auto& scope = make_internal<Scope>(module, &outer_scope);
    const stack::Child::Loan code(child);
    for (const Declaration& declaration : stack::declarations_in(*code)) {
      if (declaration.is_of_singleton != (&target != &module)) continue;
      declaration.body != nullptr ? add_definition(target, declaration, script, scope) : add_alias(target, declaration);
    }
  };
  if (child.has(stack::Child::kDeclaresMethods)) plan(module, define);
  if (child.has(stack::Child::kDeclaresSingletonMethods)) plan(singleton_class(module), define);
}

}  // namespace rvm
