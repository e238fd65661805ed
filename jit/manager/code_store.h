// Machine code and precompiled headers, kept between runs and shared between processes.
//
// An entry is one file, named by the SHA-256 of everything that went into it, and holding a checksum and then its
// contents. It appears whole or not at all, so processes need no locks. An entry that cannot be read or written is
// simply a miss.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace rvm::jit {

// The SHA-256, in hexadecimal, of a sequence of texts. Where one ends and the next begins is part of it.
std::string digest(std::initializer_list<std::string_view> parts);

class CodeStore {
 public:
  // Creates the folder if need be. Throws Untrusted or Fault.
  CodeStore(const std::string& folder, uint64_t capacity);

  bool contains(const std::string& key) const;
  bool was_ever_read(const std::string& key) const;
  std::optional<std::string> read(const std::string& key) const;
  void write(const std::string& key, std::string_view contents);

 private:
  std::string path_of(const std::string& key) const { return folder_ + "/" + key; }
  uint64_t evict();

  std::string folder_;
  uint64_t capacity_;
  std::mutex mutex_;
  uint64_t room_ = 0;  // Bytes that may be written before the folder is measured again.
};

}  // namespace rvm::jit
