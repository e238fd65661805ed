// Look-ups through the stack of scopes.
#include "gen/syntax/scopes.h"

namespace rvm::syntax {

int Scopes::index_of_owner(std::string_view name) const {
  for (int index = static_cast<int>(stack_.size()) - 1;; --index) {
    if (stack_[index].has(name)) return index;
    if (!stack_[index].sees_parent()) return -1;
  }
}

Scope* Scopes::owner_of(std::string_view name) {
  const int index = index_of_owner(name);
  return index < 0 ? nullptr : &stack_[index];
}

bool Scopes::is_variable(std::string_view name) const {
  return index_of_owner(name) >= 0 || (parameter_number(name) > 0 && stack_.back().kind == ScopeKind::Block);
}

bool Scopes::add(const Scope::Variable& variable) {
  Scope& scope = current();
  if (scope.has(variable.name)) return false;
  if (scope.variables.empty()) scope.variables.reserve(8);
  scope.index.add({variable.name}, static_cast<uint32_t>(scope.variables.size()));
  scope.variables.push_back(variable);
  return true;
}

const Scope& Scopes::home() const {
  auto scope = stack_.rbegin();
  while (scope->kind == ScopeKind::Block) ++scope;
  return *scope;
}

bool Scopes::inside_method() const { return home().kind == ScopeKind::Method; }

bool Scopes::outer_block_uses_numbered_parameters() const {
  for (auto scope = stack_.rbegin() + 1; scope->kind == ScopeKind::Block; ++scope) {
    if (scope->numbered_parameters > 0) return true;
  }
  return false;
}

}  // namespace rvm::syntax
