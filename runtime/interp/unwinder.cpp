#include "runtime/interp/unwinder.h"

#include "runtime/interp/activations.h"
#include "runtime/interp/body.h"
#include "runtime/interp/call.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/tracing.h"
#include "runtime/object/array.h"

namespace rvm {
namespace {

using Reason = Unwind::Reason;

// What an ensure clause holds while it runs, if that is no exception.
class SavedUnwind : public Native {
 public:
  static constexpr bool kHasBarriers = true;

  explicit SavedUnwind(const Unwind& unwind) : unwind(unwind) {}
  // The target is a running activation, which its frame keeps alive.
  void trace(Tracer& tracer) {
    tracer.mark(unwind.value);
    tracer.mark(unwind.tag);
  }

  Unwind unwind;
};

bool same_activation(const Env& left, const Env& right) { return left.registers() == right.registers(); }

// Code from the store may make a call that the interpreter never has, whose site has yet to learn its block.
bool is_passing(const Insn* instruction, Value block_code) {
  const CallSite* site = instruction != nullptr ? instruction->call_site() : nullptr;
  return site != nullptr && site->has_literal_block() &&
         Value(site->owner->body().blocks[site->block_index]) == block_code;
}

// An environment that is still on a stack is running, and so is the call that its block was passed to.
bool is_running(const Env& target, Code* passed_block) {
  if (!target.has(RVM_ENV_HEAP | RVM_ENV_CAPTURED)) return true;
  for (ActivationWalker walker; walker.next();) {
    if (walker->env == nullptr || walker->code != &target.code() || !same_activation(*walker->env, target)) continue;
    return passed_block == nullptr || is_passing(walker->instruction, passed_block);
  }
  return false;
}

// Null if the body is no longer running.
Env* env_that_ran(const Env& body) {
  for (ActivationWalker walker; walker.next();) {
    if (walker->env != nullptr && same_activation(*walker->env, body)) return walker.next() ? walker->env : nullptr;
  }
  return nullptr;
}

bool enter_handler(Frame& frame) {
  Body& body = frame.env.code().body();
  if (body.rtl.handlers.empty() || frame.instruction() == nullptr) return false;
  const uint32_t position = body.index_of(frame.instruction());
  const bool is_exception = pending_unwind.reason == Reason::Raise;
  for (const stack::Handler& handler : body.rtl.handlers) {
    if (position < handler.begin || position >= handler.end) continue;
    if (handler.kind == stack::Handler::Kind::Rescue && !is_exception) continue;
    frame.env.set_local(handler.local,
                        is_exception ? pending_unwind.value : make_internal<SavedUnwind>(pending_unwind));
    frame.set_instruction(body.instructions() + handler.target);
    pending_unwind = {};
    return true;
  }
  return false;
}

void complete_call(Frame& frame, Value result) {
  frame.env.registers()[frame.instruction()->a] = result;
  frame.set_instruction(frame.instruction() + 1);
}

Env& target_of_return(Env& env) {
  return env.has(RVM_ENV_LAMBDA) || env.outer() == nullptr ? env : target_of_return(*env.outer());
}

Unwind unwind_begun_by_compiled_code(const Array& caught) {
  ActivationWalker walker;
  for (long step = 0; step <= caught[1].as_fixnum(); ++step) walker.next();
  if (!caught[2].truthy()) return {Reason::Return, caught[0], Value::nil(), walker->env};
  Code* block = walker->code->body().blocks[walker->instruction->call_site()->block_index];
  return {Reason::Break, caught[0], block, walker->env};
}

void trace_leaving(const Frame& frame) {
  const Unwind unwind = pending_unwind;
  const bool is_breaking = unwind.reason == Reason::Break && unwind.tag == Value(frame.env.code());
  const Value result = is_breaking || is_target(frame.env, Reason::Return) ? unwind.value : Value::nil();
  if (!protect([&] { return trace_hook(TraceEvent::Leave, result), result; }).is_unwind()) pending_unwind = unwind;
}

}  // namespace

Unwind pending_unwind;

void begin_break(Env& env, Value value) {
  if (env.has(RVM_ENV_LAMBDA)) return begin_return(env, value);
  begin_break_out_of(env.code(), *env.outer(), value);
}

void begin_break_out_of(Code& block, Env& outer, Value value) {
  if (!is_running(outer, &block)) raise_local_jump("break from proc-closure", "break"_sym, value);
  pending_unwind = {Reason::Break, value, block, &outer};
}

void begin_return(Env& env, Value value) {
  const bool leaves_file_from_eval = env.code().outline().kind == stack::CodeKind::Eval &&
                                     target_of_return(env).code().outline().kind == stack::CodeKind::File;
  if (leaves_file_from_eval) raise_local_jump("unexpected return", "return"_sym, value);
  begin_return_through(env, value);
}

void begin_return_through(Env& outer, Value value) {
  Env& target = target_of_return(outer);
  const stack::CodeKind kind = target.code().outline().kind;
  if (kind == stack::CodeKind::SingletonClassBody) {
    if (Env* opener = env_that_ran(target)) return begin_return(*opener, value);
  }
  const bool is_class_body = kind == stack::CodeKind::ClassBody || kind == stack::CodeKind::ModuleBody;
  if (is_class_body || !is_running(target, nullptr)) raise_local_jump("unexpected return", "return"_sym, value);
  pending_unwind = {Reason::Return, value, Value::nil(), &target};
}

bool is_target(const Env& env, Reason reason) {
  return pending_unwind.reason == reason && same_activation(env, *pending_unwind.target);
}

void resume_caught(Value caught) {
  if (const auto* saved = caught.try_as<SavedUnwind>()) {
    pending_unwind = saved->unwind;
  } else if (const auto* departure = caught.try_as<Array>()) {
    pending_unwind = unwind_begun_by_compiled_code(*departure);
  } else {
    pending_unwind = {Reason::Raise, caught, Value::nil(), nullptr};
  }
}

Value unwind_to_handler() {
  while (true) {
    Frame& frame = current_frame();
    if (is_target(frame.env, Reason::Break) && is_passing(frame.instruction(), pending_unwind.tag)) {
      complete_call(frame, pending_unwind.value);
      return kEntered;
    }
    if (enter_handler(frame)) return kEntered;
    if (trace_hook != nullptr) trace_leaving(frame);
    Value result = Value::unwind();
    if (is_target(frame.env, Reason::Return)) {
      result = frame.env.has(RVM_ENV_CONSTRUCTOR) ? frame.env.self() : pending_unwind.value;
    }
    pop_frame(frame);
    if (frame.env.has(RVM_ENV_ENTRY)) return result;
    if (!result.is_unwind()) {
      complete_call(current_frame(), result);
      return kEntered;
    }
  }
}

Value exception_being_handled(const Frame& frame) {
  const Body& body = *frame.env.code().existing_body();
  if (body.rtl.handlers.empty() || frame.instruction() == nullptr) return Value::nil();
  const uint32_t position = body.index_of(frame.instruction());
  const stack::Handler* innermost = nullptr;
  for (const stack::Handler& handler : body.rtl.handlers) {
    if (position < handler.target || position >= handler.target_end) continue;
    const Value caught = frame.env.local(handler.local);
    if (caught.is_nil() || caught.is<SavedUnwind>() || caught.is<Array>()) continue;
    if (innermost == nullptr || handler.target > innermost->target) innermost = &handler;
  }
  return innermost != nullptr ? frame.env.local(innermost->local) : Value::nil();
}

}  // namespace rvm
