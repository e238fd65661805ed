// The JIT's options with their defaults filled in. docs/jit.md says why the numbers are what they are.
#pragma once

#include <thread>

#include "jit/options.h"

namespace rvm::jit {

struct Settings : JitOptions {
  static constexpr int32_t kWarm = 10;
  static constexpr int32_t kEventsPerSample = 1000;

  Settings(const JitOptions& options, bool dumps_ir, bool dumps_c)
      : JitOptions(options), dumps_ir(dumps_ir), dumps_c(dumps_c) {
    if (trains && !threads) threads = std::max(std::thread::hardware_concurrency(), 1U);
    if (dumps_ir || dumps_c) store = false;
  }

  // A threshold is taken literally: code is queued for its own count, and not for that of what it calls.
  bool counts_exactly() const { return threshold.has_value() || ahead_of_time; }
  uint32_t hot() const { return threshold.value_or(12'000); }
  uint32_t hot_loop() const { return osr_threshold.value_or(hot()); }
  uint32_t most_mutations() const { return max_mutations.value_or(8); }
  uint32_t most_units() const { return max_loaded_units.value_or(10'000); }
  uint32_t largest_inlined() const { return inline_size.value_or(30); }
  uint32_t largest_hot_inlined() const { return hot_inline_size.value_or(std::max(150U, largest_inlined())); }
  bool counts_calls() const { return profile || max_loaded_units.has_value(); }

  bool dumps_ir;
  bool dumps_c;
};

}  // namespace rvm::jit
