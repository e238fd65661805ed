// An open folder, of the system's or among the packed files. Its functions fail as those of <dirent.h> do.
#pragma once

#include <dirent.h>

#include <optional>
#include <string_view>
#include <vector>

namespace rvm::packed {

class Listing {
 public:
  struct Item {
    std::string_view name;
    unsigned char type;  // Such as DT_DIR.
  };

  Listing() = default;
  Listing(const Listing&) = delete;
  ~Listing() { close(); }

  int open(const char* path);
  int adopt(int descriptor);
  int close();
  bool is_open() const { return handle_ != nullptr || !items_.empty(); }

  std::optional<Item> next();  // It lasts until the next call.
  long position() const;
  void seek(long position);
  void rewind();
  int descriptor() const;  // A packed folder has none.

 private:
  DIR* handle_ = nullptr;
  std::vector<Item> items_;
  size_t position_ = 0;
};

}  // namespace rvm::packed
