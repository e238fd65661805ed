// The copy of the environment that the toolchain works from.
#include "jit/manager/launch_environment.h"

#include <unistd.h>

#include <algorithm>
#include <climits>

namespace rvm::jit {
namespace {

constexpr std::string_view kWithheld[] = {
    "CCC_OVERRIDE_OPTIONS", "COMPILER_PATH", "CPATH",        "C_INCLUDE_PATH",      "DEPENDENCIES_OUTPUT",
    "GCC_EXEC_PREFIX",      "LD_RUN_PATH",   "LIBRARY_PATH", "SUNPRO_DEPENDENCIES", "TMPDIR",
};

std::string_view name_of(std::string_view entry) { return entry.substr(0, entry.find('=')); }

}  // namespace

LaunchEnvironment::LaunchEnvironment() {
  for (char** entry = environ; entry && *entry; ++entry) entries_.emplace_back(*entry);
  char buffer[PATH_MAX];
  if (getcwd(buffer, sizeof buffer)) working_folder_ = buffer;
}

std::string LaunchEnvironment::variable(std::string_view name, std::string_view otherwise) const {
  for (const std::string& entry : entries_) {
    if (name_of(entry) == name && entry.size() > name.size() + 1) return entry.substr(name.size() + 1);
  }
  return std::string(otherwise);
}

std::string LaunchEnvironment::absolute(std::string_view path) const {
  return (path.starts_with('/') ? "" : working_folder_ + "/").append(path);
}

std::vector<std::string> LaunchEnvironment::for_compiler(const std::string& temp_folder) const {
  std::vector<std::string> entries = {"TMPDIR=" + temp_folder};
  for (const std::string& entry : entries_) {
    if (std::ranges::count(kWithheld, name_of(entry)) == 0) entries.push_back(entry);
  }
  return entries;
}

}  // namespace rvm::jit
