// The JIT's threads: one for each compiler that may run at a time.
//
// They are invisible to the script. They block every signal, and they have a descriptor table of their own, which
// the script cannot close, a fork does not inherit and an exec destroys.
#pragma once

#include <pthread.h>

#include <optional>

#include "jit/manager/job_queue.h"
#include "jit/manager/toolchain.h"

namespace rvm::jit {

class Workers {
 public:
  Workers(const ToolchainSettings& settings, JobQueue& queue);
  // The queue must have been closed.
  ~Workers();

 private:
  template <void (Workers::*Body)()>
  void serve();
  template <void (Workers::*Body)()>
  std::optional<pthread_t> start_thread();

  void lead();
  void serve_compiler();
  void compile(Spawner& spawner, const Job& job);
  void check_compiler_works(Spawner& spawner, const Job& failed);

  const ToolchainSettings& settings_;
  JobQueue& queue_;
  std::optional<Toolchain> toolchain_;
  std::optional<pthread_t> leader_;
};

}  // namespace rvm::jit
