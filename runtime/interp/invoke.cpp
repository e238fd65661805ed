#include "runtime/interp/invoke.h"

#include <algorithm>
#include <cstdarg>

#include "runtime/interp/activations.h"
#include "runtime/interp/call.h"
#include "runtime/interp/convert.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/lookup.h"
#include "runtime/interp/polls.h"
#include "runtime/interp/tracing.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

Passed without_first(const Passed& passed) {
  Passed rest = passed;
  rest.values = rest.values.subspan(1);
  rest.has_keywords = rest.has_keywords && !rest.values.empty();
  return rest;
}

size_t count_of(const Passed& passed) { return passed.values.size() + (passed.keyword_names.empty() ? 0 : 1); }

void check_count(const Passed& passed, int expected) {
  if (count_of(passed) != static_cast<size_t>(expected)) raise_argument_count(count_of(passed), expected, expected);
}

Value begin_symbol(Symbol name, const Passed& passed) {
  if (passed.values.empty()) raise_error(classes.ArgumentError, "no receiver given");
  note_receiver_of_symbol_block(name, passed.values[0].shape_id());
  return begin_public_send(passed.values[0], name, without_first(passed));
}

Value begin_proc(Proc& proc, const Passed& passed) {
  if (proc.code != nullptr) {
    return begin_code(*proc.code, proc.env->self(), proc.env, passed, proc.lambda ? RVM_ENV_LAMBDA : 0,
                      {proc.lambda, proc.ruby2_keywords});
  }
  check_stack_depth();
  if (proc.target.is_symbol()) return begin_symbol(proc.target.as_symbol(), passed);
  return begin_send(proc.target, "call"_sym, passed);
}

Value begin_construction(Module& klass, const Passed& passed) {
  const Value object = allocate_instance(klass);
  Method* initialize = find_cached(object.shape_id(), "initialize"_sym).method;
  if (initialize != nullptr && initialize->kind == MethodKind::Ruby) {
    return begin_code(*initialize->code, object, nullptr, passed, RVM_ENV_CONSTRUCTOR,
                      {true, initialize->ruby2_keywords});
  }
  const Value result = finish(begin_send(object, "initialize"_sym, passed));
  return result.is_unwind() ? result : object;
}

// Attributes and `new` get a frame only while they are traced.
Value begin_frameless(Method& method, Value self, const Passed& passed) {
  if (method.kind == MethodKind::New) return begin_construction(self.as<Module>(), passed);
  check_count(passed, method.kind == MethodKind::Writer ? 1 : 0);
  if (method.kind == MethodKind::Reader) return get_ivar(self, method.ivar);
  const Value value = with_keyword_hash(passed).values[0];
  set_ivar(self, method.ivar, value);
  return value;
}

// A method that needs its caller's variables cannot be called from compiled code that keeps them in registers.
bool caller_lacks_env() {
  const RvmLink* caller = rvm_machine.frame;
  const auto site_of = [](const RvmLink* link) { return link->site & ~RVM_SITE_TAG; };
  while (caller != nullptr && (caller->site & RVM_SITE_TAG) == RVM_SITE_NATIVE &&
         reinterpret_cast<const Method*>(site_of(caller))->native.effects == Effects::Relay) {
    caller = caller->caller;
  }
  if (caller == nullptr || (caller->site & RVM_SITE_TAG) != RVM_SITE_COMPILED) return false;
  return reinterpret_cast<const CompiledSite*>(site_of(caller))->defers_frame_access;
}

inline Frame& push_checked_frame(Code& code, Value self, Env* outer, Block block, unsigned flags) {
  code.body();
  if (!register_stack.has_room(code)) raise_stack_overflow();
  Frame& frame = push_frame(code, self, outer, block, flags);
  frame.site = 0;
  return frame;
}

// What was entered is also left, even if the hook raises.
Value trace_entering() {
  if (!protect([] { return trace_hook(TraceEvent::Enter, Value::nil()), Value::nil(); }).is_unwind()) return {};
  const Unwind unwind = pending_unwind;
  if (trace_hook != nullptr) trace_hook(TraceEvent::Leave, Value::nil());
  return begin_unwind(unwind);
}

Value run_compiled_instead(Frame& frame) {
  Env& env = frame.env;
  const Value self = env.self();
  const bool constructs = env.has(RVM_ENV_CONSTRUCTOR);
  const RvmValue context = env.outer() != nullptr ? Value(env.outer()).bits() : env.block().handler().bits();
  pop_uncaptured_frame(frame);
  const Value result = call_compiled(env.code(), self, context, env.own_registers() + Env::kFirstLocal);
  return constructs && !result.is_unwind() ? self : result;
}

// False if the general rules are needed, or the count is wrong. It runs no Ruby code.
bool bind_in_order(const Code& code, Values given, bool strict, Value* parameters) {
  const ParametersInOrder order = code.in_order;
  if (!order.applies) return false;
  if (strict) {
    if (given.size() < order.required || (given.size() > order.named && !order.has_rest)) return false;
  } else if (given.size() == 1 && order.spreads_lone_array) {
    if (!given[0].is<Array>()) return false;
    given = given[0].as<Array>().values();
  }
  const size_t taken = std::min<size_t>(given.size(), order.named);
  for (size_t index = 0; index < code.parameter_count; ++index) {
    parameters[index] = index < taken ? given[index] : (index < order.required ? Value::nil() : Value::unset());
  }
  if (order.has_rest) parameters[order.named] = Array::from(given.subspan(taken));
  return true;
}

