// Naming, checking and removing the compiler's private folder.
#include "jit/manager/workspace.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "jit/manager/fault.h"
#include "jit/manager/files.h"
#include "jit/manager/trust.h"

namespace rvm::jit {
namespace {

constexpr const char* kRole = "the temporary folder";

}  // namespace

Workspace::~Workspace() {
  if (!folder_.empty() && !keep_) remove_folder(folder_);
}

bool Workspace::prepare(Spawner& spawner) {
  const std::lock_guard lock(mutex_);
  const bool is_first_use = folder_.empty();
  std::string folder = folder_;
  if (is_first_use) {
    const std::string parent = environment_.absolute(environment_.variable("TMPDIR", "/tmp"));
    folder = fmt::format("{}/rvm-{}-{:08x}{:08x}", trusted_path(parent, kRole, Sharing::Sticky), getpid(), arc4random(),
                         arc4random());
  }
  if (!spawner.is_running() || !exists(folder)) spawner.start(folder, keep_, environment_.for_compiler(folder));
  if (trusted_path(folder, kRole) != folder)
    throw Untrusted(fmt::format("refusing {} {}: it is a link", kRole, folder));
  if (is_first_use) folder_ = folder;
  return is_first_use;
}

// Writes the file unless it is there already.
void Workspace::provide(const std::string& name, std::string_view contents) {
  const std::lock_guard lock(mutex_);
  if (!exists(path_of(name))) write_file(path_of(name), contents);
}

}  // namespace rvm::jit
