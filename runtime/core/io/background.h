// Making a call that may block for long, and has no descriptor to wait for, on a thread of the system.
#pragma once

#include <functional>

#include "runtime/core/concurrency/scheduler.h"

namespace rvm {

// Parks the Ruby thread until `work` is done; false if the timeout passes first. The work goes on even if the wait
// ends early, so it must own what it uses, and may not touch the heap.
bool run_in_background(std::function<void()> work, Timeout timeout = {});

}  // namespace rvm
