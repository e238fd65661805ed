// Text that grows in chunks. Doubling one buffer for a large document would spend a third of the time on page faults.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "runtime/object/error.h"
#include "runtime/object/string.h"

namespace rvm::json {

class Output {
 public:
  // Where to write up to this many bytes, before saying with `advance_to` where they end.
  char* room(size_t count) {
    if (count > static_cast<size_t>(limit_ - cursor_)) start_chunk(count);
    return cursor_;
  }
  void advance_to(char* end) { cursor_ = end; }

  void write(char byte) {
    *room(1) = byte;
    ++cursor_;
  }
  void write(std::string_view text) { advance_to(std::ranges::copy(text, room(text.size())).out); }

  String& to_string() const {
    String& whole = String::with_capacity(finished_bytes_ + (cursor_ - start_));
    for (const std::string_view part : finished_) whole.append(part);
    whole.append({start_, cursor_});
    return whole;
  }

 private:
  [[gnu::noinline]] void start_chunk(size_t least) {
    constexpr long kLargestUsualChunk = 64L << 10;
    finished_bytes_ += std::ssize(finished_.emplace_back(start_, cursor_));
    if (finished_bytes_ > String::kMaxLength) raise_no_memory();
    const size_t size = std::max<size_t>(least, std::min(4 * finished_bytes_, kLargestUsualChunk));
    start_ = cursor_ = chunks_.emplace_back(std::make_unique_for_overwrite<char[]>(size)).get();
    limit_ = start_ + size;
  }

  std::array<char, 2048> first_chunk_;  // Small, since each nested `to_json` has one on the stack.
  char* start_ = first_chunk_.data();
  char* cursor_ = start_;
  char* limit_ = start_ + first_chunk_.size();
  std::vector<std::unique_ptr<char[]>> chunks_;
  std::vector<std::string_view> finished_;
  long finished_bytes_ = 0;
};

}  // namespace rvm::json
