/* All that rvm knows of x86-64. processor.h says what each name is for. */
#pragma once

#include "headers/value.h"

#define RVM_COLD_CALL(function, first, second)                                        \
  ({                                                                                  \
    RvmValue result_;                                                                 \
    __asm__ volatile("call *rvm_call_preserving_registers@GOTPCREL(%%rip)"            \
                     : "=a"(result_)                                                  \
                     : "0"(function), "D"((RvmValue)(first)), "S"((RvmValue)(second)) \
                     : "memory", "cc");                                               \
    result_;                                                                          \
  })

#define RVM_STACK_POINTER()                    \
  ({                                           \
    RvmValue pointer_;                         \
    __asm__("mov %%rsp, %0" : "=r"(pointer_)); \
    pointer_;                                  \
  })

RVM_INLINE long rvm_system_call(long number, long first, long second, long third, long fourth, long fifth, long sixth) {
  register long r10 __asm__("r10") = fourth;
  register long r8 __asm__("r8") = fifth;
  register long r9 __asm__("r9") = sixth;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(first), "S"(second), "d"(third), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}

#ifdef __cplusplus
#include <sys/ucontext.h>

#include <cstdint>

#define RVM_COLD_CALL_BODY                                              \
  "push %rbp\n"                                                         \
  "mov %rsp, %rbp\n"                                                    \
  ".irp name, rdi, rsi, rdx, rcx, r8, r9, r10, r11\n"                   \
  "  push %\\name\n"                                                    \
  ".endr\n"                                                             \
  "and $-16, %rsp\n"                                                    \
  "sub $256, %rsp\n"                                                    \
  ".irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n" \
  "  movaps %xmm\\number, 16 * \\number(%rsp)\n"                        \
  ".endr\n"                                                             \
  "call *%rax\n"                                                        \
  ".irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n" \
  "  movaps 16 * \\number(%rsp), %xmm\\number\n"                        \
  ".endr\n"                                                             \
  "lea -64(%rbp), %rsp\n"                                               \
  ".irp name, r11, r10, r9, r8, rcx, rdx, rsi, rdi\n"                   \
  "  pop %\\name\n"                                                     \
  ".endr\n"                                                             \
  "pop %rbp\n"                                                          \
  "ret\n"

#define RVM_START_BODY(function) "mov %rsp, %rdi; call " #function "\n"
#define RVM_SIGNAL_RETURN_BODY "mov $15, %eax; syscall\n"  // rt_sigreturn

namespace rvm::processor {

constexpr char kRubyPlatform[] = "x86_64-linux";
constexpr unsigned long kLargestPageSize = 4 << 10;
// A cold call would overwrite the red zone.
constexpr const char* kUnitFlags[] = {"-mno-red-zone", "-fcf-protection=none"};

using Lanes [[gnu::vector_size(16)]] = char;

inline int first_true_lane(Lanes lanes) {
  const int mask = __builtin_ia32_pmovmskb128(lanes);
  return mask != 0 ? __builtin_ctz(mask) & 15 : 16;
}

[[noreturn]] inline void enter(uintptr_t entry, const uintptr_t* stack) {
  asm volatile("mov %0, %%rsp; xor %%edx, %%edx; jmp *%1" : : "r"(stack), "a"(entry) : "rdx", "memory");
  __builtin_unreachable();
}

class Registers {
 public:
  explicit Registers(ucontext_t& context) : saved_(context.uc_mcontext.gregs) {}

  uintptr_t program_counter() const { return saved_[REG_RIP]; }
  const uintptr_t* stack_pointer() const { return reinterpret_cast<const uintptr_t*>(saved_[REG_RSP]); }

  long system_call_argument(int index) const {
    constexpr int kRegisters[] = {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9};
    return saved_[kRegisters[index]];
  }
  void answer_system_call(long result) const { saved_[REG_RAX] = result; }

  // A call pushes it just below the caller's frame.
  [[gnu::no_sanitize_address]] uintptr_t return_address(const void* local, bool (*is_wanted)(uintptr_t)) const {
    constexpr int kMostWordsInFrame = 1024;
    const auto* word = static_cast<const uintptr_t*>(local);
    for (int count = 0; count < kMostWordsInFrame && --word >= stack_pointer(); ++count) {
      if (is_wanted(*word)) return *word;
    }
    return 0;
  }

 private:
  greg_t* saved_;
};

}  // namespace rvm::processor
#endif
