// How the toolchain's parts report that they could not do their job. A fault never leaves a worker thread.
#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace rvm::jit {

struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A file or folder that another user could change.
struct Untrusted : Fault {
  using Fault::Fault;
};

// A compiler that had to be killed for taking too long.
struct TimedOut : Fault {
  using Fault::Fault;
};

inline Fault system_fault(const char* action, const std::string& subject, int error = errno) {
  return Fault(std::string(action) + " " + subject + ": " + std::generic_category().message(error));
}

}  // namespace rvm::jit
