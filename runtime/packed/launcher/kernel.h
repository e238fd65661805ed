// How the launcher calls the kernel, and is called by it.
#pragma once

#include <sys/syscall.h>

#include <csignal>
#include <cstdint>

#include "headers/processor.h"

namespace rvm::packed {

inline long address_of(const void* pointer) { return reinterpret_cast<long>(pointer); }

// A failure is the negated error number.
inline long system_call(long number, long first, long second = 0, long third = 0, long fourth = 0, long fifth = 0,
                        long sixth = 0) {
  return rvm_system_call(number, first, second, third, fourth, fifth, sixth);
}

// These are the kernel's, which differ from the C library's.
using SignalSet = uint64_t;
struct SignalAction {
  static constexpr unsigned long kHasRestorer = 0x04000000;

  void (*handler)(int, siginfo_t*, void*);
  unsigned long flags;
  void (*restorer)();
  SignalSet mask;
};

}  // namespace rvm::packed
