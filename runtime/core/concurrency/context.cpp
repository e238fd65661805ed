// Switching native stacks.
#include <boost/context/detail/fcontext.hpp>

#include "runtime/core/concurrency/carriers.h"
#include "runtime/core/concurrency/fiber.h"
#include "runtime/core/concurrency/thread.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/call.h"

namespace rvm {
namespace {

namespace boost_context = boost::context::detail;

void arrive(boost_context::transfer_t transfer) { arrive_from(static_cast<Fiber*>(transfer.data), transfer.fctx); }

void enter(boost_context::transfer_t transfer) {
  arrive(transfer);
  running_fiber->start();
}

}  // namespace

Fiber* running_fiber = nullptr;
StackSize fiber_stack_size = StackSize::Fiber;

Fiber::~Fiber() { release_stacks(own_stacks, stack_size); }

void Fiber::trace(Tracer& tracer) {
  tracer.mark(thread);
  tracer.mark(resumer);
  tracer.mark(resumed);
  tracer.mark(body);
  tracer.mark({{specials, caught, locals, storage}});
  if (this != running_fiber && top_frame() != nullptr) stacks->trace(tracer);
}

RvmLink* Fiber::top_frame() const {
  if (this == running_fiber) return rvm_machine.frame;
  return state == State::Terminated ? nullptr : stacks->frame;
}

void Fiber::prepare(StackSize size, void (*entry)(), Module* failure) {
  stack_size = size;
  if (!acquire_stacks(own_stacks, size)) {
    heap::collect(heap::Collection::Major);
    if (!acquire_stacks(own_stacks, size)) raise_error(failure, "can't allocate a stack: Cannot allocate memory");
  }
  start = entry;
  context = boost_context::make_fcontext(own_stacks.native_high, own_stacks.native_high - own_stacks.native_low, enter);
}

// A context is the address of the saved registers, at the very top of the stack that was left.
void arrive_from(Fiber* previous, void* left) {
  if (previous == nullptr) {
    running_carrier->idle_context = left;
    return;
  }
  previous->context = left;
  previous->stacks->native_top = left;
  if (previous->state == Fiber::State::Terminated) release_stacks(previous->own_stacks, previous->stack_size);
}

Fiber& make_running(Fiber& target, const void* native_top) {
  Fiber& source = *std::exchange(running_fiber, &target);
  const FiberSpecials specials = std::exchange(fiber_specials, {target.body, target.specials, target.caught});
  source.specials = specials.extras;
  source.caught = specials.caught;
  source.write_barrier_for_all();
  target.write_barrier_for_all();
  target.state = Fiber::State::Running;
  target.thread->write_barrier(target.thread->fiber = &target);
  switch_stacks(*target.stacks, native_top);
  return source;
}

void switch_to(Fiber& target) {
  Fiber& source = make_running(target, __builtin_frame_address(0));
  const Thread& thread = *target.thread;
  if (thread.is_bound() && thread.carrier != running_carrier) return go_on_with(*thread.carrier, source);
  arrive(boost_context::jump_fcontext(target.context, &source));
}

void run_on_large_stack(const std::function<void()>& action) {
  if (running_fiber->stacks != &running_fiber->own_stacks) return action();
  static const std::function<void()>* handed_over;
  static Value result;
  const auto entry = [] {
    result = protect([&work = *handed_over] { return work(), Value::nil(); });
    running_fiber->state = Fiber::State::Terminated;
    switch_to(*running_fiber->resumer);
  };
  auto& helper = make<Fiber>(*classes.Fiber);
  helper.thread = &current_thread();
  helper.resumer = running_fiber;
  helper.prepare(StackSize::Large, entry, classes.NoMemoryError);
  handed_over = &action;
  switch_to(helper);
  checked(result);
}

}  // namespace rvm
