// The memory of one syntax tree: handed out by bumping a pointer, and freed all at once with no destructor run.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace rvm::syntax {

class Arena {
 public:
  void* allocate(size_t size) {
    size = (size + kAlignment - 1) & ~(kAlignment - 1);
    if (size > free_) {
      free_ = size > kChunkSize ? size : kChunkSize;
      next_ = chunks_.emplace_back(new char[free_]).get();
    }
    free_ -= size;
    next_ += size;
    return next_ - size;
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    return {static_cast<T*>(copy_bytes(items.data(), items.size() * sizeof(T))), items.size()};
  }

  std::string_view copy(std::string_view text) {
    return {static_cast<char*>(copy_bytes(text.data(), text.size())), text.size()};
  }

 private:
  static constexpr size_t kAlignment = 8;
  static constexpr size_t kChunkSize = 16 * 1024;

  void* copy_bytes(const void* bytes, size_t size) {
    return size == 0 ? nullptr : std::memcpy(allocate(size), bytes, size);
  }

  std::vector<std::unique_ptr<char[]>> chunks_;
  char* next_ = nullptr;
  size_t free_ = 0;
};

}  // namespace rvm::syntax
