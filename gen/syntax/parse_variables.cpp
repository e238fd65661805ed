// Reading and declaring variables, including the parameters that a block gets by mentioning them.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "gen/syntax/parser.h"

namespace rvm::syntax {

Node* Parser::parse_sigil_variable() { return noted(Form::Atom, variable_for(advance())); }

Node* Parser::variable_for(const Token& name) {
  if (name.kind == Kind::InstanceVariable) return make<InstanceVariable>(name.span, name.text);
  if (name.kind == Kind::ClassVariable) return make<ClassVariable>(name.span, name.text);
  if (is_one_of(name.text[1], "&`'+")) return make<BackReference>(name.span, name.text);
  if (!is_digit(name.text[1]) || name.text[1] == '0') return make<GlobalVariable>(name.span, name.text);
  constexpr int kHighestGroup = (1 << 30) - 1;
  int number = 0;
  std::from_chars(name.text.begin() + 1, name.text.end(), number);
  if (number == 0 || number > kHighestGroup) {
    tree_.diagnostics.warn(name.span, fmt::format("'{}' is too big for a number variable, always nil", name.text));
    number = 0;
  }
  return make<NthReference>(name.span, number);
}

// Null if the name is no variable here.
Node* Parser::read_local(Span span, Text name) {
  const bool in_block = scopes_.current().kind == ScopeKind::Block;
  if (in_block && parameter_number(name) > 0) return read_implicit_parameter(span, name);
  if (Scope* owner = scopes_.owner_of(name)) {
    owner->variable(name).used = true;
    return make<LocalVariable>(span, name);
  }
  return in_block && name == "it" ? read_implicit_parameter(span, name) : nullptr;
}

Node* Parser::read_implicit_parameter(Span span, Text name) {
  Scope& scope = scopes_.current();
  const int number = parameter_number(name);
  if (scope.has_parameter_list) {
    error(span, number > 0 ? "numbered parameters are not allowed when an ordinary parameter is defined"
                           : "'it' is not allowed when an ordinary parameter is defined");
  } else if (number == 0) {
    if (scope.numbered_parameters > 0) error(span, "'it' is not allowed when a numbered parameter is already used");
    scope.uses_it = true;
  } else if (scope.uses_it) {
    error(span, "numbered parameters are not allowed when 'it' is already used");
  } else if (scopes_.outer_block_uses_numbered_parameters()) {
    error(span, "numbered parameter is already used in outer block");
  } else if (scope.inner_uses_numbered_parameters) {
    error(span, "numbered parameter is already used in inner block");
  }
  scope.numbered_parameters = std::max(scope.numbered_parameters, number);
  return make<LocalVariable>(span, number > 0 ? name : kItParameter);
}

// A bare `*`, `**` or `&` among arguments.
Node* Parser::read_anonymous_parameter(Span span, Text name) {
  std::string_view what = "block";
  if (name == "*") what = "rest";
  if (name == "**") what = "keyword rest";
  const Scope* owner = scopes_.owner_of(name);
  const bool method_has_it = scopes_.home().has(name);
  if (owner && owner->kind == ScopeKind::Block && method_has_it) {
    error(span, fmt::format("anonymous {} parameter is also used within block", what));
  } else if (!owner || owner->kind == ScopeKind::Block || owner->forwards_arguments) {
    error(span, fmt::format("unexpected `{}`; no anonymous {} parameter", name, what));
  }
  return make<LocalVariable>(span, name);
}

Node* Parser::declare_local(Span span, Text name) {
  if (const int number = parameter_number(name); number > 0 && number <= scopes_.current().numbered_parameters) {
    error(span, fmt::format("Can't assign to numbered parameter {}", name));
  } else {
    reject_numbered_parameter(span, name);
  }
  if (Scope* owner = scopes_.owner_of(name)) {
    owner->variable(name).reassigned = true;
  } else {
    scopes_.add({name, span});
  }
  return make<LocalVariable>(span, name);
}

void Parser::declare_parameter(Span span, Text name) {
  reject_numbered_parameter(span, name);
  if (!scopes_.add({name, span, true}) && name[0] != '_') error(span, "duplicated argument name");
}

void Parser::reject_numbered_parameter(Span span, Text name) {
  if (parameter_number(name) > 0) error(span, fmt::format("{} is reserved for numbered parameters", name));
}

Names Parser::close_scope() {
  Scope& scope = scopes_.current();
  const bool may_be_used_later =
      scopes_.home().kind == ScopeKind::Program && (options_.is_eval || options_.file == "-e");
  const size_t count = scope.variables.size();
  const Names names(static_cast<Text*>(tree_.arena.allocate(count * sizeof(Text))), count);
  std::ranges::transform(scope.variables, names.begin(), &Scope::Variable::name);
  for (const Scope::Variable& variable : scope.variables) {
    const Text name = variable.name;
    if (variable.used || name[0] == '_' || may_be_used_later) continue;
    tree_.diagnostics.warn_if_verbose(variable.declaration, fmt::format("assigned but unused variable - {}", name));
  }
  if (scope.kind == ScopeKind::Block && (scope.numbered_parameters > 0 || scope.inner_uses_numbered_parameters)) {
    scopes_.parent().inner_uses_numbered_parameters = true;
  }
  scopes_.pop();
  return names;
}

}  // namespace rvm::syntax
