/* Ruby's arithmetic on machine words, where it differs from C's. */
#pragma once

#include "headers/value.h"

/* The divisor is not zero, and the quotient fits. */
RVM_INLINE long rvm_floor_divide(long dividend, long divisor) {
  const long quotient = dividend / divisor;
  const long remainder = dividend % divisor;
  return quotient - (remainder != 0 && (remainder ^ divisor) < 0);
}

RVM_INLINE long rvm_floor_modulo(long dividend, long divisor) {
  const long remainder = dividend % divisor;
  return remainder != 0 && (remainder ^ divisor) < 0 ? remainder + divisor : remainder;
}

/* Like the overflow built-ins, true on failure: a negative count fails too. */
RVM_INLINE int rvm_shift_left_overflows(long number, long count, long* result) {
  if ((unsigned long)count > 63) return 1;
  *result = (long)((unsigned long)number << count);
  return *result >> count != number;
}

/* The count is not negative. */
RVM_INLINE long rvm_shift_right(long number, long count) { return number >> (count > 63 ? 63 : count); }

/* Whether the conversion to a double is exact, as a comparison with a Float needs. */
RVM_INLINE int rvm_is_exact_as_double(long number) { return (unsigned long)number + (1UL << 53) <= 1UL << 54; }
