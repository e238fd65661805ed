// The steps from a job's C text to a loaded object: header, compiler, loader. Any worker may call them.
//
// Nothing here touches the Ruby heap, and a failure costs only the job.
#pragma once

#include <atomic>
#include <string>

#include "jit/manager/code_store.h"
#include "jit/manager/compiler.h"
#include "jit/manager/job_queue.h"
#include "jit/manager/workspace.h"

namespace rvm::jit {

struct ToolchainSettings {
  JitOptions options;
  std::string_view header;
  LaunchEnvironment environment;
};

class Toolchain {
 public:
  struct Product {
    SharedObject object;
    std::string image;
  };

  // Finds the compiler and opens the store. Throws Fault if there is no compiler.
  Toolchain(const ToolchainSettings& settings, JobQueue& queue);

  // These throw Fault.
  void warm_up(Spawner& spawner, const Job& job);
  Product build(Spawner& spawner, const Job& job);
  void build_empty_unit(Spawner& spawner, const Job& job);

 private:
  enum class HeaderState { Plain, BeingPrepared, Precompiled, Unusable };

  // A precompiled header carries the flags it was built with, so each optimisation level has its own.
  struct Level {
    std::string key;  // The digest of all that goes into the precompiled header.
    std::atomic<HeaderState> header = HeaderState::Plain;
    std::atomic<bool> was_used = false;
  };

  Level& level_of(const Job& job) { return levels_[job.level > 1]; }

  void open_store();
  void prepare_workspace(Spawner& spawner);
  void precompile_header(Spawner& spawner, const Job& job, bool may_compile);
  Product compile(Spawner& spawner, const Job& job, std::string_view source, const std::string& header,
                  unsigned timeout_seconds);
  void run(Spawner& spawner, const Job& job, const Command& command, unsigned timeout_seconds);

  const ToolchainSettings& settings_;
  const JitOptions& options_;
  JobQueue& queue_;
  const Compiler compiler_;
  const unsigned timeout_seconds_;
  Workspace workspace_;
  std::unique_ptr<CodeStore> store_;
  Level levels_[2];
};

}  // namespace rvm::jit
