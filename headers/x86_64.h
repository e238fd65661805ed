/* All that generated code knows of the processor. jit/support/x86_64.cpp is the other half. */
#pragma once

#include "headers/value.h"

/* Calls a function of two words and keeps every register but the result's, so that a rare call costs the code around
 * it no spills. Units are compiled without a red zone, which this call would overwrite. */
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
