// The table is a program for a small machine, described in section 6.2 of DWARF 5. Versions 2 to 5 differ, for what is
// read here, only in the header.
#include "jit/manager/line_table.h"

#include <elf.h>

#include <algorithm>

namespace rvm::jit {
namespace {

// Reading past the end gives zeros.
class Reader {
 public:
  explicit Reader(std::string_view bytes, size_t start = 0) : rest_(bytes.substr(std::min(start, bytes.size()))) {}

  bool is_empty() const { return rest_.empty(); }

  std::string_view take(size_t count) {
    const std::string_view part = rest_.substr(0, count);
    rest_.remove_prefix(part.size());
    return part;
  }

  template <class T>
  T fixed() {
    T value = {};
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  uint64_t variable(bool is_signed = false) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = fixed<uint8_t>();
      value |= uint64_t{byte & 0x7FU} << shift;
      if ((byte & 0x80) != 0) continue;
      return is_signed && (byte & 0x40) != 0 && shift < 57 ? value | ~uint64_t{0} << (shift + 7) : value;
    }
    return value;
  }

 private:
  std::string_view rest_;
};

std::string_view section_named(std::string_view image, std::string_view name) {
  const auto file = Reader(image).fixed<Elf64_Ehdr>();
  const auto header = [&](size_t index) {
    return Reader(image, file.e_shoff + index * file.e_shentsize).fixed<Elf64_Shdr>();
  };
  const size_t names = header(file.e_shstrndx).sh_offset;
  for (size_t index = 0; index < file.e_shnum; ++index) {
    const Elf64_Shdr section = header(index);
    Reader text(image, names + section.sh_name);
    if (text.take(name.size()) == name && text.fixed<char>() == '\0' && (section.sh_flags & SHF_COMPRESSED) == 0)
      return Reader(image, section.sh_offset).take(section.sh_size);
  }
  return {};
}

class Machine {
 public:
  Machine(Reader& unit, uintptr_t base, std::vector<LineSpan>& spans) : base_(base), spans_(spans) {
    const auto version = unit.fixed<uint16_t>();
    if (version >= 5) unit.take(2);  // The sizes of an address and of a segment.
    Reader header(unit.take(unit.fixed<uint32_t>()));
    instruction_bytes_ = header.fixed<uint8_t>();
    header.take(version >= 4 ? 2 : 1);    // The operations in an instruction, and whether a row starts a statement.
    line_base_ = header.fixed<int8_t>();  // NOLINT(bugprone-signed-char-misuse): it is a signed number.
    line_range_ = std::max<unsigned>(header.fixed<uint8_t>(), 1);
    first_special_ = std::max<unsigned>(header.fixed<uint8_t>(), 1);
    operand_counts_ = header.take(first_special_ - 1);
  }

  void step(Reader& program) {
    const unsigned opcode = program.fixed<uint8_t>();
    if (opcode >= first_special_) {
      advance((opcode - first_special_) / line_range_);
      line_ += line_base_ + (opcode - first_special_) % line_range_;
      return add_row();
    }
    switch (opcode) {
      case kExtended: return step_extended(Reader(program.take(program.variable())));
      case kCopy: return add_row();
      case kAdvanceAddress: return advance(program.variable());
      case kAdvanceLine: line_ += program.variable(true); return;
      case kAdvanceByConstant: return advance((UINT8_MAX - first_special_) / line_range_);
      case kAdvanceByWord: address_ += program.fixed<uint16_t>(); return;
      default:
        for (char count = Reader(operand_counts_, opcode - 1).fixed<char>(); count > 0; --count) program.variable();
    }
  }

 private:
  enum { kExtended, kCopy, kAdvanceAddress, kAdvanceLine, kAdvanceByConstant = 8, kAdvanceByWord };
  enum { kEndSequence = 1, kSetAddress };

  void advance(uint64_t instructions) { address_ += instructions * instruction_bytes_; }

  void step_extended(Reader instruction) {
    const auto opcode = instruction.fixed<uint8_t>();
    if (opcode == kSetAddress) address_ = base_ + instruction.fixed<uint64_t>();
    if (opcode != kEndSequence) return;
    end_row();
    line_ = 1;
  }

  void end_row() {
    if (is_in_row_) spans_.back().end = address_;
    is_in_row_ = false;
  }

  void add_row() {
    end_row();
    spans_.push_back({address_, address_, line_});
    is_in_row_ = true;
  }

  uintptr_t base_;
  std::vector<LineSpan>& spans_;
  unsigned instruction_bytes_;  // Of the shortest.
  int line_base_;
  unsigned line_range_;
  unsigned first_special_;
  std::string_view operand_counts_;
  uintptr_t address_ = 0;
  uint32_t line_ = 1;
  bool is_in_row_ = false;
};

}  // namespace

std::vector<LineSpan> read_line_table(std::string_view image, uintptr_t base) {
  std::vector<LineSpan> spans;
  for (Reader section(section_named(image, ".debug_line")); !section.is_empty();) {
    Reader unit(section.take(section.fixed<uint32_t>()));
    for (Machine machine(unit, base, spans); !unit.is_empty();) machine.step(unit);
  }
  return spans;
}

}  // namespace rvm::jit
