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

[[noreturn]] inline void end_process(int status) {
  system_call(SYS_exit_group, status);
  __builtin_unreachable();
}

inline bool read_at(long file, void* room, size_t size, size_t offset) {
  return system_call(SYS_pread64, file, address_of(room), size, offset) == static_cast<long>(size);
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

inline void set_action(int signal, const SignalAction* action, SignalAction* earlier) {
  system_call(SYS_rt_sigaction, signal, address_of(action), address_of(earlier), sizeof(SignalSet));
}

extern "C" [[gnu::visibility("hidden")]] void return_from_handler();

}  // namespace rvm::packed
