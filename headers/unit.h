/* The header that every generated unit is compiled with. jit/ir/ops.def says which operation uses what. */
#pragma once

#include "headers/layout.h"
#include "headers/processor.h"
#include "headers/support.h"

/* These stand in for the slow paths that machine.h declares. */
RVM_INLINE void* rvm_allocate_in_new_run(unsigned words) { return (void*)RVM_COLD_CALL(rvm_cold_allocate, words, 0); }
RVM_INLINE void rvm_remember(RvmValue owner, RvmValue stored) {
  const int is_young = stored != 0 && !(RVM_HEADER(stored)->gc & RVM_GC_MARKS);
  if (is_young) RVM_COLD_CALL(rvm_cold_remember, owner, stored);
}
RVM_INLINE RvmValue rvm_heap_float(double number) { return RVM_COLD_CALL(rvm_cold_heap_float, rvm_bits(number), 0); }
RVM_INLINE RvmValue rvm_distinct_nan(RvmValue bits) { return RVM_COLD_CALL(rvm_cold_distinct_nan, bits, 0); }

#include "headers/arithmetic.h"
#include "headers/machine.h"

#define RVM_WORD(object, index) (((RvmValue*)(object))[index])
#define RVM_ARRAY(value) RVM_FIELDS(RvmArray, value)
#define RVM_STRING(value) RVM_FIELDS(RvmString, value)
#define RVM_IS_HEAP(value) (((value)&7) == 0 && (value) != 0)
#define RVM_HAS_KIND(value, wanted) (RVM_IS_HEAP(value) && RVM_HEADER(value)->kind == (wanted))
#define RVM_HEAP_SHAPE(value) (RVM_LIKELY(RVM_IS_HEAP(value)) ? RVM_HEADER(value)->shape : 0)
#define RVM_BOTH_FIXNUMS(left, right) RVM_LIKELY((left) & (right)&1)
#define RVM_LIST(...) ((RvmValue[]){__VA_ARGS__})

#define RVM_TOO_WIDE(number)                           \
  ({                                                   \
    long doubled_;                                     \
    __builtin_add_overflow(number, number, &doubled_); \
  })

/* Integers of any size. */
RVM_INLINE RvmValue rvm_add(RvmValue left, RvmValue right) {
  long sum;
  if (RVM_BOTH_FIXNUMS(left, right) && !__builtin_add_overflow((long)left, (long)right - 1, &sum)) return sum;
  return rvm_add_slowly(left, right);
}

RVM_INLINE RvmValue rvm_subtract(RvmValue left, RvmValue right) {
  long difference;
  if (RVM_BOTH_FIXNUMS(left, right) && !__builtin_sub_overflow((long)left, (long)right - 1, &difference)) {
    return difference;
  }
  return rvm_subtract_slowly(left, right);
}

RVM_INLINE RvmValue rvm_multiply(RvmValue left, RvmValue right) {
  long product;
  if (RVM_BOTH_FIXNUMS(left, right) && !__builtin_mul_overflow((long)left - 1, (long)right >> 1, &product)) {
    return product + 1;
  }
  return rvm_multiply_slowly(left, right);
}

#define RVM_AND(left, right) (RVM_BOTH_FIXNUMS(left, right) ? (left) & (right) : rvm_and_slowly(left, right))
#define RVM_OR(left, right) (RVM_BOTH_FIXNUMS(left, right) ? (left) | (right) : rvm_or_slowly(left, right))
#define RVM_XOR(left, right) (RVM_BOTH_FIXNUMS(left, right) ? ((left) ^ (right)) | 1 : rvm_xor_slowly(left, right))
#define RVM_COMPARE(left, right) \
  (RVM_BOTH_FIXNUMS(left, right) ? ((long)(left) >> 1) - ((long)(right) >> 1) : rvm_compare_slowly(left, right))
#define RVM_LOW_WORD(integer) ((integer)&1 ? (long)(integer) >> 1 : rvm_low_word_slowly(integer))

/* (left * right + addend) % divisor, for a positive divisor. */
RVM_INLINE long rvm_multiply_modulo(long left, long right, long addend, long divisor) {
  long narrow;
  if (!__builtin_mul_overflow(left, right, &narrow) && !__builtin_add_overflow(narrow, addend, &narrow)) {
    return rvm_floor_modulo(narrow, divisor);
  }
  const long remainder = ((__int128)left * right + addend) % divisor;
  return remainder < 0 ? remainder + divisor : remainder;
}

/* The C library's functions under other names, so that the compiler does not work out results of its own. */
#define RVM_MATH(name, ...) __attribute__((const)) double rvm_##name(__VA_ARGS__) __asm__(#name)
RVM_MATH(sin, double);
RVM_MATH(cos, double);
RVM_MATH(tan, double);
RVM_MATH(atan, double);
RVM_MATH(exp, double);
RVM_MATH(log, double);
RVM_MATH(round, double);
RVM_MATH(atan2, double, double);
RVM_MATH(hypot, double, double);
RVM_MATH(pow, double, double);

/* Activations. `frame` starts with its link, and the environments that the current call may need follow. */
#define RVM_ENTER(first_site) \
  (frame.link.caller = rvm_machine.frame, frame.link.site = (first_site), rvm_machine.frame = &frame.link)
#define RVM_LEAVE() (rvm_machine.frame = frame.link.caller)
#define RVM_CALL(entry) ((RvmValue(*)(RvmValue, ...))(entry))

