// Machine code loaded into this process, and unloaded with its owner.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "jit/manager/line_table.h"

namespace rvm::jit {

class SharedObject {
 public:
  SharedObject() = default;
  SharedObject(SharedObject&& other) noexcept
      : handle_(std::exchange(other.handle_, nullptr)), lines_(std::move(other.lines_)) {}
  SharedObject& operator=(SharedObject other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(lines_, other.lines_);
    return *this;
  }
  ~SharedObject();

  // Loads exactly these bytes, as a new object with data of its own. Throws Fault. A debugger or profiler can only
  // read an object that has a file: `file`, if given, holds the same bytes and is loaded instead.
  static SharedObject load(std::string_view image, const std::string& file = "");

  // Bracket a fork, so that the child does not inherit a half-loaded object.
  static void pause_loading();
  static void resume_loading();

  explicit operator bool() const { return handle_ != nullptr; }

  // Null if the object has no such symbol.
  void* symbol(const char* name) const;

  // Empty unless it was compiled with line numbers.
  const std::vector<LineSpan>& lines() const { return lines_; }

 private:
  void* handle_ = nullptr;
  std::vector<LineSpan> lines_;
};

}  // namespace rvm::jit
