// The folder in which machine code, records and precompiled headers are kept between runs, and shared between
// processes.
//
// An entry is one file, named by the SHA-256 of its kind, its key and rvm's build, so another build never finds it. It
// holds a checksum and then its contents. It appears whole or not at all, so processes need no locks. An entry that
// cannot be read or written is simply a miss.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jit/manager/files.h"
#include "jit/manager/launch_environment.h"
#include "jit/options.h"

namespace rvm::jit {

// The SHA-256, in hexadecimal, of a sequence of texts. Where one ends and the next begins is part of it.
std::string digest(std::initializer_list<std::string_view> parts);

// Empty if the user has no cache folder, and has chosen none.
std::string store_folder(const JitOptions& options, const LaunchEnvironment& environment);
uint64_t store_capacity(const JitOptions& options);

class CodeStore {
 public:
  enum class Kind : uint8_t {
    Header,
    Library,
    Shelf,
    Foreign,  // Damaged, or of another build.
  };

  enum class Creation : uint8_t {
    None,
    Private,
    Shareable,  // New entries are as readable as the folder, and a new folder is as the umask has it.
  };

  // A store that is trained in a folder of the user's choice is meant to be handed on.
  static Creation creation_for(const JitOptions& options) {
    return options.trains && !options.store_folder.empty() ? Creation::Shareable : Creation::Private;
  }

  // Null if the folder is not there, and is not to be created. Throws Untrusted or Fault.
  static std::unique_ptr<CodeStore> open(const std::string& folder, uint64_t capacity, Creation creation);

  // A store that is no folder, and cannot be written. The function gives an entry's bytes by its name.
  using Reader = std::optional<std::string> (*)(std::string_view name);
  static std::unique_ptr<CodeStore> read_only(Reader reader);

  bool contains(Kind kind, std::string_view key) const;
  std::optional<std::string> read(Kind kind, std::string_view key) const;
  bool write(Kind kind, std::string_view key, std::string_view contents);

  // The contents of a foreign entry are empty. Reading in this way does not count as a use.
  void each_entry(const std::function<void(Kind kind, uint64_t size, std::string_view contents)>& visit) const;
  std::vector<std::string> paths_to_ship() const;  // Of the entries that serve a process without a compiler.
  bool clear();                                    // False if an entry could not be removed.

  // Empty while another process holds it. It only keeps processes from doing the same work.
  Descriptor try_lock() const;

 private:
  CodeStore(std::string folder, uint64_t capacity, unsigned entry_mode)
      : folder_(std::move(folder)), capacity_(capacity), entry_mode_(entry_mode) {}

  std::string path_of(Kind kind, std::string_view key) const;
  uint64_t evict();

  std::string folder_;
  uint64_t capacity_;
  unsigned entry_mode_;
  Reader reader_ = nullptr;
  std::mutex mutex_;
  uint64_t room_ = 0;  // Bytes that may be written before the folder is measured again.
};

}  // namespace rvm::jit
