// The compilation queue. Every method holds the one lock briefly; no file or process is touched under it.
#include "jit/manager/job_queue.h"

#include <chrono>
#include <limits>

namespace rvm::jit {

JobQueue::JobQueue(void (*notify)()) : notify_(notify) {}

void JobQueue::request_warm_up() {
  const std::lock_guard lock(mutex_);
  warm_up_ = std::make_shared<Job>();
  warm_up_->is_warm_up = true;
  warm_up_->priority = std::numeric_limits<double>::lowest();
  enqueue(warm_up_);
}

void JobQueue::add(UnitId id, std::vector<std::string> units, int level, double priority) {
  const std::lock_guard lock(mutex_);
  forget(id);
  if (!closed_because_.empty()) {
    fail(id);
    return notify_();
  }
  const auto job = std::make_shared<Job>();
  job->id = id;
  job->units = std::move(units);
  job->level = level;
  job->priority = priority;
  job->serial = ++last_serial_;
  pending_[id] = job;
  enqueue(job);
}

void JobQueue::set_priority(UnitId id, double priority) {
  const std::lock_guard lock(mutex_);
  const auto found = pending_.find(id);
  if (found == pending_.end()) return;
  const JobPointer& job = found->second;
  const bool is_waiting = line_.erase(job) != 0;
  job->priority = priority;
  if (is_waiting) line_.insert(job);
}

void JobQueue::cancel(UnitId id) {
  const std::lock_guard lock(mutex_);
  forget(id);
}

void JobQueue::wait_for(UnitId id) {
  set_priority(id, std::numeric_limits<double>::infinity());
  std::unique_lock lock(mutex_);
  job_ended_.wait(lock, [&] { return !pending_.contains(id); });
}

void JobQueue::wait_for_any(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  job_ended_.wait_for(lock, patience, [&] { return !finished_.empty(); });
}

size_t JobQueue::pending_count() {
  const std::lock_guard lock(mutex_);
  return pending_.size();
}

std::vector<CompileResult> JobQueue::take_finished() {
  const std::lock_guard lock(mutex_);
  return std::exchange(finished_, {});
}

std::string JobQueue::take_messages() {
  const std::lock_guard lock(mutex_);
  return std::exchange(messages_, {});
}

bool JobQueue::is_open() {
  const std::lock_guard lock(mutex_);
  return closed_because_.empty();
}

void JobQueue::close() {
  const std::lock_guard lock(mutex_);
  if (closed_because_.empty()) close_locked("the JIT has shut down");
}

std::unique_ptr<JobQueue> JobQueue::successor() {
  auto next = std::make_unique<JobQueue>(notify_);
  next->finished_ = std::move(finished_);
  next->closed_because_ = closed_because_;
  next->broken_ = is_broken();
  next->warns_ = warns_.load();
  next->last_serial_ = last_serial_;
  next->pending_ = std::move(pending_);
  for (const auto& [id, job] : next->pending_) next->enqueue(job);
  if (!next->finished_.empty()) notify_();
  return next;
}

JobQueue::JobPointer JobQueue::take() {
  std::unique_lock lock(mutex_);
  line_changed_.wait(lock, [&] { return !closed_because_.empty() || !line_.empty(); });
  if (!closed_because_.empty()) return nullptr;
  return line_.extract(line_.begin()).value();
}

void JobQueue::finish(const Job& job, CompileResult result) {
  const std::lock_guard lock(mutex_);
  if (job.abandoned) return;
  result.id = job.id;
  finished_.push_back(std::move(result));
  pending_.erase(job.id);
  job_ended_.notify_all();
  notify_();
}

void JobQueue::tell_user(std::string_view text) {
  const std::lock_guard lock(mutex_);
  messages_ += text;
  notify_();
}

void JobQueue::give_up(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  if (broken_.exchange(true)) return;
  if (warns_) messages_ += "rvm: warning: JIT disabled: " + reason + "\n";
  close_locked(reason);
  notify_();
}

void JobQueue::enqueue(const JobPointer& job) {
  line_.insert(job);
  line_changed_.notify_one();
}

void JobQueue::forget(UnitId id) {
  std::erase_if(finished_, [&](const CompileResult& result) { return result.id == id; });
  const auto entry = pending_.extract(id);
  if (!entry) return;
  entry.mapped()->abandoned = true;
  line_.erase(entry.mapped());
}

void JobQueue::fail(UnitId id) {
  CompileResult& result = finished_.emplace_back();
  result.id = id;
  result.failure = closed_because_;
}

void JobQueue::close_locked(const std::string& reason) {
  closed_because_ = reason;
  if (warm_up_) warm_up_->abandoned = true;
  for (const auto& [id, job] : pending_) {
    job->abandoned = true;
    fail(id);
  }
  pending_.clear();
  line_.clear();
  line_changed_.notify_all();
  job_ended_.notify_all();
}

}  // namespace rvm::jit
