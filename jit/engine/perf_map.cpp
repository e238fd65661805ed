#include "jit/engine/perf_map.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <span>

#include "jit/manager/files.h"

namespace rvm::jit {
namespace {

// The pages of the loaded segment that holds the address.
std::span<char> segment_around(const void* address) {
  struct Search {
    uintptr_t address;
    std::span<char> pages;
  } search{reinterpret_cast<uintptr_t>(address), {}};
  const auto visit = [](dl_phdr_info* object, size_t, void* context) {
    auto& [wanted, pages] = *static_cast<Search*>(context);
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      const uintptr_t start = object->dlpi_addr + segment.p_vaddr;
      if (segment.p_type != PT_LOAD || wanted - start >= segment.p_memsz) continue;
      const size_t offset_in_page = start % getpagesize();
      pages = {reinterpret_cast<char*>(start - offset_in_page), offset_in_page + segment.p_memsz};
    }
    return pages.empty() ? 0 : 1;
  };
  dl_iterate_phdr(visit, &search);
  return search.pages;
}

// perf reads the map only for memory that has no file behind it. The pages are swapped in one step, so that a failure
// leaves the code as it was.
void make_anonymous(std::span<char> pages) {
  constexpr int kRunnable = PROT_READ | PROT_EXEC;
  void* copy = mmap(nullptr, pages.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (copy == MAP_FAILED) return;
  char* const end = std::ranges::copy(pages, static_cast<char*>(copy)).out;
  __builtin___clear_cache(static_cast<char*>(copy), end);
  if (mprotect(copy, pages.size(), kRunnable) != 0 ||
      mremap(copy, pages.size(), pages.size(), MREMAP_MAYMOVE | MREMAP_FIXED, pages.data()) == MAP_FAILED) {
    munmap(copy, pages.size());
    return;
  }
  // The kernel tells perf of a change of protection, but not of a move.
  mprotect(pages.data(), pages.size(), PROT_READ);
  mprotect(pages.data(), pages.size(), kRunnable);
}

std::string map_path() { return fmt::format("/tmp/perf-{}.map", getpid()); }

}  // namespace

void PerfMap::add(const void* function, std::string_view name) {
  const std::span<char> pages = segment_around(function);
  make_anonymous(pages);
  std::string line = fmt::format("{:x} {:x} {}", reinterpret_cast<uintptr_t>(pages.data()), pages.size(), name);
  std::ranges::replace(line, '\n', ' ');
  lines_ += line + '\n';
  append(line + '\n');
}

void PerfMap::start_again() {
  is_started_ = false;
  if (!lines_.empty()) append(lines_);
}

// The folder is everybody's, so only a file that this process created is written to.
void PerfMap::append(const std::string& lines) {
  if (!is_started_) unlink(map_path().c_str());
  const int creation = is_started_ ? 0 : O_CREAT | O_EXCL;
  const Descriptor file(open(map_path().c_str(), O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC | creation, 0600));
  is_started_ = file && file.write(lines);
}

}  // namespace rvm::jit
