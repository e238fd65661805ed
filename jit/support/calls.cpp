// The calls that generated code leaves to the runtime.
#include "headers/support.h"
#include "runtime/interp/body.h"
#include "runtime/interp/call.h"
#include "runtime/interp/literals.h"
#include "runtime/interp/lookup.h"
#include "runtime/interp/site_calls.h"
#include "runtime/interp/specialise.h"
#include "runtime/interp/unwinder.h"
#include "runtime/interp/variables.h"
#include "runtime/object/hash.h"
#include "runtime/object/range.h"
#include "runtime/object/shape.h"

namespace rvm::jit {
namespace {

template <class Action>
RvmValue catching(const Action& action) {
  try {
    return Value(action()).bits();
  } catch (const Unwinding&) {
    return RVM_UNWIND;
  } catch (...) {
    return unwind_from_exception().bits();
  }
}

Value* values_at(RvmValue* words) { return reinterpret_cast<Value*>(words); }

Env& env_in(Value word) { return *reinterpret_cast<Env*>(word.bits()); }

bool can_enter(const Code* code, size_t count, bool as_lambda) {
  return code != nullptr && code->compiled != nullptr && code->simple_arity == static_cast<int32_t>(count) &&
         code->compiled_as_lambda == as_lambda;
}

// The common ends of a call with positional arguments. Unset for the others.
Value call_quickly(const CallTarget& target, Value receiver, Values arguments, Value block) {
  Method* method = target.method;
  if (target.shortcut > Shortcut::Send) {
    const Value answer = try_shortcut(target, receiver, arguments, Block(block));
    if (!answer.is_unset()) return answer;
  }
  if (method->kind == MethodKind::Ruby && can_enter(method->code, arguments.size(), false)) {
    return call_compiled(*method->code, receiver, block.bits(), arguments.data());
  }
  if (method->kind == MethodKind::Ruby && method->code->in_order.applies) {
    return finish(begin_code(*method->code, receiver, nullptr, Arguments{arguments, false, Block(block)}, 0, {}));
  }
  if (method->kind != MethodKind::Native || method->native.effects == Effects::CallerFrame) return Value::unset();
  return invoke_native(*method, receiver, {arguments, false, Block(block)});
}

Value call_site_quickly(CallSite& site, Value receiver, Value* operands, Value block) {
  constexpr unsigned kUnusual = stack::kCallKeywordSplat | stack::kCallBlockArgument;
  if (site.has(kUnusual) || !site.keywords().empty()) return Value::unset();
  Values arguments(operands, site.operand_count);
  if (site.has(stack::kCallSplat)) {
    arguments = operands[0].as<Array>().values();
    if (!arguments.empty() && arguments.back().is<Hash>()) return Value::unset();
  }
  const CallTarget* target = cached_target(site, receiver.shape_id());
  if (target == nullptr || target->method->visibility == Visibility::Protected) return Value::unset();
  if (target->method->kind == MethodKind::Send && !arguments.empty() && arguments[0].is_symbol() &&
      site.owner->scope().refinements.is_nil()) {
    target = &find_cached(receiver.shape_id(), arguments[0].as_symbol());
    arguments = arguments.subspan(1);
  }
  // A native method may change the Array that its arguments lie in.
  if (target->method == nullptr || (site.has(stack::kCallSplat) && target->method->kind == MethodKind::Native))
    return Value::unset();
  return call_quickly(*target, receiver, arguments, block);
}

Value execute(Code& code, const Insn& insn, Value* operands) {
  using rtl::Opcode;
  const Values list(operands, insn.c);
  switch (insn.origin()) {
    case Opcode::GetIvar: return read_ivar(*insn.as<format::GetIvar>().site, operands[0]);
    case Opcode::SetIvar: write_ivar(*insn.as<format::SetIvar>().site, operands[0], operands[1]); return {};
    case Opcode::GetGlobal: return read_global_with_warning(*insn.as<format::GetGlobal>().cell);
    case Opcode::SetGlobal: write_global(*insn.as<format::SetGlobal>().cell, operands[0]); return {};
    case Opcode::GetConstant: return read_constant(code, *insn.as<format::Constant>().site);
    case Opcode::GetScopedConstant: return read_scoped_constant(code, *insn.as<format::Constant>().site, operands[0]);
    case Opcode::NewArray: return Array::from(list);
    case Opcode::NewHash: return make_hash_literal(list);
    case Opcode::Interpolate: return interpolate(list);
    case Opcode::NewRange: return Range::make(operands[0], operands[1], insn.as<format::Range>().exclusive != 0);
    case Opcode::ToString: return operands[0].is<String>() ? operands[0] : Value(stringify_in(code, operands[0]));
    case Opcode::ToArray: return operands[0].is<Array>() ? operands[0] : Value(wrap_in_array(operands[0]));
    case Opcode::Break: return begin_break_out_of(code, env_in(operands[1]), operands[0]), Value::unwind();
    case Opcode::Return: return begin_return_through(env_in(operands[1]), operands[0]), Value::unwind();
    default: return Proc::make(code.block(insn.c), env_in(operands[0]), true);
  }
}

}  // namespace

extern "C" RvmValue rvm_call_native(RvmValue method, RvmValue self, RvmValue block, long count, RvmValue* arguments) {
  Method& callee = Value::from_bits(method).as<Method>();
  const Arguments passed{Values(values_at(arguments), count), false, Block(Value::from_bits(block))};
  if (callee.kind == MethodKind::Native) return invoke_native(callee, Value::from_bits(self), passed).bits();
  return catching([&] { return finish(begin_method(callee, Value::from_bits(self), passed)); });
}

extern "C" RvmValue rvm_call_site(RvmValue site, RvmValue caller, RvmValue receiver, RvmValue block,
                                  RvmValue* operands) {
  CallSite& at = *reinterpret_cast<CallSite*>(site);
  return catching([&] {
    const Value result =
        call_site_quickly(at, Value::from_bits(receiver), values_at(operands), Value::from_bits(block));
    if (!result.is_unset()) return result;
    return finish(begin_site_call(at, Value::from_bits(caller), Value::from_bits(receiver), values_at(operands),
                                  Block(Value::from_bits(block))));
  });
}

extern "C" RvmValue rvm_call_primitive(RvmValue function, long count, RvmValue* arguments) {
  return catching(
      [&] { return (*reinterpret_cast<const NativeFunction*>(function))({}, {Values(values_at(arguments), count)}); });
}

extern "C" RvmValue rvm_call_block(RvmValue block, long count, RvmValue* arguments) {
  const Block callee(Value::from_bits(block));
  if (const RvmBlock* literal = callee.literal()) {
    auto* code = static_cast<Code*>(literal->code);
    Env* outer = reinterpret_cast<Env*>(literal->env);
    if (can_enter(code, code->simple_arity == 0 ? 0 : count, false)) {
      return call_compiled(*code, outer->self(), Value(outer).bits(), values_at(arguments)).bits();
    }
  } else if (const Proc* proc = callee.handler().try_as<Proc>();
             proc != nullptr && can_enter(proc->code, count, proc->lambda)) {
    return call_compiled(*proc->code, proc->env->self(), Value(proc->env).bits(), values_at(arguments)).bits();
  }
  return catching([&] { return finish(begin_block(callee, Arguments{Values(values_at(arguments), count)})); });
}

extern "C" RvmValue rvm_yield_site(RvmValue site, RvmValue block, RvmValue* operands) {
  return catching([&] {
    return finish(
        begin_site_yield(*reinterpret_cast<CallSite*>(site), Block(Value::from_bits(block)), values_at(operands)));
  });
}

extern "C" RvmValue rvm_execute(RvmValue code, RvmValue instruction, RvmValue* operands) {
  return catching([&] {
    return execute(Value::from_bits(code).as<Code>(), *reinterpret_cast<const Insn*>(instruction), values_at(operands));
  });
}

extern "C" int rvm_is_departure(RvmValue env, RvmValue block_code) {
  const Unwind::Reason reason = block_code == RVM_NIL ? Unwind::Reason::Return : Unwind::Reason::Break;
  return is_target(env_in(Value::from_bits(env)), reason) && pending_unwind.tag.bits() == block_code;
}

extern "C" RvmValue rvm_departing_value() { return pending_unwind.value.bits(); }

}  // namespace rvm::jit
