// Fibers: a pair of stacks, and the switch from one to another. A thread is a tree of them.
#pragma once

#include <functional>

#include "runtime/core/concurrency/stacks.h"

namespace rvm {

class Thread;

// One running `catch`, on the native stack.
struct CatchFrame {
  Value tag;
  CatchFrame* outer;
};

class Fiber : public Native {
 public:
  static constexpr const char* kName = "Fiber";
  static constexpr bool kHasBarriers = true;  // Its stacks change only while it runs, and leaving it is the barrier.
  enum class State : uint8_t { Uninitialised, Created, Running, Suspended, Terminated };

  ~Fiber();
  void trace(Tracer& tracer);

  // Gives it stacks, on which `entry` will run when it is first switched to. Raises `failure` if there is no room.
  void prepare(StackSize size, void (*entry)(), Module* failure);
  RvmLink* top_frame() const;  // Null unless it has started and is alive.

  State state = State::Uninitialised;
  bool blocking = false;
  bool yielded = false;  // It is waiting in Fiber.yield.
  bool killed = false;
  StackSize stack_size = StackSize::Fiber;
  Thread* thread = nullptr;
  Fiber* resumer = nullptr;
  Fiber* resumed = nullptr;  // The fiber that it is waiting for.
  Value body;
  Value specials;  // These two are its FiberSpecials, while it is not running.
  Value caught;
  Field locals;  // These two are nil or a Hash: Thread#[] and Fiber[].
  Field storage;
  CatchFrame* catches = nullptr;

  ExecutionStacks own_stacks;
  ExecutionStacks* stacks = &own_stacks;  // The main fiber's belong to the interpreter.
  void* context = nullptr;
  void (*start)() = nullptr;
};

extern Fiber* running_fiber;
inline Fiber& current_fiber() { return *running_fiber; }

// Returns when some fiber switches back. If the running one is Terminated, its stacks are released.
void switch_to(Fiber& target);

// The two halves of that, for carriers.cpp. The first does all but change the native stack, and returns the fiber that
// ran until now. The second follows every jump: `left` is the context of `previous`, or if that is null of a carrier.
Fiber& make_running(Fiber& target, const void* native_top);
void arrive_from(Fiber* previous, void* left);

extern StackSize fiber_stack_size;  // For those that are yet to start.

// In the child of a fork: the program ends when the running fiber does.
void make_running_fiber_root();

// For native code that recurses without checking, within a bound that only the main fiber has room for.
void run_on_large_stack(const std::function<void()>& action);

// Storage for a new fiber: a copy of the running one's, or of what a program gives.
Value inherited_storage();
Value checked_storage(Value given);

void define_fibers();

}  // namespace rvm
