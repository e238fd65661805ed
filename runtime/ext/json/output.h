// Text that grows in chunks. Doubling one buffer for a large document would spend a third of the time on page faults.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "runtime/object/error.h"
#include "runtime/object/string.h"

namespace rvm::json {

class Output {
 public:
  void write(std::string_view text) {
    if (text.size() > recent_.size() - used_) return spill(text);
    std::ranges::copy(text, recent_.data() + used_);
    used_ += text.size();
  }

  String& to_string() const {
    String& whole = String::with_capacity(static_cast<long>(spilled_ + used_));
    for (const std::string& chunk : chunks_) whole.append(chunk);
    whole.append({recent_.data(), used_});
    return whole;
  }

 private:
  void spill(std::string_view text) {
    spilled_ += used_ + text.size();
    if (spilled_ > String::kMaxLength) raise_no_memory();
    std::string& chunk = chunks_.emplace_back();
    chunk.reserve(used_ + text.size());
    chunk.append(recent_.data(), std::exchange(used_, 0)).append(text);
  }

  std::array<char, 2048> recent_;  // Small, since each nested `to_json` has one on the stack.
  size_t used_ = 0;
  std::vector<std::string> chunks_;
  size_t spilled_ = 0;
};

}  // namespace rvm::json
