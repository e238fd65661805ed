// Files mapped into memory, for IO::Buffer. A map has the methods of String that a buffer needs of its storage.
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/core/system/system.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

struct MemoryMap : Native {
  static constexpr bool kHasBarriers = true;

  ~MemoryMap() { release(); }

  void release() {
    if (size > 0) munmap(bytes, std::exchange(size, 0));
  }

  char* part(long start, long count) const {
    if (start < 0 || count < 0 || count > size - start) raise_error(classes.IndexError, "outside of the map");
    return bytes + start;
  }

  char* bytes = nullptr;
  long size = 0;
};

MemoryMap& map_file(Module& klass, int descriptor, long size, long offset, bool writable, bool shared) {
  void* bytes = mmap(nullptr, size, PROT_READ | (writable ? PROT_WRITE : 0), shared ? MAP_SHARED : MAP_PRIVATE,
                     descriptor, offset);
  if (bytes == MAP_FAILED) raise_errno(errno, "io_buffer_map_file:mmap");
  auto& map = make<MemoryMap>(klass);
  map.bytes = static_cast<char*>(bytes);
  map.size = size;
  return map;
}

void define_methods(Module& klass) {
  ClassBuilder map(klass);
  map.method("bytesize", [](MemoryMap& self) { return self.size; });
  map.method("byteslice", [](MemoryMap& self, long start, long count) -> String& {
    return String::make({self.part(start, count), static_cast<size_t>(count)}, EncodingId::Binary);
  });
  map.method("clear", [](MemoryMap& self) { self.release(); });
}

// The target is a String or a map.
void store_bytes(Value target, long start, String& bytes) {
  const std::string copy(bytes.view());
  auto* string = target.try_as<String>();
  if (string == nullptr) {
    copy.copy(native::expect<MemoryMap>(target).part(start, std::ssize(copy)), copy.size());
    return;
  }
  check_writable(*string);
  if (start < 0 || std::ssize(copy) > string->byte_count() - start) {
    raise_error(classes.IndexError, "outside of string");
  }
  copy.copy(string->writable_bytes() + start, copy.size());
}

}  // namespace

void define_memory_maps() {
  define_primitive("define_memory_map", define_methods);
  define_primitive("map_file", map_file);
  define_primitive("store_bytes", store_bytes);
  define_primitive("page_size", [] { return sysconf(_SC_PAGESIZE); });
}

}  // namespace rvm
