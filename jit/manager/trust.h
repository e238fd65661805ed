// Whether another user could change a file that rvm is about to run or load code from.
#pragma once

#include <string>

namespace rvm::jit {

enum class Sharing {
  Private,  // Only its owner may write to it.
  Sticky,   // Others may add entries but not replace ours, as in /tmp.
};

// Returns the path with links resolved, which is the one to use from then on. Throws Untrusted unless it and every
// folder above it are safe from other users, and Fault if it is missing. `role` names it in the message.
std::string trusted_path(const std::string& path, const char* role, Sharing sharing = Sharing::Private);

}  // namespace rvm::jit
