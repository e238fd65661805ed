// The Ruby files of the core library, compiled to stack code at build time and embedded in the binary.
#pragma once

#include <span>
#include <string_view>

namespace rvm {

struct EmbeddedFile {
  std::string_view path;  // Below runtime/, as "core/collection/set.rb".
  std::string_view serialised;
  bool run_at_boot;
};

std::span<const EmbeddedFile> embedded_files();

}  // namespace rvm
