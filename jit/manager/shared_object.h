// Machine code loaded into this process, and unloaded with its owner.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace rvm::jit {

class SharedObject {
 public:
  SharedObject() = default;
  SharedObject(SharedObject&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  SharedObject& operator=(SharedObject other) noexcept {
    std::swap(handle_, other.handle_);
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

 private:
  void* handle_ = nullptr;
};

}  // namespace rvm::jit
