// All that the Ruby thread and the workers share: jobs going out, and results and messages coming back.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>

#include "jit/manager/compile_service.h"

namespace rvm::jit {

struct Job {
  UnitId id = 0;
  std::vector<std::string> units;
  int level = 1;
  double priority = 0;  // Read and written under the queue's lock.
  uint64_t serial = 0;
  bool is_warm_up = false;  // Only precompiles the header, and has no result.
  std::atomic<bool> abandoned = false;
};

class JobQueue {
 public:
  using JobPointer = std::shared_ptr<Job>;

  explicit JobQueue(void (*notify)());

  // For the Ruby thread.
  void request_warm_up();
  void add(UnitId id, std::vector<std::string> units, int level, double priority);
  void set_priority(UnitId id, double priority);
  void cancel(UnitId id);
  void wait_for(UnitId id);
  void wait_for_any(std::chrono::milliseconds patience);
  void give_up_quietly() { warns_ = false; }
  size_t pending_count();
  std::vector<CompileResult> take_finished();
  std::string take_messages();
  bool is_open();
  bool is_broken() const { return broken_; }
  void close();

  // Around a fork. The child calls successor() on the frozen queue for a new one with the same jobs and results.
  void freeze() { mutex_.lock(); }
  void thaw() { mutex_.unlock(); }
  std::unique_ptr<JobQueue> successor();

  // For the workers. take() blocks, and returns null once the queue is closed.
  JobPointer take();
  void finish(const Job& job, CompileResult result);
  void tell_user(std::string_view text);
  // Fails every job, now and from now on, with one warning.
  void give_up(const std::string& reason);

 private:
  struct MostUrgentFirst {
    bool operator()(const JobPointer& left, const JobPointer& right) const {
      return left->priority != right->priority ? left->priority > right->priority : left->serial < right->serial;
    }
  };

  void enqueue(const JobPointer& job);
  void forget(UnitId id);
  void fail(UnitId id);
  void close_locked(const std::string& reason);

  void (*notify_)();
  std::mutex mutex_;
  std::condition_variable line_changed_;
  std::condition_variable job_ended_;
  std::set<JobPointer, MostUrgentFirst> line_;
  std::unordered_map<UnitId, JobPointer> pending_;
  JobPointer warm_up_;
  std::vector<CompileResult> finished_;
  std::string messages_;
  std::string closed_because_;
  std::atomic<bool> broken_ = false;
  std::atomic<bool> warns_ = true;
  uint64_t last_serial_ = 0;
};

}  // namespace rvm::jit
