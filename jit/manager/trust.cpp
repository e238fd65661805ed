// Ownership and permission checks. Root and the user are trusted; nobody else is.
#include "jit/manager/trust.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "jit/manager/fault.h"

namespace rvm::jit {
namespace {

bool is_safe(const std::string& path, Sharing sharing, bool is_ancestor) {
  struct stat status;
  if (lstat(path.c_str(), &status) != 0) return false;
  if (status.st_uid != 0 && status.st_uid != geteuid()) return false;
  if (sharing == Sharing::Sticky && S_ISDIR(status.st_mode) && (status.st_mode & S_ISVTX)) return true;
  // Where each user has a group of their own, a umask of 002 leaves the folders in their home group-writable.
  const bool own_group = is_ancestor && status.st_gid == getegid() && getegid() == geteuid();
  return (status.st_mode & (own_group ? S_IWOTH : S_IWOTH | S_IWGRP)) == 0;
}

}  // namespace

std::string trusted_path(const std::string& path, const char* role, Sharing sharing) {
  char buffer[PATH_MAX];
  if (!realpath(path.c_str(), buffer)) throw system_fault("cannot use", fmt::format("{} {}", role, path));
  std::string resolved = buffer;

  const auto refusal = [&](const std::string& culprit) {
    return Untrusted(fmt::format("refusing {} {}: another user can write to {}", role, path, culprit));
  };
  if (!is_safe(resolved, sharing, false)) throw refusal(resolved);
  for (size_t slash = 0; slash != std::string::npos; slash = resolved.find('/', slash + 1)) {
    const std::string ancestor = resolved.substr(0, slash + 1);
    if (!is_safe(ancestor, Sharing::Sticky, true)) throw refusal(ancestor);
  }
  return resolved;
}

}  // namespace rvm::jit
