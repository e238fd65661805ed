/* The functions that generated code calls. jit/support defines them, and none of them throws. */
#pragma once

#include "headers/value.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a shared object exports for each unit in it. The runtime fills the table before the first call. */
typedef struct RvmExport {
  void (*entry)(void);
  RvmValue* table;
} RvmExport;

/* The first entries of every table. The rest are the unit's addresses, shapes and symbols. */
enum { RVM_TABLE_UNIT, RVM_TABLE_CANCELLED, RVM_TABLE_COUNTDOWN, RVM_TABLE_CALLS, RVM_TABLE_CONSTANTS };

typedef union RvmRawValue {
  RvmValue word;
  double real;
} RvmRawValue;

/* Rebuilds the interpreter's frames, and returns what the unit should. A loop passes the environment it took over. */
RvmValue rvm_exit(RvmValue unit, unsigned exit_id, const RvmRawValue* raw, RvmValue replaced_env);
int rvm_must_force_exit(void);

/* Rare paths, which run no Ruby code. */
RvmValue rvm_cold_poll(RvmValue unit); /* Nonzero if the unit has to exit. */
RvmValue rvm_cold_heat(RvmValue unit);
RvmValue rvm_cold_allocate(RvmValue words);
RvmValue rvm_cold_remember(RvmValue owner, RvmValue stored);
RvmValue rvm_cold_heap_float(RvmValue bits);
RvmValue rvm_cold_distinct_nan(RvmValue bits);
RvmValue rvm_cold_pop(RvmValue array, RvmValue unused);
RvmValue rvm_cold_reserve(RvmValue array, RvmValue length); /* Zero if it cannot. */

/* Calls, which return RVM_UNWIND if they do not end normally. */
RvmValue rvm_call_native(RvmValue method, RvmValue self, RvmValue block, long count, RvmValue* arguments);
RvmValue rvm_call_site(RvmValue site, RvmValue caller, RvmValue receiver, RvmValue block, RvmValue* operands);
RvmValue rvm_call_primitive(RvmValue function, long count, RvmValue* arguments);
RvmValue rvm_call_block(RvmValue block, long count, RvmValue* arguments);
RvmValue rvm_yield_site(RvmValue site, RvmValue block, RvmValue* operands);
RvmValue rvm_execute(RvmValue code, RvmValue instruction, RvmValue* operands);
int rvm_is_departure(RvmValue env, RvmValue block_code);
RvmValue rvm_departing_value(void);

/* Operations that run no Ruby code. One that would have to, or that would raise, gives RVM_UNSET and does nothing. */
RvmValue rvm_add_slowly(RvmValue left, RvmValue right); /* These take Integers of any size. */
RvmValue rvm_subtract_slowly(RvmValue left, RvmValue right);
RvmValue rvm_multiply_slowly(RvmValue left, RvmValue right);
RvmValue rvm_divide_slowly(RvmValue left, RvmValue right);
RvmValue rvm_modulo_slowly(RvmValue left, RvmValue right);
RvmValue rvm_and_slowly(RvmValue left, RvmValue right);
RvmValue rvm_or_slowly(RvmValue left, RvmValue right);
RvmValue rvm_xor_slowly(RvmValue left, RvmValue right);
RvmValue rvm_shift_left_slowly(RvmValue left, RvmValue right);
RvmValue rvm_shift_right_slowly(RvmValue left, RvmValue right);
long rvm_compare_slowly(RvmValue left, RvmValue right);
long rvm_low_word_slowly(RvmValue integer);
RvmValue rvm_array_put(RvmValue array, long index, RvmValue value);
RvmValue rvm_array_shift(RvmValue array);
RvmValue rvm_array_filled(long length, RvmValue value);
RvmValue rvm_array_reserved(long capacity);
RvmValue rvm_hash_new(void);
RvmValue rvm_hash_fetch(RvmValue hash, RvmValue key);
RvmValue rvm_hash_has_key(RvmValue hash, RvmValue key);
RvmValue rvm_hash_position(RvmValue hash, RvmValue key);
RvmValue rvm_hash_store(RvmValue hash, RvmValue key, RvmValue value);
RvmValue rvm_string_copy(RvmValue model);
RvmValue rvm_string_append(RvmValue string, RvmValue other);
RvmValue rvm_string_equal(RvmValue left, RvmValue right);
RvmValue rvm_character_at(RvmValue string, long index);
RvmValue rvm_string_set_byte(RvmValue string, long index, long byte);
long rvm_count_characters(RvmValue string);
long rvm_hash_size(RvmValue hash);
long rvm_hash_next(RvmValue hash, long position);
RvmValue rvm_hash_word(RvmValue hash, long position, long word); /* Of an entry: its key, then its value. */
void rvm_hash_count_iteration(RvmValue hash, long change);
RvmValue rvm_class_of(RvmValue value);
int rvm_is_kind_of(RvmValue value, RvmValue module);
long rvm_case_arm(RvmValue table, RvmValue subject);
double rvm_float_modulo(double dividend, double divisor);
double rvm_random_float(void);
long rvm_random_below(long limit);

#ifdef __cplusplus
}
#endif
