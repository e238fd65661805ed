/* The layout of the objects that generated code reads and writes. Each is a header followed by its fields. */
#pragma once

#include "headers/value.h"

typedef struct RvmHeader {
  unsigned shape;       /* Fixes the class, the places of instance variables, and frozenness. */
  unsigned char gc;     /* RVM_GC_* */
  unsigned char kind;   /* RVM_KIND_*: which fields follow. */
  unsigned short flags; /* The kind's own. */
} RvmHeader;

enum {
  RVM_GC_MARKS = 3,    /* Two marks, which major collections use in turn. A young object has neither. */
  RVM_GC_WATCHED = 4,  /* Old and not remembered: a store has to tell the collector. */
  RVM_GC_LARGE = 8,    /* In an allocation of its own, not a page. */
  RVM_GC_LISTED = 16,  /* Has entries in side tables, to be dropped when it dies. */
  RVM_GC_MIRRORED = 32 /* A C extension has seen it. */
};

enum {
  RVM_KIND_BUFFER,
  RVM_KIND_FLOAT,
  RVM_KIND_BIGNUM,
  RVM_KIND_STRING,
  RVM_KIND_ARRAY,
  RVM_KIND_ENV,
  RVM_KIND_OBJECT, /* This kind and those below start with RvmObject. */
  RVM_KIND_RANGE,
  RVM_KIND_NATIVE
};

/* Shapes with the same number in every process. All but the first are those of direct instances. */
enum {
  RVM_SHAPE_INTERNAL,
  RVM_SHAPE_FIXNUM,
  RVM_SHAPE_BIGNUM,
  RVM_SHAPE_FLOAT,
  RVM_SHAPE_SYMBOL,
  RVM_SHAPE_NIL,
  RVM_SHAPE_TRUE,
  RVM_SHAPE_FALSE,
  RVM_SHAPE_ARRAY,
  RVM_SHAPE_FROZEN_ARRAY,
  RVM_SHAPE_STRING,
  RVM_SHAPE_FROZEN_STRING,
  RVM_SHAPE_HASH,
  RVM_SHAPE_FROZEN_HASH,
  RVM_SHAPE_RANGE,
  RVM_SHAPE_FROZEN_RANGE,
  RVM_SHAPE_PROC,
  RVM_FIXED_SHAPES
};

/* Inline instance variables follow. Those that do not fit are in an Array. */
typedef struct RvmObject {
  struct RvmHeader* overflow;
} RvmObject;

typedef struct RvmRange {
  RvmValue begin;
  RvmValue end;
  RvmValue excludes_end;
} RvmRange;

/* Short contents are embedded, starting at `storage`. Otherwise `storage` is the buffer that holds them. */
typedef struct RvmArray {
  RvmValue* elements;
  unsigned length;
  unsigned capacity; /* Counted from `elements`; 0 while the buffer is shared. */
  RvmValue storage;
} RvmArray;

/* Embedded and shared as an array's contents are. There is no terminating NUL. */
typedef struct RvmString {
  char* bytes;
  unsigned length;
  unsigned capacity;
  RvmValue storage;
} RvmString;

enum {
  RVM_STRING_ENCODING = 0xff, /* The encoding's number. */
  RVM_STRING_ASCII = 0x100,   /* The code range: none of these three bits means not yet scanned. */
  RVM_STRING_VALID = 0x200,
  RVM_STRING_BROKEN = 0x400,
  RVM_STRING_CHILLED = 0x800,
  RVM_STRING_EMBEDDED = 0x1000,
  RVM_STRING_BOOKMARKED = 0x2000, /* Means nothing while the code range is unknown. */
  RVM_STRING_WATCHED = 0x4000     /* Its mirror has to hear of the next change. */
};

enum {
  RVM_ARRAY_EMBEDDED = 1,
  RVM_ARRAY_WATCHED = 2 /* Its mirror has to hear of changes. The capacity reads 0, as if it were shared. */
};

/* The variables of one activation; its registers follow, self first. It starts on a stack. When a Proc or Binding
 * captures it, a copy is made in the heap and `registers` points into that, so earlier pointers to it stay good. */
typedef struct RvmEnv {
  RvmValue* registers;
  struct RvmHeader* outer; /* The environment that a block or eval was written in. */
  void* code;
  RvmValue block; /* The block that a method was given. */
  void* extras;
} RvmEnv;

enum {
  RVM_ENV_LAMBDA = 1,       /* `return` and `break` end this activation. */
  RVM_ENV_HEAP = 2,         /* The copy in the heap. */
  RVM_ENV_CAPTURED = 4,     /* A stack environment that has such a copy. */
  RVM_ENV_ENTRY = 8,        /* Its frame returns to native code. */
  RVM_ENV_CONSTRUCTOR = 16, /* An `initialize` called by `new`: the result is self. */
  RVM_ENV_COMPILED = 32,    /* On the native stack, and without temporaries. */
  RVM_ENV_WATCHED = 64      /* The JIT is to hear of its next iteration, since it has code for the loop. */
};

/* A literal block while it is being passed. As a value, it is this record's address plus one. It lies just before the
 * stack environment of the code that passes it. */
typedef struct RvmBlock {
  void* code;
  struct RvmHeader* env;
  RvmValue proc; /* Made on demand; 0 until then. */
} RvmBlock;

#define RVM_PASSED_BLOCK(env) ((RvmBlock*)(env)-1)
#define RVM_HEADER(value) ((RvmHeader*)(value))
#define RVM_FIELDS(type, value) ((type*)(RVM_HEADER(value) + 1))

RVM_INLINE unsigned rvm_shape_of(RvmValue value) {
  if (RVM_LIKELY(rvm_is_heap(value))) return RVM_HEADER(value)->shape;
  if (rvm_is_fixnum(value)) return RVM_SHAPE_FIXNUM;
  if (rvm_is_flonum(value)) return RVM_SHAPE_FLOAT;
  if (rvm_is_symbol(value)) return RVM_SHAPE_SYMBOL;
  if (value == RVM_TRUE) return RVM_SHAPE_TRUE;
  return value == RVM_FALSE ? RVM_SHAPE_FALSE : RVM_SHAPE_NIL;
}
