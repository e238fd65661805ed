// Waiting for a lock, a queue or a thread, with or without a fiber scheduler.
#pragma once

#include "runtime/heap/heap.h"

namespace rvm {

class Fiber;

// Nil unless the thread has a scheduler and the running fiber is non-blocking.
Value current_fiber_scheduler();
bool scheduler_has_hook(Symbol name);
// The fibers that wait for this IO through a scheduler raise IOError.
void interrupt_scheduled_waits(Value stream);
Value time_left(double deadline);  // As a scheduler takes it: seconds, or nil for ever.

// The fibers that wait for one heap object, its `blocker`, in the order that they came. Their entries lie on their
// own stacks, which tracing the list keeps alive.
class WaitList {
 public:
  // Keeps the running fiber in the list until it is woken or this goes out of scope.
  class Entry {
   public:
    Entry(WaitList& list, const HeapObject& blocker);
    Entry(const Entry&) = delete;
    ~Entry() { leave(); }

    bool was_woken() const { return list_ == nullptr; }

   private:
    friend class WaitList;
    void leave();

    WaitList* list_;
    Entry* previous_;
    Entry* next_ = nullptr;
    Fiber* fiber_;
    bool is_scheduled_;
  };

  // Until it is woken or the deadline passes. May return early. One that is woken and then interrupted wakes the next.
  void wait(const HeapObject& blocker, double deadline);
  void wake_one(const HeapObject& blocker) {
    if (first_ != nullptr) wake_first(blocker);
  }
  void wake_all(const HeapObject& blocker);

  long size();
  void trace(Tracer& tracer) const;

 private:
  void drop_the_dead();
  void wake_first(const HeapObject& blocker);

  Entry* first_ = nullptr;
  Entry* last_ = nullptr;
  long size_ = 0;
};

void define_waiters();

}  // namespace rvm
