// Descriptors and whole files, as the toolchain uses them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace rvm::jit {

// No compiler may write a larger file, and none is read.
constexpr size_t kLargestFile = size_t{128} << 20;

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }
  bool write(std::string_view bytes) const;

 private:
  int number_;
};

bool exists(const std::string& path);

// Empty unless the path is a readable regular file.
std::optional<std::string> read_file(const std::string& path);

// Throws Fault.
void write_file(const std::string& path, std::string_view bytes);

void remove_folder(const std::string& path);

// Text that changes whenever the file is replaced or written to. Throws Fault.
std::string file_identity(const std::string& path);

}  // namespace rvm::jit
