// The line numbers of a shared object's instructions, from its DWARF line table.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace rvm::jit {

struct LineSpan {
  uintptr_t start;
  uintptr_t end;  // Equal to `start` for a line that left no instruction of its own there.
  uint32_t line;  // In whichever file.
};

// `base` is where the image is loaded. Empty if it has no table.
std::vector<LineSpan> read_line_table(std::string_view image, uintptr_t base);

}  // namespace rvm::jit
