/* All that rvm knows of AArch64. processor.h says what each name is for. */
#pragma once

#include "headers/value.h"

/* The arguments are worked out first, since they may use the registers that are named after them. The call goes
 * through a register: a unit may lie further from rvm than a branch reaches. */
#define RVM_COLD_CALL(function, first, second)                               \
  ({                                                                         \
    const RvmValue first_ = (RvmValue)(first), second_ = (RvmValue)(second); \
    register RvmValue x0_ __asm__("x0") = first_;                            \
    register RvmValue x1_ __asm__("x1") = second_;                           \
    register RvmValue x17_ __asm__("x17") = (RvmValue)(function);            \
    __asm__ volatile(                                                        \
        "adrp x16, :got:rvm_call_preserving_registers\n"                     \
        "ldr x16, [x16, :got_lo12:rvm_call_preserving_registers]\n"          \
        "blr x16"                                                            \
        : "+r"(x0_), "+r"(x17_)                                              \
        : "r"(x1_)                                                           \
        : "x16", "x30", "memory", "cc");                                     \
    const RvmValue result_ = x0_;                                            \
    result_;                                                                 \
  })

#define RVM_STACK_POINTER()                 \
  ({                                        \
    RvmValue pointer_;                      \
    __asm__("mov %0, sp" : "=r"(pointer_)); \
    pointer_;                               \
  })

RVM_INLINE long rvm_system_call(long number, long first, long second, long third, long fourth, long fifth, long sixth) {
  register long x8 __asm__("x8") = number;
  register long x0 __asm__("x0") = first;
  register long x1 __asm__("x1") = second;
  register long x2 __asm__("x2") = third;
  register long x3 __asm__("x3") = fourth;
  register long x4 __asm__("x4") = fifth;
  register long x5 __asm__("x5") = sixth;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
  return x0;
}

#ifdef __cplusplus
#include <sys/ucontext.h>

#include <cstdint>

// All vector registers are saved, since a callee keeps only half of v8 to v15.
#define RVM_COLD_CALL_BODY                                                 \
  ".macro each_register word, vectors\n"                                   \
  "  .irp number, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 18\n" \
  "    \\word x\\number, [sp, 16 + 8 * \\number]\n"                        \
  "  .endr\n"                                                              \
  "  add x16, sp, 176\n"                                                   \
  "  .irp range, v0.2d-v3.2d, v4.2d-v7.2d, v8.2d-v11.2d, v12.2d-v15.2d, "  \
  "v16.2d-v19.2d, v20.2d-v23.2d, v24.2d-v27.2d, v28.2d-v31.2d\n"           \
  "    \\vectors {\\range}, [x16], 64\n"                                   \
  "  .endr\n"                                                              \
  ".endm\n"                                                                \
  "bti c\n"                                                                \
  "sub sp, sp, 176 + 512\n"                                                \
  "stp x29, x30, [sp]\n"                                                   \
  "mov x29, sp\n"                                                          \
  "each_register str, st1\n"                                               \
  "blr x17\n"                                                              \
  "each_register ldr, ld1\n"                                               \
  "ldp x29, x30, [sp]\n"                                                   \
  "add sp, sp, 176 + 512\n"                                                \
  "ret\n"

#define RVM_START_BODY(function) "mov x0, sp; bl " #function "\n"
#define RVM_SIGNAL_RETURN_BODY "mov x8, 139; svc 0\n"  // rt_sigreturn

namespace rvm::processor {

constexpr char kRubyPlatform[] = "aarch64-linux";
constexpr unsigned long kLargestPageSize = 64 << 10;
// A compiler's own default may be a processor with SVE, whose wider registers a cold call does not keep.
constexpr const char* kUnitFlags[] = {"-march=armv8-a", "-mbranch-protection=none"};

using Lanes [[gnu::vector_size(16)]] = char;

inline int first_true_lane(Lanes lanes) {
  using Halves [[gnu::vector_size(16)]] = uint64_t;
  const auto halves = reinterpret_cast<Halves>(lanes);
  if (halves[0] != 0) return __builtin_ctzl(halves[0]) / 8;
  return halves[1] != 0 ? 8 + __builtin_ctzl(halves[1]) / 8 : 16;
}

[[noreturn]] inline void enter(uintptr_t entry, const uintptr_t* stack) {
  asm volatile("mov sp, %0; mov x16, %1; mov x0, 0; br x16" : : "r"(stack), "r"(entry) : "x0", "x16", "memory");
  __builtin_unreachable();
}

class Registers {
 public:
  explicit Registers(ucontext_t& context) : saved_(context.uc_mcontext) {}

  uintptr_t program_counter() const { return saved_.pc; }
  const uintptr_t* stack_pointer() const { return reinterpret_cast<const uintptr_t*>(saved_.sp); }

  long system_call_argument(int index) const { return static_cast<long>(saved_.regs[index]); }
  void answer_system_call(long result) const { saved_.regs[0] = result; }

  // It is still in the link register, or else in the chain of frame records.
  [[gnu::no_sanitize_address]] uintptr_t return_address(const void* local, bool (*is_wanted)(uintptr_t)) const {
    struct FrameRecord {
      const FrameRecord* caller;
      uintptr_t return_address;
    };
    if (is_wanted(saved_.regs[30])) return saved_.regs[30];
    const void* lowest = stack_pointer();
    const auto* record = reinterpret_cast<const FrameRecord*>(saved_.regs[29]);
    for (; record >= lowest && record < local; lowest = record + 1, record = record->caller) {
      if (is_wanted(record->return_address)) return record->return_address;
    }
    return 0;
  }

 private:
  mcontext_t& saved_;
};

}  // namespace rvm::processor
#endif
