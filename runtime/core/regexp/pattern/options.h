// The ways to read a pattern, and to search with it.
#pragma once

#include <cstdint>

namespace rvm::pattern {

enum Option : uint8_t { kIgnoreCase = 1, kExtended = 2, kMultiline = 4 };
enum class Mode : uint8_t { Forwards, Anchored, Backwards };

}  // namespace rvm::pattern
