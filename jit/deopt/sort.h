// What a word in a unit's tables stands for, which says how another process finds its own word for it.
#pragma once

#include <cstdint>

namespace rvm::jit {

enum class Sort : uint8_t {
  None,
  Number,   // The same in every process.
  Object,   // A Value, or a Method or Code.
  Shape,    // Its id.
  Address,  // Of an object, or of any other part of the runtime.
  Site,     // One of the unit's own CompiledSites, with its tag.
};

struct Word {
  auto operator<=>(const Word&) const = default;

  Sort sort = Sort::Number;
  uint64_t bits = 0;
};

}  // namespace rvm::jit
