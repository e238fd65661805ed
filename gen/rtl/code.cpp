#include "gen/rtl/code.h"

namespace rvm::rtl {
namespace {

#define FORMAT(name, a, a_name, b, b_name, c, c_name, payload, payload_name) \
  constexpr Format k##name = {{OperandKind::a, OperandKind::b, OperandKind::c}, PayloadKind::payload};
#include "gen/rtl/formats.def"
#undef FORMAT

void note_writes_of_blocks(const stack::Code& code, uint32_t depth, std::vector<bool>& written) {
  if (may_evaluate_strings(code)) written.assign(written.size(), true);
  const auto visit = [&](uint32_t index) {
    const stack::Child& child = code.children[index];
    if (child.has(stack::Child::kMayAssignOuterLocals))
      note_writes_of_blocks(*stack::Child::Loan(child), depth + 1, written);
  };
  for (const stack::Instruction& instruction : code.instructions) {
    if (instruction.opcode == stack::Opcode::MakeLambda) visit(instruction.a);
    if (instruction.opcode == stack::Opcode::SetLocal && depth > 0 && instruction.b == depth) {
      written[instruction.a] = true;
    }
  }
  for (const stack::Call& call : code.calls) {
    if (call.block != stack::kNone) visit(call.block);
  }
}

}  // namespace

const Format& format_of(Opcode opcode) {
  static constexpr Format kFormats[] = {
#define RTL(name, format, handler, origin) k##format,
#include "gen/rtl/instructions.def"
#undef RTL
  };
  return kFormats[static_cast<size_t>(opcode)];
}

Opcode origin_of(Opcode opcode) {
  static constexpr Opcode kOrigins[] = {
#define RTL(name, format, handler, origin) Opcode::origin,
#include "gen/rtl/instructions.def"
#undef RTL
  };
  return kOrigins[static_cast<size_t>(opcode)];
}

const char* spelling_of(Operator operation) {
  static constexpr const char* kSpellings[] = {
#define OPERATOR(name, spelling, arguments, family) spelling,
#include "gen/rtl/operators.def"
#undef OPERATOR
  };
  return kSpellings[static_cast<size_t>(operation)];
}

std::vector<bool> locals_written_from_outside(const stack::Code& source) {
  std::vector<bool> written(source.locals.size());
  if (!written.empty()) note_writes_of_blocks(source, 0, written);
  return written;
}

}  // namespace rvm::rtl
