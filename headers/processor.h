/* Chooses the header that holds all that rvm knows of the processor. Each of them defines the same names.
 *
 * In C, for generated code and for the parts that have no C library:
 *   RVM_COLD_CALL          Calls a function of two words and keeps the other registers, so that a rare call costs the
 *                          code around it no spills.
 *   RVM_STACK_POINTER
 *   rvm_system_call        A failure is the negated error number.
 *
 * In C++, as text for the assembler:
 *   RVM_COLD_CALL_BODY     Of rvm_call_preserving_registers, through which cold calls go.
 *   RVM_START_BODY         Of a program's `_start`. It gives the function the top of the kernel's stack.
 *   RVM_SIGNAL_RETURN_BODY Of the function that a signal handler returns to.
 *
 * In rvm::processor:
 *   kRubyPlatform          As CRuby has it, and so as the folders of compiled gems are named.
 *   kLargestPageSize       That Linux may be built for.
 *   kUnitFlags             For GCC and Clang alike, when they compile generated code.
 *   first_true_lane        The index of the first byte that a comparison has set, or 16.
 *   enter                  Starts a program as the kernel would, on a stack that is aligned to 16 bytes.
 *   Registers              Those of the code that a signal has interrupted. `return_address` finds where the function
 *                          that has `local` on its stack will go on, given a test for its code, or else 0.
 */
#pragma once

#if defined(__x86_64__)
#include "headers/x86_64.h"
#elif defined(__aarch64__)
#include "headers/aarch64.h"
#else
#error "rvm runs on x86-64 and AArch64"
#endif
