// Finding and reading variables and constants.
#include "gen/stack/compiler.h"

namespace rvm::stack {

using syntax::NodeKind;

namespace {

uint32_t block_parameter_index(const Parameters& list) {
  return list.required + list.optional + list.rest + list.post + list.keywords.size() + list.keyword_rest;
}

}  // namespace

// The parser has made sure that the variable exists.
Local Compiler::find_local(Text name) const {
  uint32_t level = 0;
  for (const Compiler* scope = this; scope; scope = scope->parent_, ++level) {
    if (const std::optional<uint32_t> index = scope->out_.find_local(name)) return {*index, level};
  }
  const std::vector<std::vector<std::string>>& enclosing = unit_.options.enclosing_locals;
  if (unit_.enclosing_places.empty()) {
    for (uint32_t outer = 0; outer < enclosing.size(); ++outer) {
      for (uint32_t index = 0; index < enclosing[outer].size(); ++index) {
        unit_.enclosing_places.emplace(enclosing[outer][index], Local{index, outer});
      }
    }
  }
  if (const auto found = unit_.enclosing_places.find(name); found != unit_.enclosing_places.end()) {
    return {found->second.index, level + found->second.level};
  }
  unit_.tree.diagnostics.fail({}, std::string(name) + ": no such local variable");
}

std::optional<Compiler::Method> Compiler::enclosing_method() const {
  const Compiler* home = this;
  uint32_t level = 0;
  for (; home->parent_; home = home->parent_) ++level;
  if (home->kind_ == CodeKind::Method) return Method{&home->out_.code().parameters, &home->out_.code().locals, level};
  const CompileOptions& options = unit_.options;
  if (home->kind_ != CodeKind::Eval || !options.enclosing_method || options.enclosing_locals.empty()) return {};
  level += options.enclosing_locals.size();
  return Method{options.enclosing_method, &options.enclosing_locals.back(), level};
}

bool Compiler::is_lazy_block(const Node* node) const {
  const auto* variable = syntax::node_cast<syntax::LocalVariable>(node);
  const std::optional<Method> method = variable ? enclosing_method() : std::nullopt;
  if (!method || !method->parameters->lazy_block) return false;
  const Local local = find_local(variable->name);
  return local.level == method->level && local.index == block_parameter_index(*method->parameters);
}

void Compiler::compile_variable(const Node& node) {
  switch (node.kind) {
    case NodeKind::LocalVariable:
      if (is_lazy_block(&node)) return out_.emit(Primitive::block_as_proc);
      return get(find_local(node.as<syntax::LocalVariable>().name));
    case NodeKind::InstanceVariable:
      return out_.emit(Opcode::GetIvar, out_.name(node.as<syntax::InstanceVariable>().name));
    case NodeKind::GlobalVariable:
      return out_.emit(Opcode::GetGlobal, out_.name(node.as<syntax::GlobalVariable>().name));
    case NodeKind::ClassVariable:
      push_symbol(node.as<syntax::ClassVariable>().name);
      return out_.emit(Primitive::get_class_variable);
    case NodeKind::Constant: return out_.emit(Opcode::GetConstant, out_.name(node.as<syntax::Constant>().name));
    case NodeKind::ScopedConstant:
      push_constant_scope(node);
      return out_.emit(Opcode::GetScopedConstant, out_.name(node.as<syntax::ScopedConstant>().name));
    case NodeKind::NthReference:
      if (node.as<syntax::NthReference>().number == 0) return out_.emit(Opcode::PushNil);
      out_.push_integer(node.as<syntax::NthReference>().number);
      return out_.emit(Primitive::match_group);
    case NodeKind::BackReference:
      switch (node.as<syntax::BackReference>().name[1]) {
        case '`': return out_.emit(Primitive::match_before);
        case '\'': return out_.emit(Primitive::match_after);
        case '+': return out_.emit(Primitive::match_last_group);
        default: out_.push_integer(0); return out_.emit(Primitive::match_group);
      }
    default: unit_.tree.diagnostics.fail(node.span, "expected an expression");
  }
}

// The module that a Constant or ScopedConstant is defined in.
void Compiler::push_constant_scope(const Node& node) {
  if (node.is<syntax::Constant>()) return out_.emit(Primitive::lexical_module);
  if (const Node* scope = node.as<syntax::ScopedConstant>().scope) return value(scope);
  out_.emit(Primitive::object_class);
}

}  // namespace rvm::stack
