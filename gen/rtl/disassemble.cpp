// RTL as text. Locals go by their names, and temporaries are t0, t1 and so on.
#include <fmt/format.h>

#include "gen/rtl/code.h"
#include "gen/stack/listing.h"

namespace rvm::rtl {
namespace {

constexpr std::string_view kOpcodeNames[] = {
#define RTL(name, format, handler, origin) #name,
#include "gen/rtl/instructions.def"
#undef RTL
};

class Listing {
 public:
  explicit Listing(const stack::Code& source) : source_(source), code_(translate(source)) {}

  std::string show(const std::string& path) const {
    std::string out = stack::show_heading(source_, path);
    for (size_t index = 0; index < code_.instructions.size(); ++index) {
      const bool starts_line = index == 0 || code_.lines[index] != code_.lines[index - 1];
      out += stack::show_row(index, show_instruction(index), starts_line, code_.lines[index]);
    }
    for (const stack::Handler& handler : code_.handlers) out += stack::show_handler(source_, handler);
    for (size_t index = 0; index < source_.children.size(); ++index) {
      out += Listing(source_.children[index].get()).show(fmt::format("{}#{} ", path, index));
    }
    return out;
  }

 private:
  std::string show_instruction(size_t index) const {
    const Instruction& instruction = code_.instructions[index];
    const Format& format = format_of(instruction.opcode);
    const int32_t operands[] = {instruction.a, instruction.b, instruction.c};
    std::vector<std::string> parts;
    for (size_t place = 0; place < std::size(operands); ++place) {
      parts.push_back(show_operand(format.operands[place], operands[place], index));
    }
    parts.push_back(show_payload(format.payload, instruction));
    std::erase(parts, "");
    return fmt::format("{} {}{}", stack::snake_case(kOpcodeNames[static_cast<size_t>(instruction.opcode)]),
                       fmt::join(parts, ", "), (instruction.flags & kFused) != 0 ? " fused" : "");
  }

  std::string show_register(Register number) const {
    if (number == kSelf) return "self";
    const size_t local = number - kFirstLocal;
    return local < source_.locals.size() ? source_.locals[local] : fmt::format("t{}", local - source_.locals.size());
  }

  std::string show_registers(size_t first, size_t count) const {
    std::vector<std::string> names;
    for (size_t index = 0; index < count; ++index) names.push_back(show_register(code_.operands[first + index]));
    return fmt::format("[{}]", fmt::join(names, ", "));
  }

  std::string show_operand(OperandKind kind, int32_t operand, size_t index) const {
    const Instruction& instruction = code_.instructions[index];
    switch (kind) {
      case OperandKind::Out:
      case OperandKind::In:
      case OperandKind::InOut: return show_register(operand);
      case OperandKind::InOrImmediate:
        if (instruction.operation == Operator::Not || instruction.operation == Operator::IsNil) return {};
        return (instruction.flags & kImmediate) != 0 ? std::to_string(operand) : show_register(operand);
      case OperandKind::Number: return std::to_string(operand);
      case OperandKind::Target: return fmt::format("-> {}", index + operand);
      case OperandKind::Child: return fmt::format("#{}", operand);
      default: return {};
    }
  }

  std::string show_call(const Instruction& instruction) const {
    if (instruction.operation != Operator::None) return spelling_of(instruction.operation);
    const Call& call = code_.calls[instruction.payload];
    return fmt::format("{}, {}", show_registers(call.first_operand, call.operand_count),
                       call.source != nullptr ? stack::show_call(source_, *call.source) : source_.names[call.name]);
  }

  std::string show_payload(PayloadKind kind, const Instruction& instruction) const {
    const uint64_t payload = instruction.payload;
    switch (kind) {
      case PayloadKind::Number: return payload != 0 ? "exclusive" : "";
      case PayloadKind::Literal:
        if (payload < kFalseLiteral) return stack::show_literal(source_, static_cast<uint32_t>(payload));
        return payload == kNilLiteral ? "nil" : (payload == kTrueLiteral ? "true" : "false");
      case PayloadKind::Ivar:
      case PayloadKind::Global:
      case PayloadKind::Constant: return source_.names[payload];
      case PayloadKind::List: return show_registers(payload, instruction.c);
      case PayloadKind::Call: return show_call(instruction);
      case PayloadKind::CaseTable: return stack::show_case_table(source_, code_.case_tables[payload]);
      default: return {};
    }
  }

  const stack::Code& source_;
  const Code code_;
};

}  // namespace

std::string disassemble(const stack::Code& source) { return Listing(source).show(""); }

}  // namespace rvm::rtl
