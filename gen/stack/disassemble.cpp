// Stack code as text.
#include <fmt/core.h>

#include "gen/stack/listing.h"
#include "gen/stack/opcodes.h"
#include "gen/stack/real_text.h"
#include "gen/syntax/ast.h"
#include "gen/syntax/characters.h"

namespace rvm::stack {

std::string snake_case(std::string_view name) {
  std::string out;
  for (const char c : name) {
    if (syntax::is_upper(c) && !out.empty()) out += '_';
    out += syntax::to_lower(c);
  }
  return out;
}

std::string show_literal(const Code& code, uint32_t index) {
  const Literal& literal = code.literals[index];
  switch (literal.kind) {
    case Literal::Kind::Integer: return std::to_string(literal.integer);
    case Literal::Kind::BigInteger: return fmt::format("{} (base {})", literal.text, literal.integer);
    case Literal::Kind::Float: return real_text(literal.real);
    case Literal::Kind::Symbol: return ":" + literal.text;
    case Literal::Kind::String:
      return syntax::quoted(literal.text) + (literal.encoding == "UTF-8" ? "" : " " + literal.encoding);
    case Literal::Kind::Regexp: return fmt::format("regexp({}, {})", syntax::quoted(literal.text), literal.integer);
    case Literal::Kind::Encoding: return fmt::format("encoding({})", literal.encoding);
    case Literal::Kind::Range:
      return show_literal(code, literal.first) + (literal.integer ? "..." : "..") + show_literal(code, literal.second);
    case Literal::Kind::Rational:
      return fmt::format("({}/{})", show_literal(code, literal.first), show_literal(code, literal.second));
    case Literal::Kind::Imaginary: return show_literal(code, literal.first) + "i";
  }
  return {};
}

std::string show_call(const Code& code, const Call& call) {
  constexpr std::string_view kFlagNames[] = {"function",       "variable",       "splat",    "keyword_splat",
                                             "block_argument", "forwards_block", "implicit", "block_parameter"};
  std::string out = fmt::format("{}({}", call.name == kNone ? "" : code.names[call.name], call.positional_count);
  for (const uint32_t keyword : call.keywords) out += fmt::format(", {}:", code.names[keyword]);
  out += ')';
  for (size_t bit = 0; bit < std::size(kFlagNames); ++bit) {
    if (call.flags & (1 << bit)) out += fmt::format(" {}", kFlagNames[bit]);
  }
  return call.block == kNone ? out : fmt::format("{} block #{}", out, call.block);
}

std::string show_case_table(const Code& code, const CaseTable& table) {
  std::string out;
  for (const CaseTable::Entry& entry : table.entries) {
    out += fmt::format("{} -> {}, ", show_literal(code, entry.literal), entry.target);
  }
  return fmt::format("{}else -> {}", out, table.otherwise);
}

static std::string show_operand(const Code& code, OperandKind kind, uint32_t operand) {
  switch (kind) {
    case OperandKind::None: return {};
    case OperandKind::Count: return std::to_string(operand);
    case OperandKind::Target: return fmt::format("-> {}", operand);
    case OperandKind::Local: return code.locals[operand];
    case OperandKind::Name: return code.names[operand];
    case OperandKind::Literal: return show_literal(code, operand);
    case OperandKind::Call: return show_call(code, code.calls[operand]);
    case OperandKind::Child: return fmt::format("#{}", operand);
    case OperandKind::CaseTable: return show_case_table(code, code.case_tables[operand]);
  }
  return {};
}

static std::string show_parameters(const Code& code) {
  const Parameters& list = code.parameters;
  std::string out;
  size_t local = 0;
  const auto add = [&](uint32_t count, std::string_view prefix, std::string_view suffix) {
    for (; count > 0; --count) {
      const std::string& name = code.locals[local++];
      out += fmt::format("{}{}{}{}", out.empty() ? "" : ", ", name == prefix ? "" : prefix, name, suffix);
    }
  };
  add(list.required, "", "");
  add(list.optional, "", " = ?");
  add(list.rest, "*", "");
  add(list.post, "", "");
  for (const Parameters::Keyword& keyword : list.keywords) add(1, "", keyword.required ? ":" : ": ?");
  add(list.keyword_rest, "**", "");
  if (list.refuses_keywords) out += out.empty() ? "**nil" : ", **nil";
  add(list.block, "&", list.lazy_block ? " lazy" : "");
  return out.empty() ? out : fmt::format(" ({}{})", out, list.trailing_comma ? "," : "");
}

std::string show_heading(const Code& code, const std::string& path) {
  constexpr std::string_view kKinds[] = {"file", "eval", "method", "block", "class", "module", "singleton class"};
  return fmt::format("== {}{}{}{}{}\n", path, kKinds[static_cast<int>(code.kind)], code.name.empty() ? "" : " ",
                     code.name, show_parameters(code));
}

std::string show_row(size_t index, const std::string& text, bool starts_line, int line) {
  return starts_line ? fmt::format("{:4} {:40} ; line {}\n", index, text, line) : fmt::format("{:4} {}\n", index, text);
}

std::string show_handler(const Code& code, const Handler& handler) {
  return fmt::format("  {} {}...{} -> {}...{}, depth {}, into {}\n",
                     handler.kind == Handler::Kind::Rescue ? "rescue" : "ensure", handler.begin, handler.end,
                     handler.target, handler.target_end, handler.depth, code.locals[handler.local]);
}

namespace {

class Disassembler {
 public:
  std::string take() { return std::move(out_); }

  void add_code(const Code& code, const std::string& path) {
    scopes_.push_back(&code);
    out_ += show_heading(code, path);
    add_instructions(code);
    for (const Handler& handler : code.handlers) out_ += show_handler(code, handler);
    for (size_t index = 0; index < code.children.size(); ++index) {
      add_code(code.children[index].get(), fmt::format("{}#{} ", path, index));
    }
    scopes_.pop_back();
  }

 private:
  void add_instructions(const Code& code) {
    for (size_t index = 0; index < code.instructions.size(); ++index) {
      const Instruction& instruction = code.instructions[index];
      const std::string text = show_instruction(code, instruction);
      const bool starts_line = index == 0 || instruction.line != code.instructions[index - 1].line;
      out_ += show_row(index, text, starts_line, instruction.line);
    }
  }

  std::string show_instruction(const Code& code, const Instruction& instruction) const {
    const OpcodeInfo& opcode = info(instruction.opcode);
    std::string text = snake_case(opcode.name);
    if (opcode.a == OperandKind::Local) return fmt::format("{} {}", text, show_local(instruction.a, instruction.b));
    if (opcode.a != OperandKind::None) text += fmt::format(" {}", show_operand(code, opcode.a, instruction.a));
    if (opcode.b != OperandKind::None) text += fmt::format(", {}", show_operand(code, opcode.b, instruction.b));
    return text;
  }

  // The locals around an eval have no names here.
  std::string show_local(uint32_t index, uint32_t level) const {
    const std::string name = level < scopes_.size() ? scopes_.rbegin()[level]->locals[index] : std::to_string(index);
    return level == 0 ? name : fmt::format("{}, up {}", name, level);
  }

  std::vector<const Code*> scopes_;
  std::string out_;
};

}  // namespace

std::string disassemble(const Code& code) {
  Disassembler disassembler;
  disassembler.add_code(code, "");
  return disassembler.take();
}

}  // namespace rvm::stack
