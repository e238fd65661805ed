#include "runtime/capi/mirror/written_pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <list>
#include <vector>

#include "runtime/heap/heap.h"
#include "runtime/heap/pages.h"

namespace rvm::capi {
namespace {

constexpr size_t kMostTracked = 16;
// The latest pages stay writable, so that a loop has one fault for each page rather than for each element.
constexpr size_t kPagesLeftOpen = 1;

class TrackedBuffer {
 public:
  TrackedBuffer(char* start, size_t pages) : start_(start), pages_(pages) {
    open_pages_.reserve(pages);  // The signal handler must not allocate.
    is_all_open_ = !protect(0, pages_, PROT_READ);
  }
  TrackedBuffer(const TrackedBuffer&) = delete;
  ~TrackedBuffer() { protect(0, pages_, PROT_READ | PROT_WRITE); }

  const char* start() const { return start_; }

  bool open(const char* address) {
    if (address < start_ || address >= start_ + pages_ * page_bytes()) return false;
    const size_t page = (address - start_) / page_bytes();
    if (protect(page, 1, PROT_READ | PROT_WRITE)) {
      open_pages_.push_back(page);
      return true;
    }
    // The system limits how many pieces an address space may have.
    return is_all_open_ = protect(0, pages_, PROT_READ | PROT_WRITE);
  }

  bool each_open_page(const std::function<void(size_t)>& visit) {
    if (is_all_open_) return false;
    for (size_t index = 0; index < open_pages_.size(); ++index) visit(open_pages_[index]);  // NOLINT: it may grow.
    if (open_pages_.size() <= kPagesLeftOpen) return true;
    const auto kept = open_pages_.end() - kPagesLeftOpen;
    const auto close = [&](size_t page) { return protect(page, 1, PROT_READ); };
    open_pages_.erase(std::remove_if(open_pages_.begin(), kept, close), kept);
    return true;
  }

 private:
  bool protect(size_t first, size_t count, int access) const {
    return mprotect(start_ + first * page_bytes(), count * page_bytes(), access) == 0;
  }

  char* start_;
  size_t pages_;
  std::vector<size_t> open_pages_;
  bool is_all_open_ = false;
};

std::list<TrackedBuffer>& tracked = *new std::list<TrackedBuffer>;

TrackedBuffer* find_tracked(const void* buffer) {
  const auto found = std::ranges::find(tracked, buffer, &TrackedBuffer::start);
  return found != tracked.end() ? &*found : nullptr;
}

}  // namespace

void track_writes(void* buffer, size_t bytes) {
  if (find_tracked(buffer) != nullptr) return;
  if (tracked.size() == kMostTracked) tracked.pop_front();
  tracked.emplace_back(static_cast<char*>(buffer), (bytes + page_bytes() - 1) / page_bytes());
}

void stop_tracking_writes(const void* buffer) {
  tracked.remove_if([&](const TrackedBuffer& each) { return each.start() == buffer; });
}

void stop_tracking_dead_buffers() {
  tracked.remove_if([](const TrackedBuffer& each) {
    return !heap::is_marked(heap::find_object(reinterpret_cast<uintptr_t>(each.start())));
  });
}

bool each_written_page(const void* buffer, const std::function<void(size_t page)>& visit) {
  TrackedBuffer* found = find_tracked(buffer);
  return found != nullptr && found->each_open_page(visit);
}

bool allow_tracked_write(const void* address) {
  return std::ranges::any_of(tracked,
                             [&](TrackedBuffer& each) { return each.open(static_cast<const char*>(address)); });
}

}  // namespace rvm::capi
