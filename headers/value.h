/* How a Ruby value is packed into one word. Like all of this folder it is C, shared by the runtime and generated
 * code, and includes no system header, which would cost the C compiler time on every unit.
 *
 *   ...xxx1  a 63-bit integer          ...0000 1100  a symbol, its number above the low byte
 *   ...xx10  a float                   ...xxxx x100  nil, true and the reserved words
 *   ...x000  a pointer, or false (0)
 */
#pragma once

typedef unsigned long RvmValue;

#define RVM_INLINE static inline __attribute__((always_inline, unused))
#define RVM_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RVM_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define RVM_FALSE 0x00UL
#define RVM_NIL 0x04UL
#define RVM_TRUE 0x14UL
#define RVM_UNSET 0x24UL  /* No value: an argument that was not passed, a key that was not found. */
#define RVM_UNWIND 0x34UL /* Returned instead of a result while raise, break, return or throw travels. */
#define RVM_SYMBOL_TAG 0x0cUL

RVM_INLINE int rvm_is_truthy(RvmValue value) { return (value & ~RVM_NIL) != 0; }
RVM_INLINE int rvm_is_fixnum(RvmValue value) { return (value & 1) != 0; }
RVM_INLINE int rvm_is_flonum(RvmValue value) { return (value & 3) == 2; }
RVM_INLINE int rvm_is_symbol(RvmValue value) { return (value & 0xff) == RVM_SYMBOL_TAG; }
RVM_INLINE int rvm_is_heap(RvmValue value) { return (value & 7) == 0 && value != 0; }

RVM_INLINE RvmValue rvm_boolean(int condition) { return condition ? RVM_TRUE : RVM_FALSE; }
RVM_INLINE RvmValue rvm_fixnum(long number) { return (RvmValue)number * 2 + 1; }
RVM_INLINE long rvm_fixnum_value(RvmValue value) { return (long)value >> 1; }
RVM_INLINE int rvm_fits_fixnum(long number) { return (long)((RvmValue)number ^ ((RvmValue)number << 1)) >= 0; }

/* A float tags itself. Adding the bias and rotating brings two exponent bits to the bottom, and they read 10 for
 * zero, infinity, NaN and all magnitudes from 2^-127 to 2^129. Any other float goes to the heap. */
#define RVM_FLONUM_BIAS (5UL << 59)

RVM_INLINE RvmValue rvm_bits(double number) {
  RvmValue bits;
  __builtin_memcpy(&bits, &number, sizeof bits);
  return bits;
}

RVM_INLINE double rvm_double(RvmValue bits) {
  double number;
  __builtin_memcpy(&number, &bits, sizeof number);
  return number;
}

RVM_INLINE RvmValue rvm_flonum_candidate(double number) {
  const RvmValue bits = rvm_bits(number) + RVM_FLONUM_BIAS;
  return (bits << 4) | (bits >> 60);
}

RVM_INLINE double rvm_flonum_value(RvmValue value) {
  return rvm_double(((value >> 4) | (value << 60)) - RVM_FLONUM_BIAS);
}
