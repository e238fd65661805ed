// The timer, and the samples that its signal has taken.
//
// The signal may come between any two instructions, also while a frame is half made. So a sample holds only words that
// were read from the stacks, and nothing follows one of them as a pointer before checking it.
#pragma once

#include <csignal>
#include <cstdint>
#include <span>

#include "runtime/core/profiling/profiling.h"

namespace rvm::profiling {

enum class Activity : uint8_t { Running, Collecting, Optimising };

struct Sample {
  long nanoseconds = 0;  // Of processor time since the one before.
  Activity activity = Activity::Running;
  bool is_in_unit = false;    // The processor was running compiled code.
  bool is_cut_short = false;  // The stack was deeper than `links`.
  uintptr_t address = 0;  // In a unit: where it was, or where it had called the runtime from. Zero if neither is known.
  // Innermost first: the site of a native or compiled activation, or the Code of an interpreted one.
  std::span<const uintptr_t> links;
};

extern volatile sig_atomic_t optimiser_depth;

void start_sampling(FindBlockedFrame find_blocked_frame);
void start_sampling_again();  // In the child of a fork, with no samples.
// Visits and forgets those taken so far. A poll is requested when there are many.
void take_samples(void (*visit)(const Sample&));

}  // namespace rvm::profiling
