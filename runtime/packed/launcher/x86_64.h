// All that the launcher knows of the processor.
#pragma once

#include <sys/syscall.h>

#include <csignal>
#include <cstdint>

// The kernel starts at `_start`, with the arguments, the environment and the auxiliary vector on top of the stack.
#define RVM_DEFINE_START(function) asm(".text; .globl _start; _start: mov %rsp, %rdi; call " #function)

namespace rvm::packed {

inline long address_of(const void* pointer) { return reinterpret_cast<long>(pointer); }

// A failure is the negated error number.
inline long system_call(long number, long first, long second = 0, long third = 0, long fourth = 0, long fifth = 0,
                        long sixth = 0) {
  register long r10 asm("r10") = fourth;
  register long r8 asm("r8") = fifth;
  register long r9 asm("r9") = sixth;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
}

// Starts a program as the kernel would. `stack` is aligned to 16 bytes.
[[noreturn]] inline void enter(uintptr_t entry, const uintptr_t* stack) {
  asm volatile("mov %0, %%rsp; xor %%edx, %%edx; jmp *%1" : : "r"(stack), "a"(entry) : "rdx", "memory");
  __builtin_unreachable();
}

// These are the kernel's, which differ from the C library's.
using SignalSet = uint64_t;
struct SignalAction {
  void (*handler)(int, siginfo_t*, void*);
  unsigned long flags;
  void (*restorer)();
  SignalSet mask;
};

[[gnu::naked]] inline void return_from_handler() { asm("mov %0, %%eax; syscall; ud2" : : "i"(SYS_rt_sigreturn)); }

inline SignalAction action_for(decltype(SignalAction::handler) handler) {
  constexpr unsigned long kHasRestorer = 0x04000000;
  return {handler, SA_SIGINFO | kHasRestorer, return_from_handler, 0};
}

// A system call that has become a signal.
class TrappedCall {
 public:
  explicit TrappedCall(ucontext_t& context) : registers_(context.uc_mcontext.gregs) {}

  long argument(int index) const {
    constexpr int kRegisters[] = {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9};
    return registers_[kRegisters[index]];
  }
  void answer(long result) const { registers_[REG_RAX] = result; }

 private:
  greg_t* registers_;
};

}  // namespace rvm::packed
