// The Ruby thread's side of background compilation: when the workers start and stop, and what a fork does to them.
#include "jit/manager/compile_service.h"

#include <cstdio>

#include "jit/manager/job_queue.h"
#include "jit/manager/toolchain.h"
#include "jit/manager/workers.h"

namespace rvm::jit {

CompileService::CompileService(const JitOptions& options, std::string_view header, void (*notify)())
    : settings_(new ToolchainSettings{options, header, {}}), queue_(std::make_unique<JobQueue>(notify)) {}

CompileService::~CompileService() { shutdown(); }

void CompileService::warm_up() {
  if (workers_) return;
  queue_->request_warm_up();
  start();
}

const LaunchEnvironment& CompileService::environment() const { return settings_->environment; }

void CompileService::submit(UnitId id, std::vector<std::string> units, int level, double priority) {
  queue_->add(id, std::move(units), level, priority);
  start();
}

void CompileService::set_priority(UnitId id, double priority) { queue_->set_priority(id, priority); }
void CompileService::cancel(UnitId id) { queue_->cancel(id); }
void CompileService::wait_for(UnitId id) { queue_->wait_for(id); }
void CompileService::wait_for_any(std::chrono::milliseconds patience) { queue_->wait_for_any(patience); }
void CompileService::do_without_if_broken() { queue_->give_up_quietly(); }
size_t CompileService::pending_count() const { return queue_->pending_count(); }
bool CompileService::broken() const { return queue_->is_broken(); }

std::vector<CompileResult> CompileService::take_finished() {
  std::vector<CompileResult> results = queue_->take_finished();
  print_messages();
  return results;
}

void CompileService::do_without() {
  queue_->give_up_quietly();
  queue_->give_up("no compiler is wanted");
}

void CompileService::before_fork() {
  queue_->freeze();
  SharedObject::pause_loading();
}

void CompileService::after_fork_parent() {
  SharedObject::resume_loading();
  queue_->thaw();
}

// The threads did not survive the fork, and their locks, folder and spawners are the parent's. So the old objects are
// abandoned, not destroyed.
void CompileService::after_fork_child() {
  SharedObject::resume_loading();
  if (!workers_) return queue_->thaw();
  static_cast<void>(workers_.release());
  queue_ = queue_.release()->successor();
  if (pending_count() > 0) start();
}

void CompileService::shutdown() {
  queue_->close();
  workers_.reset();
  print_messages();
}

void CompileService::start() {
  if (!workers_ && queue_->is_open()) workers_ = std::make_unique<Workers>(*settings_, *queue_);
}

void CompileService::print_messages() {
  const std::string messages = queue_->take_messages();
  std::fwrite(messages.data(), 1, messages.size(), stderr);
}

}  // namespace rvm::jit
