// Lays out a packed executable. The same parts give the same bytes.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rvm::packer {

struct Part {
  std::string_view contents;
  bool is_executable = false;
};

struct Parts {
  std::string_view runtime;                // rvm's own file.
  std::vector<std::string_view> preloads;  // At most `most_preloads()`.
  std::map<std::string, Part> entries;     // The folders above the files are added.
  bool has_extensions;
};

size_t most_preloads();
std::string write_executable(const Parts& parts);

}  // namespace rvm::packer