/* A unit is written out before its place in a file is known. */
#define RVM_JOIN(name, number) name##number
#define RVM_NUMBERED(name, number) RVM_JOIN(name, number)
#define UNIT RVM_NUMBERED(unit, RVM_POSITION)
#define TABLE RVM_NUMBERED(table, RVM_POSITION)
#define RVM_EXPORT_UNIT const RvmExport RVM_NUMBERED(rvm_unit, RVM_POSITION) = {(void (*)(void))UNIT, TABLE}

#define RVM_POLL_IF(condition) (RVM_UNLIKELY(condition) && RVM_COLD_CALL(rvm_cold_poll, TABLE[RVM_TABLE_UNIT], 0))
#define RVM_POLL_IN_LOOP() RVM_POLL_IF(rvm_machine.polls != 0)
#define RVM_POLL_AT_ENTRY() RVM_POLL_IF(RVM_STACK_POINTER() < rvm_machine.stack_limit)
#define RVM_COUNT() \
  if (RVM_UNLIKELY(--TABLE[RVM_TABLE_COUNTDOWN] == 0)) RVM_COLD_CALL(rvm_cold_heat, TABLE[RVM_TABLE_UNIT], 0)

/* `words` is where the record is to be, and the registers that follow are filled by the caller. */
RVM_INLINE RvmValue rvm_make_env(RvmValue* words, unsigned flags, RvmValue code, RvmValue outer, RvmValue block) {
  RvmEnv* env = RVM_FIELDS(RvmEnv, words);
  RVM_PASSED_BLOCK(words)->proc = 0;
  words[0] = rvm_header_word(RVM_SHAPE_INTERNAL, RVM_KIND_ENV, flags | RVM_ENV_COMPILED);
  *env = (RvmEnv){(RvmValue*)(env + 1), RVM_HEADER(outer), (void*)code, block, 0};
  return (RvmValue)words;
}

/* An inlined method may pass its block on several times, and all of them are to get the same Proc. */
RVM_INLINE RvmValue rvm_make_block(RvmValue code, RvmValue env) {
  RvmBlock* block = RVM_PASSED_BLOCK(env);
  block->code = (void*)code;
  block->env = RVM_HEADER(env);
  return (RvmValue)block + 1;
}

RVM_INLINE RvmValue rvm_home_block(RvmValue env) {
  while (RVM_FIELDS(RvmEnv, env)->outer != 0) env = (RvmValue)RVM_FIELDS(RvmEnv, env)->outer;
  return RVM_FIELDS(RvmEnv, env)->block;
}

#define RVM_ENV_OF_BLOCK(block) ((RvmValue)((RvmBlock*)((block)-1))->env)
#define RVM_ENV_OF_REGISTERS(registers) ((registers) - sizeof(RvmEnv) - sizeof(RvmHeader))

RVM_INLINE RvmValue rvm_new_object(unsigned words, unsigned kind, unsigned shape) {
  RvmValue* object = rvm_allocate_words(words);
  object[0] = rvm_header_word(shape, kind, 0);
  object[1] = 0;
  return (RvmValue)object;
}

/* The caller stores the elements, which start at the fourth word. */
RVM_INLINE RvmValue rvm_new_array(unsigned length, unsigned capacity) {
  RvmValue* array = rvm_allocate_words(3 + capacity);
  array[0] = rvm_header_word(RVM_SHAPE_ARRAY, RVM_KIND_ARRAY, RVM_ARRAY_EMBEDDED);
  array[1] = (RvmValue)&RVM_ARRAY(array)->storage;
  array[2] = length | (RvmValue)capacity << 32;
  return (RvmValue)array;
}

RVM_INLINE RvmValue rvm_array_at(RvmValue array, long index) {
  const long length = RVM_ARRAY(array)->length;
  if (index < 0) index += length;
  return (unsigned long)index < (unsigned long)length ? RVM_ARRAY(array)->elements[index] : RVM_NIL;
}

RVM_INLINE int rvm_array_push(RvmValue array, RvmValue value) {
  const unsigned length = RVM_ARRAY(array)->length;
  if (RVM_UNLIKELY(length >= RVM_ARRAY(array)->capacity) && !RVM_COLD_CALL(rvm_cold_reserve, array, length + 1L)) {
    return 0;
  }
  RVM_ARRAY(array)->elements[length] = value;
  RVM_ARRAY(array)->length = length + 1;
  return 1;
}

RVM_INLINE RvmValue rvm_array_store(RvmValue array, long index, RvmValue value) {
  RvmArray* fields = RVM_ARRAY(array);
  if (RVM_UNLIKELY((unsigned long)index >= fields->length || fields->capacity == 0)) {
    return rvm_array_put(array, index, value);
  }
  return fields->elements[index] = value;
}

RVM_INLINE RvmValue rvm_array_pop(RvmValue array) {
  RvmArray* fields = RVM_ARRAY(array);
  if (RVM_UNLIKELY(RVM_HEADER(array)->flags & RVM_ARRAY_WATCHED)) return RVM_COLD_CALL(rvm_cold_pop, array, 0);
  return fields->length == 0 ? RVM_NIL : fields->elements[--fields->length];
}

RVM_INLINE RvmValue rvm_byte_at(RvmValue string, long index) {
  const long length = RVM_STRING(string)->length;
  if (index < 0) index += length;
  return (unsigned long)index < (unsigned long)length ? rvm_fixnum((unsigned char)RVM_STRING(string)->bytes[index])
                                                      : RVM_NIL;
}

#define RVM_CHARACTER_COUNT(string) \
  (RVM_HEADER(string)->flags & RVM_STRING_ASCII ? RVM_STRING(string)->length : rvm_count_characters(string))
