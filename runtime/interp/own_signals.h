// The real-time signals that rvm sends to itself. SIGPROF and the others that have names are left to the program.
#pragma once

#include <csignal>

namespace rvm {

enum class OwnSignal { Interrupting, Sampling };

// Programs count up from the lowest, and qemu-user cannot deliver the highest few.
inline int own_signal(OwnSignal signal) {
  constexpr int kLeftAtTop = 6;
  return SIGRTMAX - kLeftAtTop - static_cast<int>(signal);
}

}  // namespace rvm
