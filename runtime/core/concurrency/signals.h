// What the two halves of signal handling share: catching a signal, and what the program wants done about it.
#pragma once

#include <optional>

#include "runtime/heap/value.h"

namespace rvm {

enum class Disposition : uint8_t {
  Catch,
  Discard,  // Unlike ignoring, this is not inherited by other programs.
  Ignore,
  System,
};

// Gives what it was before. Empty if the system refuses.
std::optional<Disposition> set_disposition(int number, Disposition disposition);
Disposition default_disposition(int number);
void deliver_signal(int number);  // In the main thread.

void define_signal_handlers();

}  // namespace rvm
