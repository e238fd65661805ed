// What each of the JIT's threads does with a job, and how a bad unit is told from a bad compiler.
#include "jit/manager/workers.h"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>

#include "jit/manager/fault.h"

namespace rvm::jit {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kStackSize = size_t{1} << 20;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// Threads started by the caller afterwards share its new table. ThreadSanitizer assumes one table for a process.
void leave_descriptor_table() {
#ifndef __SANITIZE_THREAD__
  if (close_range(0, ~0U, CLOSE_RANGE_UNSHARE) != 0) return;
  for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; ++standard) open("/dev/null", O_RDWR);
#endif
}

}  // namespace

Workers::Workers(const ToolchainSettings& settings, JobQueue& queue) : settings_(settings), queue_(queue) {
  leader_ = start_thread<&Workers::lead>();
}

Workers::~Workers() {
  if (leader_) pthread_join(*leader_, nullptr);
}

template <void (Workers::*Body)()>
void Workers::serve() {
  try {
    (this->*Body)();
  } catch (const std::exception& error) {
    queue_.give_up(error.what());
  }
}

template <void (Workers::*Body)()>
std::optional<pthread_t> Workers::start_thread() {
  const auto run = [](void* argument) -> void* {
    static_cast<Workers*>(argument)->serve<Body>();
    return nullptr;
  };
  sigset_t all_signals;
  sigfillset(&all_signals);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  pthread_attr_setsigmask_np(&attributes, &all_signals);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, run, this);
  pthread_attr_destroy(&attributes);
  if (error == 0) return thread;
  queue_.give_up(system_fault("cannot start", "a thread", error).what());
  return std::nullopt;
}

void Workers::lead() {
  pthread_setname_np(pthread_self(), "rvm-jit");
  leave_descriptor_table();
  toolchain_.emplace(settings_, queue_);

  std::vector<std::optional<pthread_t>> compilers(settings_.options.threads.value_or(1) - 1);
  for (auto& thread : compilers) thread = start_thread<&Workers::serve_compiler>();
  serve<&Workers::serve_compiler>();
  for (const auto& thread : compilers) {
    if (thread) pthread_join(*thread, nullptr);
  }
  toolchain_.reset();
}

void Workers::serve_compiler() {
  Spawner spawner;
  while (const JobQueue::JobPointer job = queue_.take()) {
    if (job->is_warm_up) {
      toolchain_->warm_up(spawner, *job);
    } else {
      compile(spawner, *job);
    }
  }
}

void Workers::compile(Spawner& spawner, const Job& job) {
  const Clock::time_point start = Clock::now();
  CompileResult result;
  try {
    Toolchain::Product product = toolchain_->build(spawner, job);
    result.object = std::move(product.object);
    result.image = std::move(product.image);
  } catch (const std::exception& error) {
    result.failure = error.what();
    check_compiler_works(spawner, job);
  }
  result.milliseconds = milliseconds_since(start);
  queue_.finish(job, std::move(result));
}

// A unit can fail on its own account. The compiler is to blame only if it cannot build an empty one either.
void Workers::check_compiler_works(Spawner& spawner, const Job& failed) {
  try {
    if (!failed.abandoned) toolchain_->build_empty_unit(spawner, failed);
  } catch (const std::exception& error) {
    if (!failed.abandoned) queue_.give_up(error.what());
  }
}

}  // namespace rvm::jit
