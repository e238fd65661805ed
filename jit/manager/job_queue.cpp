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
  enqueue(kCompile, warm_up_);
}

CompileResult JobQueue::look_up(std::string unit, int level) {
  constexpr std::chrono::milliseconds kPatienceWithDisk(250);
  const auto look = std::make_shared<Job>();
  look->units.push_back(std::move(unit));
  look->level = level;
  std::unique_lock lock(mutex_);
  // Someone is still waiting, so the disk has hung.
  if (!closed_because_.empty() || !lines_[kLookUp].empty()) return {};
  enqueue(kLookUp, look);
  job_ended_.wait_for(lock, kPatienceWithDisk, [&] { return look->found || !closed_because_.empty(); });
  return std::move(look->found).value_or(CompileResult());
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
  enqueue(kCompile, job);
}

void JobQueue::set_priority(UnitId id, double priority) {
  const std::lock_guard lock(mutex_);
  const auto found = pending_.find(id);
  if (found == pending_.end()) return;
  const JobPointer& job = found->second;
  const bool is_waiting = lines_[kCompile].erase(job) != 0;
  job->priority = priority;
  if (is_waiting) lines_[kCompile].insert(job);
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
  next->last_serial_ = last_serial_;
  next->pending_ = std::move(pending_);
  for (const auto& [id, job] : next->pending_) next->enqueue(kCompile, job);
  if (!next->finished_.empty()) notify_();
  return next;
}

JobQueue::JobPointer JobQueue::take(Line line) {
  std::unique_lock lock(mutex_);
  line_changed_[line].wait(lock, [&] { return !closed_because_.empty() || !lines_[line].empty(); });
  if (!closed_because_.empty()) return nullptr;
  return lines_[line].extract(lines_[line].begin()).value();
}

void JobQueue::answer(Job& look, CompileResult result) {
  const std::lock_guard lock(mutex_);
  look.found = std::move(result);
  job_ended_.notify_all();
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
  messages_ += "rvm: warning: JIT disabled: " + reason + "\n";
  close_locked(reason);
  notify_();
}

void JobQueue::enqueue(Line line, const JobPointer& job) {
  lines_[line].insert(job);
  line_changed_[line].notify_one();
}

void JobQueue::forget(UnitId id) {
  std::erase_if(finished_, [&](const CompileResult& result) { return result.id == id; });
  const auto entry = pending_.extract(id);
  if (!entry) return;
  entry.mapped()->abandoned = true;
  lines_[kCompile].erase(entry.mapped());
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
  for (auto& line : lines_) line.clear();
  for (auto& changed : line_changed_) changed.notify_all();
  job_ended_.notify_all();
}

}  // namespace rvm::jit
