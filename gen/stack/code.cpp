// What code does: each instruction to the depth of the stack, and the whole to what surrounds it.
#include "gen/stack/code.h"

#include "gen/stack/declarations.h"

#include <algorithm>

namespace rvm::stack {
namespace {

uint32_t operand_count(const Call& call) {
  const uint32_t keywords = call.flags & kCallKeywordSplat ? 1 : static_cast<uint32_t>(call.keywords.size());
  return call.positional_count + keywords + (call.flags & kCallBlockArgument ? 1 : 0);
}

}  // namespace

bool may_evaluate_strings(const Code& code) {
  return std::ranges::any_of(
      code.names, [](std::string_view name) { return name == "binding" || name == "eval" || name.ends_with("_eval"); });
}

uint8_t traits_of(const Code& code) {
  uint8_t traits = code.parameters.block ? Child::kUsesBlock : 0;
  if (may_evaluate_strings(code)) traits |= Child::kMayAssignOuterLocals;
  for (const Instruction& instruction : code.instructions) {
    if (instruction.opcode == Opcode::Yield || instruction.opcode == Opcode::Super) traits |= Child::kUsesBlock;
    if (instruction.opcode == Opcode::SetLocal && instruction.b != 0) traits |= Child::kMayAssignOuterLocals;
    if (instruction.opcode == Opcode::SetIvar) traits |= Child::kAssignsIvars;
  }
  if (code.kind == CodeKind::Declarations) {
    for (const Declaration& declaration : declarations_in(code))
      traits |= declaration.is_of_singleton ? Child::kDeclaresSingletonMethods : Child::kDeclaresMethods;
  }
  for (const Child& child : code.children) {
    if (child.outline().kind != CodeKind::Block) continue;
    for (const Child::Trait trait : Child::kTraits) traits |= child.has(trait) ? trait : 0;
  }
  return traits;
}

StackEffect stack_effect(const Code& code, const Instruction& instruction) {
  using enum Opcode;
  const uint32_t a = instruction.a;
  switch (instruction.opcode) {
    case PushNil:
    case PushTrue:
    case PushFalse:
    case PushSelf:
    case PushLiteral:
    case PushString:
    case GetLocal:
    case GetIvar:
    case GetGlobal:
    case GetConstant:
    case BlockGiven:
    case MakeLambda:
    case DefineMethod: return {0, 1};
    case Pop:
    case SetLocal:
    case SetIvar:
    case SetGlobal:
    case JumpIf:
    case JumpUnless:
    case JumpIfNil:
    case Leave:
    case Break:
    case Return: return {1, 0};
    case GetScopedConstant:
    case ToString:
    case ToArray:
    case ArrayElement:
    case CaseJump:
    case DefineSingletonMethod:
    case RunBody: return {1, 1};
    case Pick: return {a + 1, a + 2};
    case Poke: return {a + 1, a + 1};
    case DropUnder: return {a + 1, 1};
    case NewArray:
    case NewHash:
    case Interpolate: return {a, 1};
    case NewRange: return {2, 1};
    case Send:
    case Super: return {1 + operand_count(code.calls[a]), 1};
    case Yield: return {operand_count(code.calls[a]), 1};
    case Primitive: return {instruction.b, 1};
    case Jump:
    case Loop:
    case JumpIfGiven:
    case Rethrow: break;
  }
  return {};
}

}  // namespace rvm::stack
