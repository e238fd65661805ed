/* The state of the machine that generated code touches, and the fast paths of allocation and the write barrier. */
#pragma once

#include "headers/layout.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Every activation is on one chain. The low bits of `site` say what it points at. */
typedef struct RvmLink {
  struct RvmLink* caller;
  unsigned long site;
} RvmLink;

enum {
  RVM_SITE_INTERPRETED, /* the current instruction */
  RVM_SITE_NATIVE,      /* the native method */
  RVM_SITE_COMPILED,    /* the side table entry of the current call */
  RVM_SITE_TAG = 3
};

/* A run of free cells of one size. */
typedef struct RvmFreeRun {
  char* next;
  char* end;
} RvmFreeRun;

/* Sizes up to this are their own size class, numbered in words. */
enum { RVM_MAX_INLINE_WORDS = 32, RVM_SIZE_CLASSES = 53 };

typedef struct RvmMachine {
  RvmLink* frame;
  /* The native stack may not grow below this. Asking for a poll raises it above every address. */
  volatile unsigned long stack_limit;
  volatile unsigned polls; /* What the next poll has to do. */
  RvmFreeRun free_runs[RVM_SIZE_CLASSES];
} RvmMachine;

extern RvmMachine rvm_machine;

void* rvm_allocate_in_new_run(unsigned size_class);
void rvm_remember(RvmValue owner, RvmValue stored);
RvmValue rvm_heap_float(double number);
RvmValue rvm_distinct_nan(RvmValue bits);
RvmValue rvm_bignum_from_word(long number);

/* Never collects. The cell is not cleared. */
RVM_INLINE void* rvm_allocate_words(unsigned words) {
  RvmFreeRun* run = &rvm_machine.free_runs[words];
  char* cell = run->next;
  if (RVM_UNLIKELY(cell == run->end)) return rvm_allocate_in_new_run(words);
  run->next = cell + words * sizeof(RvmValue);
  return cell;
}

RVM_INLINE RvmValue rvm_header_word(unsigned shape, unsigned kind, unsigned flags) {
  return shape | (RvmValue)kind << 40 | (RvmValue)flags << 48;
}

RVM_INLINE void rvm_write_barrier(RvmValue owner, RvmValue stored) {
  if (RVM_UNLIKELY((stored & 7) == 0 && (RVM_HEADER(owner)->gc & RVM_GC_WATCHED))) rvm_remember(owner, stored);
}

/* For the result of an operation. A NaN gets an identity of its own, which it keeps however it is boxed. */
RVM_INLINE double rvm_new_float(double number) {
  return RVM_UNLIKELY(__builtin_isnan(number)) ? rvm_double(rvm_distinct_nan(rvm_bits(number))) : number;
}

RVM_INLINE RvmValue rvm_box_float(double number) {
  const RvmValue candidate = rvm_flonum_candidate(number);
  return RVM_LIKELY(rvm_is_flonum(candidate)) ? candidate : rvm_heap_float(number);
}

RVM_INLINE RvmValue rvm_box_integer(long number) {
  long doubled;
  if (RVM_UNLIKELY(__builtin_add_overflow(number, number, &doubled))) return rvm_bignum_from_word(number);
  return (RvmValue)doubled + 1;
}

RVM_INLINE int rvm_is_float(RvmValue value) {
  return RVM_LIKELY(rvm_is_flonum(value)) || (rvm_is_heap(value) && RVM_HEADER(value)->kind == RVM_KIND_FLOAT);
}

RVM_INLINE double rvm_float_value(RvmValue value) {
  return RVM_LIKELY(rvm_is_flonum(value)) ? rvm_flonum_value(value) : *RVM_FIELDS(double, value);
}

#ifdef __cplusplus
}
#endif
