// rvm replaces malloc for the whole process. FFI and Fiddle can ask the C library itself for `free`, and would give it
// memory that the replacement made, so dlsym answers with the replacement there too.
#include <dlfcn.h>
#include <gnu/lib-names.h>

#include <algorithm>
#include <string_view>

#ifndef __SANITIZE_ADDRESS__  // That has its own dlsym, and its own malloc.

namespace {

using Lookup = void* (*)(void* library, const char* name) noexcept;

constexpr std::string_view kAllocatorFunctions[] = {
    "malloc",        "calloc",         "realloc", "reallocarray",      "free", "memalign", "valloc",
    "aligned_alloc", "posix_memalign", "pvalloc", "malloc_usable_size"};

Lookup system_lookup() {
  static const auto lookup = reinterpret_cast<Lookup>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
  return lookup;
}

[[gnu::noinline]] bool finds_c_librarys_allocator(void* library, const char* name) {
  if (library == RTLD_DEFAULT || library == RTLD_NEXT || std::ranges::count(kAllocatorFunctions, name) == 0)
    return false;
  static void* const c_library = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
  return system_lookup()(library, name) == system_lookup()(c_library, name);
}

}  // namespace

// It has to end in a jump, since the system's dlsym goes by the address that it was called from.
extern "C" [[gnu::optimize("O2")]] void* dlsym(void* library, const char* name) noexcept {
  return system_lookup()(finds_c_librarys_allocator(library, name) ? RTLD_DEFAULT : library, name);
}

#endif
