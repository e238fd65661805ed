#include "runtime/core/io/byte_queue.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/heap/external_memory.h"

namespace rvm {

ByteQueue::~ByteQueue() { heap::release_external(capacity_); }

void ByteQueue::prepend(std::string_view text) {
  if (text.size() > start_) make_room(text.size() + size() / 2, 0);
  start_ -= text.size();
  text.copy(bytes_.get() + start_, text.size());
  ++consumed_;
}

void ByteQueue::release() {
  consumed_ += size();
  start_ = end_ = 0;
  bytes_.reset();
  heap::release_external(std::exchange(capacity_, 0));
}

void ByteQueue::make_room(size_t before, size_t after) {
  const size_t count = size();
  if (before + count + after > capacity_) return reallocate(before, std::max(after, count));
  std::memmove(bytes_.get() + before, bytes_.get() + start_, count);
  start_ = before;
  end_ = before + count;
}

void ByteQueue::reallocate(size_t before, size_t after) {
  const size_t count = size();
  const size_t capacity = std::max(before + count + after, kUsualSize);
  auto bytes = std::make_unique_for_overwrite<char[]>(capacity);
  view().copy(bytes.get() + before, count);
  capacity > capacity_ ? heap::hold_external(capacity - capacity_) : heap::release_external(capacity_ - capacity);
  bytes_ = std::move(bytes);
  capacity_ = capacity;
  start_ = before;
  end_ = before + count;
}

}  // namespace rvm
