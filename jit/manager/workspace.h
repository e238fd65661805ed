// The private folder under TMPDIR in which the compiler works.
//
// A spawner creates it, so that from its first moment there is a process to remove it if rvm is killed.
#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "jit/manager/launch_environment.h"
#include "jit/manager/spawner.h"

namespace rvm::jit {

class Workspace {
 public:
  Workspace(const LaunchEnvironment& environment, bool keep) : environment_(environment), keep_(keep) {}
  ~Workspace();

  // Makes sure of the folder and the spawner, either of which may have been removed since the last job. Returns
  // whether this is the folder's first use. Throws Fault.
  bool prepare(Spawner& spawner);

  // These need a prepare() first.
  const std::string& folder() const { return folder_; }
  std::string path_of(const std::string& name) const { return folder_ + "/" + name; }
  void provide(const std::string& name, std::string_view contents);

 private:
  const LaunchEnvironment& environment_;
  bool keep_;
  std::mutex mutex_;
  std::string folder_;
};

}  // namespace rvm::jit