[[gnu::always_inline]] inline Value begin_with_parameters(Code& code, Value self, Env* outer, const Value* parameters,
                                                          Block block, unsigned flags) {
  if (code.compiled != nullptr && ((flags & RVM_ENV_LAMBDA) != 0) == code.compiled_as_lambda &&
      rvm_machine.polls == 0) {
    const Value result =
        call_compiled(code, self, (outer != nullptr ? Value(outer) : block.handler()).bits(), parameters);
    return (flags & RVM_ENV_CONSTRUCTOR) != 0 && !result.is_unwind() ? self : result;
  }
  Frame& frame = push_checked_frame(code, self, outer, block, flags);
  Value* locals = frame.env.own_registers() + Env::kFirstLocal;
  for (uint32_t index = 0; index < code.local_count; ++index) {
    locals[index] = index < code.parameter_count ? parameters[index] : Value::nil();
  }
  return begin_frame(frame);
}

[[gnu::noinline]] Value bind_and_begin(Code& code, Value self, Env* outer, const Passed& passed, unsigned flags,
                                       BindingRules rules) {
  Frame& frame = push_checked_frame(code, self, outer, outer == nullptr ? passed.block : Block(), flags);
  clear_locals(frame, 0, code.local_count);
  const Value bound = protect([&] { return bind_arguments(frame, passed, rules), Value::nil(); });
  if (bound.is_unwind()) {
    pop_frame(frame);
    return bound;
  }
  if (rules.opens_definitions) {
    frame.env.extras().opens_definitions = true;
    frame.env.extras().definee = rules.definee;
  }
  return begin_frame(frame);
}

}  // namespace

Value unwind_from_exception() {
  try {
    throw;
  } catch (const Unwinding&) {
    return Value::unwind();
  } catch (const std::bad_alloc&) {
    return begin_raise(make_exception(classes.NoMemoryError, "failed to allocate memory"));
  } catch (const std::length_error&) {
    return begin_raise(make_exception(classes.NoMemoryError, "failed to allocate memory"));
  } catch (const std::exception& error) {
    return begin_raise(make_exception(classes.RuntimeError, error.what()));
  }
}

Value invoke_traced(Method& method, Value self, const Arguments& arguments) {
  trace_hook(TraceEvent::Enter, Value::nil());
  const Value result = protect([&] {
    if (method.kind == MethodKind::Native) return method.native(self, arguments);
    return finish(begin_frameless(method, self, arguments));
  });
  const Unwind unwind = pending_unwind;
  if (trace_hook != nullptr) trace_hook(TraceEvent::Leave, result.is_unwind() ? Value::nil() : result);
  return result.is_unwind() ? begin_unwind(unwind) : result;
}

// The callee ignores what it has no parameter for, and the caller cleans the stack.
Value call_compiled(Code& code, Value self, RvmValue context, const Value* parameters) {
  const auto entry = reinterpret_cast<Value (*)(Code*, Value, RvmValue, ...)>(code.compiled);
  const uint32_t count = code.parameter_count;
  const auto at = [&](uint32_t index) { return index < count ? parameters[index].bits() : RVM_NIL; };
  if (count <= 3) return entry(&code, self, context, at(0), at(1), at(2));
  return entry(&code, self, context, at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7), at(8), at(9), at(10),
               at(11), at(12), at(13), at(14), at(15));
}

RvmValue interpret_for_compiled_code(Code* code, RvmValue self, RvmValue context, ...) {
  const bool is_block = code->parent() != nullptr;
  const Value pushed = protect([&] {
    push_checked_frame(*code, Value::from_bits(self), is_block ? reinterpret_cast<Env*>(context) : nullptr,
                       is_block ? Block() : Block(Value::from_bits(context)), 0);
    return Value::nil();
  });
  if (pushed.is_unwind()) return RVM_UNWIND;
  Frame& frame = current_frame();
  va_list parameters;
  va_start(parameters, context);
  for (uint32_t index = 0; index < code->parameter_count; ++index) {
    frame.env.own_registers()[Env::kFirstLocal + index] = Value::from_bits(va_arg(parameters, RvmValue));
  }
  va_end(parameters);
  clear_locals(frame, code->parameter_count, code->local_count);
  return finish(begin_frame(frame)).bits();
}

