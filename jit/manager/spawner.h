// A worker's handle on its spawner process.
//
// The compiler must be nobody's child, or the script's trap("CHLD") and Process.wait would see it. Each worker
// therefore has a detached process that runs commands for it, one at a time.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "jit/manager/compiler.h"
#include "jit/manager/files.h"

namespace rvm::jit {

class Spawner {
 public:
  Spawner() = default;
  ~Spawner() { stop(); }

  bool is_running() const;

  // Starts the process, which creates `folder` and, unless told to keep it, removes it in the end. Throws Fault.
  void start(const std::string& folder, bool keep, const std::vector<std::string>& environment);

  // Runs the command in that folder with its output in `log`, and returns its wait status. Kills it and throws if
  // it takes too long (TimedOut) or `abandoned` becomes true (Fault).
  int run(const Command& command, const std::string& log, unsigned timeout_seconds, const std::atomic<bool>& abandoned);

 private:
  std::optional<int> receive(int milliseconds);
  void stop();

  Descriptor socket_;
};

}  // namespace rvm::jit
