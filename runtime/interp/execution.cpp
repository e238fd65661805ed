#include "runtime/interp/execution.h"

#include <sys/mman.h>

#include <algorithm>
#include <boost/context/detail/fcontext.hpp>
#include <cstdio>

#include "runtime/interp/call.h"
#include "runtime/interp/interpreter.h"
#include "runtime/interp/invoke.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/polls.h"
#include "runtime/interp/sanitizer.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

namespace context = boost::context::detail;

constexpr size_t kMainNativeBytes = 16 << 20;
constexpr size_t kMainRegisterBytes = 4 << 20;
// What is left below the limit for native code, and for raising SystemStackError.
constexpr ptrdiff_t kMostNativeHeadroom = 256 << 10;
// An exit from compiled code pushes its frames before the overflow is raised, so that their `ensure` clauses run.
constexpr ptrdiff_t kRegisterHeadroom = 16 << 10;

ExecutionStacks main_stacks;
ExecutionStacks* running = &main_stacks;

void trace_activations(const RvmLink* top, Tracer& tracer) {
  for (const RvmLink* link = top; link != nullptr; link = link->caller) {
    const unsigned long pointer = link->site & ~RVM_SITE_TAG;
    if ((link->site & RVM_SITE_TAG) == RVM_SITE_COMPILED) {
      tracer.mark(reinterpret_cast<const CompiledSite*>(pointer)->unit);
    } else if ((link->site & RVM_SITE_TAG) == RVM_SITE_INTERPRETED) {
      const Env& env = static_cast<const Frame*>(link)->env;
      if (!env.has(RVM_ENV_CAPTURED)) continue;
      tracer.mark_conservatively(env.registers(), env.registers() + (env.code().frame_bytes - sizeof(Frame)) / 8);
    }
  }
}

[[gnu::noinline]] void trace_running_stacks_below(Tracer& tracer) {
  running->frame = rvm_machine.frame;
  running->registers_top = register_stack.top;
  running->native_top = __builtin_frame_address(0);
  running->trace(tracer);
}

void trace_running_stacks(Tracer& tracer) {
  __builtin_unwind_init();  // Puts the processor's registers on the stack.
  trace_running_stacks_below(tracer);
  tracer.mark(pending_unwind.value);
  tracer.mark(pending_unwind.tag);
}

void activate(ExecutionStacks& stacks) {
  running = &stacks;
  rvm_machine.frame = stacks.frame;
  register_stack.top = stacks.registers_top != nullptr ? stacks.registers_top : stacks.registers_low;
  register_stack.limit =
      stacks.registers_high - std::min(kRegisterHeadroom, (stacks.registers_high - stacks.registers_low) / 4);
  const ptrdiff_t headroom = std::min(kMostNativeHeadroom, (stacks.native_high - stacks.native_low) / 4);
  set_native_stack_limit(reinterpret_cast<unsigned long>(stacks.native_low + headroom));
}

struct MainTask {
  int (*body)(void*);
  void* context;
  int status;
};

Value run_code(Code& code, Value self, BindingRules rules) {
  return protect([&] { return finish(begin_code(code, self, nullptr, {}, 0, rules)); });
}

}  // namespace

RegisterStack register_stack;

void ExecutionStacks::trace(Tracer& tracer) const {
  if (native_top != nullptr) tracer.mark_conservatively(native_top, native_high);
  if (registers_top != nullptr) tracer.mark_conservatively(registers_low, registers_top);
  trace_activations(frame, tracer);
}

ExecutionStacks& running_stacks() { return *running; }

void switch_stacks(ExecutionStacks& to, const void* native_top) {
  running->frame = rvm_machine.frame;
  running->registers_top = register_stack.top;
  running->native_top = native_top;
  activate(to);
  sanitizer::note_switch({to.native_low, static_cast<size_t>(to.native_high - to.native_low)});
}

// The program gets a stack of its own, so that how deep it may recurse does not depend on `ulimit`.
int run_on_main_stacks(int (*body)(void* context), void* context) {
  void* memory = mmap(nullptr, kMainNativeBytes + kMainRegisterBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) {
    std::perror("rvm: cannot allocate the stack");
    return 1;
  }
  main_stacks.native_low = static_cast<char*>(memory);
  main_stacks.native_high = main_stacks.registers_low = main_stacks.native_low + kMainNativeBytes;
  main_stacks.registers_high = main_stacks.registers_low + kMainRegisterBytes;
  activate(main_stacks);
  heap::add_roots(trace_running_stacks);

  MainTask task{body, context, 0};
  const auto enter = [](context::transfer_t from) {
    auto& entered = *static_cast<MainTask*>(from.data);
    entered.status = entered.body(entered.context);
    context::jump_fcontext(from.fctx, nullptr);
  };
  const sanitizer::Stack system_stack = sanitizer::note_switch({memory, kMainNativeBytes});
  context::jump_fcontext(context::make_fcontext(main_stacks.native_high, kMainNativeBytes, enter), &task);
  sanitizer::note_switch(system_stack);
  return task.status;
}

Value run_file(Script& script, Scope& scope, Value self) {
  return run_code(make_internal<Code>(script, script.code.get(), nullptr, scope, nullptr), self, {});
}

Value run_body(Code& body, Module& module) {
  return run_code(body, module, {.opens_definitions = true, .definee = &module});
}

Value run_eval(Env& env) {
  return protect([&] {
    if (!register_stack.has_room(env.code())) raise_stack_overflow();
    Frame& frame = push_frame(env.code(), env.self(), env.outer(), env.block(), 0);
    frame.env.forward_to(env);
    return finish(begin_frame(frame));
  });
}

}  // namespace rvm
