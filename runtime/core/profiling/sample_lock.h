// Keeps the sampler's signal away from the samples and the map of machine code while they change.
//
// The signal may come in a thread that is in a blocking call while another runs Ruby. It never waits: if the lock is
// taken, its time goes to the thread's next sample.
#pragma once

#include <sched.h>

#include <atomic>

namespace rvm::profiling {

class SampleLock {
 public:
  bool try_lock() { return !is_taken_.exchange(true); }
  void lock() {
    while (!try_lock()) sched_yield();
  }
  void unlock() { is_taken_ = false; }

 private:
  std::atomic<bool> is_taken_ = false;
};

inline SampleLock sample_lock;

}  // namespace rvm::profiling
