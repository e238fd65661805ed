/* RVM_ASSERT states what must hold. The checked builds, which define no NDEBUG, stop the process if it does not.
 *
 * It is for the runtime's own rules, never for what a Ruby program can cause. The condition may have no effect. */
#pragma once

#include <stdio.h>   // NOLINT(modernize-deprecated-headers)
#include <stdlib.h>  // NOLINT(modernize-deprecated-headers)

#ifdef NDEBUG
#define RVM_CHECKED 0
#else
#define RVM_CHECKED 1
#endif

#define RVM_ASSERT(condition, rule)                                                                \
  do {                                                                                             \
    if (RVM_CHECKED && !(condition)) {                                                             \
      fprintf(stderr, "rvm: %s:%d: broken rule: %s (%s)\n", __FILE__, __LINE__, rule, #condition); \
      abort();                                                                                     \
    }                                                                                              \
  } while (0)
