#include "gen/stack/declarations.h"

#include <algorithm>

namespace rvm::stack {
namespace {

bool changes_visibility(const syntax::Node* node) {
  const auto* call = syntax::node_cast<syntax::Call>(node);
  return call != nullptr && call->receiver == nullptr && call->arguments.empty() &&
         (call->name == "private" || call->name == "public" || call->name == "module_function");
}

bool adds_method(const syntax::Node* node) {
  const auto* definition = syntax::node_cast<syntax::Def>(node);
  if (definition == nullptr) return node->is<syntax::Alias>();
  return definition->singleton == nullptr || definition->singleton->is<syntax::Self>();
}

}  // namespace

SeparatedBody separate_declarations(syntax::List statements) {
  SeparatedBody body;
  for (syntax::Node* statement : statements) {
    if (adds_method(statement) || changes_visibility(statement)) body.declarations.push_back(statement);
    if (!adds_method(statement)) body.others.push_back(statement);
  }
  for (auto* list : {&body.declarations, &body.others}) {
    while (!list->empty() && changes_visibility(list->back())) list->pop_back();
  }
  return body;
}

std::vector<Declaration> declarations_in(const Code& code) {
  std::vector<Declaration> declarations;
  std::string_view visibility = "public";
  for (const Instruction& instruction : code.instructions) {
    const auto literal_at = [&](int offset) -> std::string_view {
      return code.literals[(&instruction)[offset].a].text;
    };
    const auto define = [&](bool is_private, bool is_of_singleton) {
      const Child& body = code.children[instruction.a];
      declarations.push_back({body.name(), &body, {}, is_private, is_of_singleton});
    };
    switch (instruction.opcode) {
      case Opcode::Send: visibility = code.names[code.calls[instruction.a].name]; break;
      case Opcode::Primitive: declarations.push_back({literal_at(-2), nullptr, literal_at(-1)}); break;
      case Opcode::DefineSingletonMethod: define(false, true); break;
      case Opcode::DefineMethod:
        define(visibility != "public", false);
        if (visibility == "module_function") define(false, true);
        break;
      default: break;
    }
  }
  return declarations;
}

}  // namespace rvm::stack
