#include "runtime/interp/call.h"

#include "runtime/interp/invoke.h"
#include "runtime/interp/lookup.h"
#include "runtime/interp/specialise.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

Method* method_of(Value receiver, Symbol name) { return find_cached(receiver.shape_id(), name).method; }

// The answer of a `respond_to?` or `respond_to_missing?` that the program has defined, or unset if it has not.
Value ask(Value receiver, Symbol question, Symbol name, bool include_private) {
  Method* method = method_of(receiver, question);
  if (method == nullptr || method->builtin) return Value::unset();
  const Value arguments[] = {name, Value::boolean(include_private)};
  if (method->code != nullptr) method->code->body();
  if (question == "respond_to?"_sym && method->code != nullptr && method->code->simple_arity > 2) {
    raise_error(classes.ArgumentError, "respond_to? must accept 1 or 2 arguments (requires {})",
                method->code->simple_arity);
  }
  const bool takes_one = (method->code != nullptr && method->code->simple_arity == 1) ||
                         (question == "respond_to?"_sym && !include_private);
  return Value::boolean(checked(try_invoke(*method, receiver, {Values(arguments, takes_one ? 1 : 2)})).truthy());
}

bool is_missing_method_error(Symbol name) {
  const Value error = pending_unwind.value;
  if (pending_unwind.reason != Unwind::Reason::Raise || !is_kind_of(error, *classes.NoMethodError)) return false;
  const Unwind saved = pending_unwind;
  const bool matches = call(error, "name"_sym) == Value(name);
  pending_unwind = saved;
  return matches;
}

}  // namespace

Value try_call(Value receiver, Symbol name, const Arguments& arguments) {
  return protect([&] { return finish(begin_send(receiver, name, arguments)); });
}

Value try_call_public(Value receiver, Symbol name, const Arguments& arguments) {
  return protect([&] { return finish(begin_public_send(receiver, name, arguments)); });
}

Value try_invoke(Method& method, Value receiver, const Arguments& arguments) {
  return protect([&] { return finish(begin_method(method, receiver, arguments)); });
}

Value try_yield(Block block, const Arguments& arguments) {
  return protect([&] { return finish(begin_block(block, arguments)); });
}

Value try_yield_under(Block block, Value self, Module* definee, const Arguments& arguments) {
  BindingRules rules{.strict = false, .opens_definitions = true, .definee = definee};
  Code* code = nullptr;
  Env* outer = nullptr;
  if (const RvmBlock* literal = block.literal()) {
    code = static_cast<Code*>(literal->code);
    outer = reinterpret_cast<Env*>(literal->env);
  } else if (const Proc* proc = block.handler().try_as<Proc>()) {
    code = proc->code;
    outer = proc->env;
    rules.strict = proc->lambda;
    rules.ruby2_keywords = proc->ruby2_keywords;
  }
  if (code == nullptr) return try_yield(block, arguments);
  return protect(
      [&] { return finish(begin_code(*code, self, outer, arguments, rules.strict ? RVM_ENV_LAMBDA : 0, rules)); });
}

Value Block::yield(Values arguments) const { return checked(finish(begin_block(*this, Arguments{arguments}))); }

Value call_if_responds(Value receiver, Symbol name, Values arguments) {
  if (ask(receiver, "respond_to?"_sym, name, true).is_false()) return Value::unset();
  if (Method* method = method_of(receiver, name)) return checked(try_invoke(*method, receiver, {arguments}));
  const Value claimed = ask(receiver, "respond_to_missing?"_sym, name, true);
  const Method* handler = method_of(receiver, "method_missing"_sym);
  if (claimed.is_false() || handler == nullptr || handler->builtin) return Value::unset();
  const Value result = try_call(receiver, name, {arguments});
  if (result.is_unwind() && !claimed.is_true() && is_missing_method_error(name)) return Value::unset();
  return checked(result);
}

bool responds_to(Value receiver, Symbol name, bool include_private) {
  const Value answer = ask(receiver, "respond_to?"_sym, name, include_private);
  if (!answer.is_unset()) return answer.is_true();
  const Method* method = method_of(receiver, name);
  if (method != nullptr && (include_private || method->visibility == Visibility::Public)) return true;
  return ask(receiver, "respond_to_missing?"_sym, name, include_private).is_true();
}

bool has_builtin_method(Value receiver, Symbol name) {
  const Method* method = method_of(receiver, name);
  return method != nullptr && method->builtin;
}

bool equal(Value left, Value right) {
  if (left == right) return true;
  const Value answer = try_identity_shortcut(find_cached(left.shape_id(), "=="_sym), left, right);
  return (answer.is_unset() ? call(left, "=="_sym, right) : answer).truthy();
}

}  // namespace rvm
