// Mutex. A fiber owns it, and its thread remembers it so that dying releases it.
#pragma once

#include "runtime/core/concurrency/thread.h"

namespace rvm {

class Mutex : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Thread::Mutex";

  void trace(Tracer& tracer) const {
    tracer.mark(owner_);
    waiters_.trace(tracer);
  }

  bool is_locked() const { return owner_ != nullptr; }
  bool is_owned() const { return owner_ == running_fiber; }

  bool try_lock();
  void lock();
  void unlock();
  void abandon();  // For a dead owner.
  // Whether it was woken. The mutex is held again however this ends.
  bool sleep(Value duration);

 private:
  Fiber* owner_ = nullptr;
  WaitList waiters_;
};

}  // namespace rvm
