// What a shared object needs from others, read from its file before anything of it runs.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace rvm::capi {

struct Imports {
  struct Name {
    std::string text;
    bool is_variable;  // Known only if the linker saw the library that has it.
  };

  std::vector<std::string> libraries;
  std::vector<Name> names;
  bool is_cut_short = false;
};

// rvm stands in for this library.
inline bool is_libruby(const std::string& name) { return name.starts_with("libruby.") || name.starts_with("libruby-"); }

// Nothing if it is no shared object for this machine. The system's loader will say what it is.
std::optional<Imports> read_imports(const std::string& path);
std::optional<Imports> read_imports(int descriptor);

}  // namespace rvm::capi
