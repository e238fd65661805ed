// Turns C text into loaded machine code, in the background.
//
// Only the Ruby thread calls this class. Whatever goes wrong in the toolchain comes back as a failed result, or as
// broken(); nothing throws. Messages for the user are printed by take_finished() and shutdown().
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "jit/manager/launch_environment.h"
#include "jit/manager/shared_object.h"
#include "jit/options.h"

namespace rvm::jit {

class JobQueue;
class Workers;
struct ToolchainSettings;

using UnitId = uint64_t;

struct CompileResult {
  UnitId id = 0;
  SharedObject object;      // Empty on failure.
  std::string image;        // The bytes that it was loaded from.
  std::string failure;      // One line.
  double milliseconds = 0;  // Spent compiling and loading, without the time in the queue.
};

class CompileService {
 public:
  // Starts nothing, but notes the environment and working folder: construct it before the script can change them.
  // `header` must outlive the service. `notify` is called, on any thread, when take_finished() has work to do.
  CompileService(const JitOptions& options, std::string_view header, void (*notify)());
  ~CompileService();

  // Has the header precompiled, unless the store already holds it.
  void warm_up();

  const LaunchEnvironment& environment() const;

  // The units go in one file, each with its index in the macro RVM_POSITION.
  // `level` is 1 or 2. The highest priority goes first, and the oldest among equals. Replaces any job with this id.
  void submit(UnitId id, std::vector<std::string> units, int level, double priority);
  void set_priority(UnitId id, double priority);
  // No result will come for this id. A compiler that is working on it is killed.
  void cancel(UnitId id);
  // Returns once take_finished() has the result, or at once if there is no such job.
  void wait_for(UnitId id);
  void wait_for_any(std::chrono::milliseconds patience);
  // Jobs queued or being compiled.
  size_t pending_count() const;
  std::vector<CompileResult> take_finished();

  // There is no working compiler. Every job fails at once, and the user gets one warning.
  bool broken() const;
  // Leaves that warning out.
  void do_without_if_broken();
  void do_without();  // As if it were.

  // Call around fork(). Both processes go on to finish the pending jobs. exec() needs no preparation.
  void before_fork();
  void after_fork_parent();
  void after_fork_child();

  // Kills running compilers, drops pending jobs and removes the temporary files. Loaded objects stay loaded.
  void shutdown();

 private:
  void start();
  void print_messages();

  std::unique_ptr<const ToolchainSettings> settings_;
  std::unique_ptr<JobQueue> queue_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace rvm::jit
