// How large code is, counting only the instructions that the profile shows to have run.
#pragma once

#include "runtime/interp/code.h"

namespace rvm::jit {

struct CodeSize {
  static CodeSize of(Code& code);

  // Such code gains little from being inlined, unless it is given a block.
  bool spends_its_time_in_loops(uint32_t small_size) const { return has_loop && with_blocks > 2 * small_size; }

  uint32_t own = 0;
  uint32_t with_blocks = 0;
  uint32_t nest = 0;      // With its blocks and the methods that they all call. Counting stops at a thousand or so.
  bool has_loop = false;  // Or a block, which stands for an iterator's.
};

}  // namespace rvm::jit
