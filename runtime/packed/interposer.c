// The library that shows packed files to C code, so that an extension can read its data or open a library by its path.
//
// It is preloaded if there are extensions or no /proc, and stands before the C library's functions of these names.
#define _GNU_SOURCE
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include "runtime/packed/interposer.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The C library's function of this name.
#define SYSTEM(name)                                                    \
  ({                                                                    \
    static __typeof__(name)* function;                                  \
    function != NULL ? function : (function = dlsym(RTLD_NEXT, #name)); \
  })

#define DEFINE_OPEN(name)                                                                               \
  int name(const char* path, int flags, ...) {                                                          \
    va_list rest;                                                                                       \
    va_start(rest, flags);                                                                              \
    const mode_t permissions = va_arg(rest, mode_t);                                                    \
    va_end(rest);                                                                                       \
    return rvm_is_packed(path) ? rvm_open_packed(path, flags) : SYSTEM(name)(path, flags, permissions); \
  }

#define DEFINE_FOPEN(name)                                                           \
  FILE* name(const char* path, const char* mode) {                                   \
    return rvm_is_packed(path) ? open_stream(path, mode) : SYSTEM(name)(path, mode); \
  }

#define DEFINE_STAT(name, Status)                                                            \
  int name(const char* path, struct Status* status) {                                        \
    return rvm_is_packed(path) ? rvm_stat_packed(path, status) : SYSTEM(name)(path, status); \
  }

static FILE* open_stream(const char* path, const char* mode) {
  const int descriptor = rvm_open_packed(path, strpbrk(mode, "wa+") != NULL ? O_RDWR | O_CREAT : O_RDONLY);
  return descriptor >= 0 ? fdopen(descriptor, "r") : NULL;
}

DEFINE_OPEN(open)
DEFINE_OPEN(open64)
DEFINE_FOPEN(fopen)
DEFINE_FOPEN(fopen64)
DEFINE_STAT(stat, stat)
DEFINE_STAT(lstat, stat)
DEFINE_STAT(stat64, stat64)
DEFINE_STAT(lstat64, stat64)

int access(const char* path, int mode) {
  return rvm_is_packed(path) ? rvm_access_packed(path, mode) : SYSTEM(access)(path, mode);
}

// It has to end in a jump, since the system's dlopen goes by the address that it was called from.
void* dlopen(const char* name, int flags) {
  __typeof__(dlopen)* const system_dlopen = SYSTEM(dlopen);
  if (name != NULL && !rvm_load_if_packed(name)) return NULL;
  if (name != NULL) rvm_prepare_for_dlopen(name);
  return system_dlopen(name, flags);
}
