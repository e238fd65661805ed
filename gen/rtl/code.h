// RTL code: instructions whose operands are registers.
//
// Register 0 is self, the locals follow, and then the temporaries. Instructions have one size, so that any can rewrite
// itself in place, and a call's result always goes to operand `a`.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gen/stack/code.h"

namespace rvm::rtl {

using Register = uint32_t;
constexpr Register kSelf = 0;
constexpr Register kFirstLocal = 1;

enum class Opcode : uint8_t {
#define RTL(name, format, handler, origin) name,
#include "gen/rtl/instructions.def"
#undef RTL
  Count
};

enum class Operator : uint8_t {
#define OPERATOR(name, spelling, arguments, family) name,
#include "gen/rtl/operators.def"
#undef OPERATOR
  None
};

enum class OperandKind : uint8_t { None, Out, In, InOut, InOrImmediate, Number, Length, Cache, Target, Child };
enum class PayloadKind : uint8_t { None, Number, Literal, Ivar, Global, Constant, List, Call, Counts, CaseTable };

struct Format {
  OperandKind operands[3];
  PayloadKind payload;
};

const Format& format_of(Opcode opcode);
Opcode origin_of(Opcode opcode);
const char* spelling_of(Operator operation);

enum class OperatorFamily : uint8_t { Arithmetic, Bitwise, Comparison, Index, Test, None };
constexpr OperatorFamily family_of(Operator operation) {
  constexpr OperatorFamily kFamilies[] = {
#define OPERATOR(name, spelling, arguments, family) OperatorFamily::family,
#include "gen/rtl/operators.def"
#undef OPERATOR
      OperatorFamily::None};
  return kFamilies[static_cast<size_t>(operation)];
}
constexpr bool is_numeric(Operator operation) {
  using enum OperatorFamily;
  return family_of(operation) == Arithmetic || family_of(operation) == Bitwise || family_of(operation) == Comparison;
}

enum InstructionFlag : uint16_t {
  kStartsStatement = 1,
  kImmediate = 2,      // Operand c is an integer, not a register.
  kFused = 4,          // The next instruction branches on the result, which nothing else reads.
  kGuessFailed = 8,    // It met a case that its caches do not record, so the JIT compiles its general form.
  kThenBranches = 16,  // The next instruction branches on the result, and the interpreter may do that at once.
};

struct Head {
  Opcode opcode;
  Operator operation = Operator::None;
  uint16_t flags = 0;
};

// A Target is a distance in instructions. A payload is an index: into the stack code's literals, names or case tables,
// or into this code's `calls` or `operands`. The runtime replaces it with what it stands for.
struct Instruction : Head {
  int32_t a = 0;
  int32_t b = 0;
  int32_t c = 0;
  uint64_t payload = 0;
};

// The Literal payloads that are not in a table.
constexpr uint64_t kNilLiteral = UINT64_MAX;
constexpr uint64_t kTrueLiteral = UINT64_MAX - 1;
constexpr uint64_t kFalseLiteral = UINT64_MAX - 2;

struct Call {
  const stack::Call* source = nullptr;  // Null for a primitive.
  uint32_t name = stack::kNone;
  uint32_t first_operand = 0;  // The arguments in `operands`, then the block argument if there is one.
  uint32_t operand_count = 0;
};

struct Code {
  std::vector<Instruction> instructions;
  std::vector<int32_t> lines;
  std::map<size_t, int32_t> statement_lines;  // For an instruction that starts a statement on an earlier line.
  std::vector<Register> operands;
  std::vector<Call> calls;
  std::vector<stack::Handler> handlers;  // Their positions are those of these instructions.
  std::vector<stack::CaseTable> case_tables;
  uint32_t register_count = 0;
};

Code translate(const stack::Code& source);

// Which locals a block or an eval may assign while a call is in progress.
std::vector<bool> locals_written_from_outside(const stack::Code& source);

// The text of `--dump=rtl`, children included.
std::string disassemble(const stack::Code& source);

}  // namespace rvm::rtl