Value begin_frame(Frame& frame) {
  Env& env = frame.env;
  Code& code = env.code();
  frame.site = 0;
  if (code.compiled != nullptr) {
    code.countdown = 0;  // Keeps calls coming this way.
  } else if (--code.countdown < 0) {
    code.countdown = INT32_MAX;
    if (active_jit != nullptr) active_jit->code_is_hot(code);
  }
  if (rvm_machine.polls != 0) {
    const Value polled = protect([&] {
      poll_in(code);
      return trace_hook != nullptr ? trace_entering() : Value::nil();
    });
    if (polled.is_unwind()) {
      pop_frame(frame);
      return polled;
    }
  }
  if (code.compiled != nullptr && env.has(RVM_ENV_LAMBDA) == code.compiled_as_lambda && !env.has(RVM_ENV_CAPTURED) &&
      env.existing_extras() == nullptr && rvm_machine.polls == 0) {
    return run_compiled_instead(frame);
  }
  frame.set_instruction(code.instructions);
  return kEntered;
}

Value begin_code(Code& code, Value self, Env* outer, const Passed& passed, unsigned flags, BindingRules rules) {
  code.body();
  if (!passed.keyword_names.empty() || rules.opens_definitions || (passed.had_empty_keywords && !rules.strict)) {
    return bind_and_begin(code, self, outer, passed, flags, rules);
  }
  const Block block = outer == nullptr ? passed.block : Block();
  if (passed.values.size() == static_cast<size_t>(code.simple_arity)) {
    return begin_with_parameters(code, self, outer, passed.values.data(), block, flags);
  }
  auto* parameters = static_cast<Value*>(__builtin_alloca(kMostCompiledParameters * sizeof(Value)));
  if (!passed.has_keywords && bind_in_order(code, passed.values, rules.strict, parameters)) {
    return begin_with_parameters(code, self, outer, parameters, block, flags);
  }
  return bind_and_begin(code, self, outer, passed, flags, rules);
}

Value begin_method(Method& method, Value self, const Passed& passed) {
  switch (method.kind) {
    case MethodKind::Ruby: return begin_code(*method.code, self, nullptr, passed, 0, {true, method.ruby2_keywords});
    case MethodKind::Native:
      if (method.native.effects == Effects::CallerFrame && caller_lacks_env()) {
        return begin_unwind({.reason = Unwind::Reason::Defer, .value = {}, .tag = {}});
      }
      return invoke_native(method, self, passed.keyword_names.empty() ? Arguments(passed) : with_keyword_hash(passed));
    case MethodKind::Reader:
    case MethodKind::Writer:
    case MethodKind::New:
      if (trace_hook != nullptr) return invoke_native(method, self, with_keyword_hash(passed));
      return begin_frameless(method, self, passed);
    case MethodKind::Closure:
      if (method.code == nullptr) return begin_proc(*method.proc, passed);
      return begin_code(*method.code, self, method.proc->env, passed, RVM_ENV_LAMBDA,
                        {true, method.ruby2_keywords || method.proc->ruby2_keywords});
    case MethodKind::Send:
      if (passed.values.empty()) raise_error(classes.ArgumentError, "no method name given");
      check_stack_depth();
      return begin_send(self, to_symbol(passed.values[0]), without_first(passed));
    case MethodKind::ProcCall: return begin_proc(self.as<Proc>(), passed);
    default: return begin_missing(self, method.name, MissingReason::Method, passed);
  }
}

Value begin_block(Block block, const Passed& passed) {
  if (const RvmBlock* literal = block.literal()) {
    Env* outer = reinterpret_cast<Env*>(literal->env);
    return begin_code(*static_cast<Code*>(literal->code), outer->self(), outer, passed, 0, {false, false});
  }
  if (!block) raise_local_jump("no block given (yield)", "noreason"_sym, Value::nil());
  if (block.handler().is_symbol()) return begin_symbol(block.handler().as_symbol(), passed);
  return begin_proc(block.handler().as<Proc>(), passed);
}

Value begin_send(Value receiver, Symbol name, const Passed& passed) {
  Method* method = find_cached(receiver.shape_id(), name).method;
  if (method == nullptr) return begin_missing(receiver, name, MissingReason::Method, passed);
  return begin_method(*method, receiver, passed);
}

Value begin_public_send(Value receiver, Symbol name, const Passed& passed) {
  Method* method = find_cached(receiver.shape_id(), name).method;
  if (method == nullptr) return begin_missing(receiver, name, MissingReason::Method, passed);
  if (method->visibility == Visibility::Public) return begin_method(*method, receiver, passed);
  const bool is_private = method->visibility == Visibility::Private;
  return begin_missing(receiver, name, is_private ? MissingReason::Private : MissingReason::Protected, passed);
}

Value begin_missing(Value receiver, Symbol name, MissingReason reason, const Passed& passed) {
  Method* handler = find_cached(receiver.shape_id(), "method_missing"_sym).method;
  if (handler == nullptr) handler = find_method(*classes.BasicObject, "method_missing"_sym);
  if (handler == nullptr) raise_error(classes.NoMethodError, "undefined method '{}'", name_of(name));
  Arguments arguments = with_keyword_hash(passed);
  Array& all = Array::make(static_cast<long>(arguments.values.size()) + 1);
  if (name != "method_missing"_sym) all.push(name);
  all.append(arguments.values);
  arguments.values = all.values();
  missing_reason = reason;
  return begin_method(*handler, receiver, arguments);
}

}  // namespace rvm
