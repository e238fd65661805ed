// Bytes that are added at one end and taken from the other. It gives back memory that it needed only for a while.
#pragma once

#include <memory>
#include <string_view>

namespace rvm {

class ByteQueue {
 public:
  static constexpr size_t kUsualSize = 8192;

  ByteQueue() = default;
  ByteQueue(const ByteQueue&) = delete;
  ~ByteQueue();

  std::string_view view() const { return {bytes_.get() + start_, size()}; }
  size_t size() const { return end_ - start_; }
  bool empty() const { return start_ == end_; }

  // Where so many more bytes can be put, for `extend` to add.
  char* room(size_t count) {
    if (end_ + count > capacity_) make_room(0, count);
    return bytes_.get() + end_;
  }
  void extend(size_t count) { end_ += count; }
  void append(std::string_view text) { extend(text.copy(room(text.size()), text.size())); }
  void prepend(std::string_view text);

  void consume(size_t count) {
    start_ += count;
    consumed_ += count;
    if (empty()) start_ = end_ = 0;
    if (capacity_ > 4 * kUsualSize && size() < capacity_ / 4) reallocate(0, 0);
  }
  void clear() { consume(size()); }
  void release();

  // Changes whenever the front does, as it may while a reader waits for more.
  size_t front_version() const { return consumed_; }

 private:
  void make_room(size_t before, size_t after);
  void reallocate(size_t before, size_t after);

  std::unique_ptr<char[]> bytes_;
  size_t capacity_ = 0;
  size_t start_ = 0;
  size_t end_ = 0;
  size_t consumed_ = 0;
};

}  // namespace rvm
