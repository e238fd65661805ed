// Which lines of the embedded Ruby have run, in a build that gives them counters.
//
// The file that RVM_CORE_COVERAGE names has a byte for each counter. Every process maps it, so a mark outlives a crash.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "runtime/core/library.h"
#include "runtime/core/reflection/reflection_area.h"

namespace rvm {
namespace {

std::span<char> map_marks() {
  const char* path = std::getenv("RVM_CORE_COVERAGE");
  const int descriptor = path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (descriptor < 0) return {};
  struct stat status = {};
  const size_t size = fstat(descriptor, &status) == 0 ? status.st_size : 0;
  void* marks = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  close(descriptor);
  return marks == MAP_FAILED ? std::span<char>() : std::span(static_cast<char*>(marks), size);
}

void count_core_line(long counter) {
  static const std::span<char> marks = map_marks();
  if (counter < std::ssize(marks)) marks[counter] = 1;
}

}  // namespace

void define_core_coverage() { define_primitive("count_core_line", count_core_line); }

}  // namespace rvm
