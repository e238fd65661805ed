// A program that keeps evaluating a definition makes new code each time, with no history of its own to hold it back.
// So first versions are counted by name and place, and each further one has to be twice as hot as the last.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace rvm::jit {

class Reincarnations {
 public:
  // Whether to compile code that has run `times_hot` times as often as usually suffices.
  bool admit(std::string_view name, uint64_t times_hot) {
    uint8_t& count = counts_[std::hash<std::string_view>()(name) % counts_.size()];
    if (count > kFree && times_hot >> (count - kFree) == 0) return false;
    count = std::min(count + 1, kFree + kMostDoublings);
    return true;
  }

 private:
  static constexpr int kFree = 4;
  // By then the code has been interpreted for longer than it takes to compile.
  static constexpr int kMostDoublings = 10;

  std::array<uint8_t, 1 << 14> counts_ = {};  // Of a fixed size, however many names there are.
};

}  // namespace rvm::jit
