// What a compiler, and xxHash on some processors, may call even where there is no C library.
#include <cstddef>

extern "C" void* memcpy(void* target, const void* source, size_t size) {
  for (size_t index = 0; index < size; ++index)
    static_cast<char*>(target)[index] = static_cast<const char*>(source)[index];
  return target;
}

extern "C" void* memset(void* target, int byte, size_t size) {
  for (size_t index = 0; index < size; ++index) static_cast<char*>(target)[index] = static_cast<char>(byte);
  return target;
}
