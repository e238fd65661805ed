#include "runtime/interp/site_calls.h"

#include <algorithm>

#include "runtime/interp/blocks.h"
#include "runtime/interp/lookup.h"
#include "runtime/interp/native.h"
#include "runtime/interp/refinements.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

// The arguments of a call with splats, copied since the callee may change the Array they came from.
class SplattedArguments {
 public:
  SplattedArguments(const CallSite& site, Value* operands, Block block) {
    const bool has_splat = site.has(stack::kCallSplat);
    const Values positional = has_splat ? operands[0].as<Array>().values() : Values(operands, site.positional_count);
    const Values keywords(operands + site.positional_count, site.keywords().size());
    const size_t room = positional.size() + keywords.size() + 1;
    Value* values = few_;
    if (room > std::size(few_)) {
      Array& many = Array::make();
      many.resize(static_cast<long>(room));
      values = many.writable_values().data();
      many_ = many;
    }
    size_t count = 0;
    for (const Value value : positional) values[count++] = value;
    if (!keywords.empty()) std::ranges::copy(keywords, values + count);

    Hash* hash = site.has(stack::kCallKeywordSplat) ? &operands[site.positional_count].as<Hash>() : nullptr;
    if (hash == nullptr && keywords.empty() && count > 0) {
      Hash* last = values[count - 1].try_as<Hash>();
      if (last != nullptr && last->ruby2_keywords) hash = &values[--count].as<Hash>();
    }
    passed.had_empty_keywords = hash != nullptr && hash->empty();
    if (hash != nullptr && !hash->empty()) {
      Hash& copy = hash->copy();
      copy.ruby2_keywords = false;
      values[count++] = copy;
      passed.has_keywords = true;
    }
    passed.values = {values, count};
    passed.block = block;
    passed.keyword_names = site.keywords();
    passed.keyword_values = values + count;
  }

  Passed passed;

 private:
  Value few_[12];
  Value many_;
};

template <class Callee>
Value with_arguments(const CallSite& site, Value* operands, Block block, const Callee& callee) {
  if (site.has(stack::kCallSplat | stack::kCallKeywordSplat)) {
    return callee(SplattedArguments(site, operands, block).passed);
  }
  Passed passed(Arguments{Values(operands, site.positional_count), false, block});
  passed.keyword_names = site.keywords();
  passed.keyword_values = operands + site.positional_count;
  return callee(passed);
}

void prepare_super(CallSite& site, Value self) {
  const Method* current = site.owner->method();
  if (current == nullptr) raise_error(classes.RuntimeError, "super called outside of method");
  if (current->kind == MethodKind::Closure && site.has(stack::kCallImplicitSuper)) {
    raise_error(classes.RuntimeError,
                "implicit argument passing of super from method defined by define_method() is not supported. Specify "
                "all arguments explicitly.");
  }
  if (current->owner->is_class() && !is_kind_of(self, *current->owner)) {
    raise_error(classes.TypeError, "self has wrong type to call super in this context: {} (expected {})",
                class_name_of(self), shown_name_of(*current->owner));
  }
  site.name = current->original_name;
}

MissingReason why_missing(const CallSite& site, Value receiver) {
  if (site.is_super) return MissingReason::Super;
  if (find_method_for(site, class_of(receiver)) != nullptr) return MissingReason::Private;
  if (site.has(stack::kCallVariable)) return MissingReason::Variable;
  return site.has(stack::kCallFunction) ? MissingReason::Function : MissingReason::Method;
}

// The site keeps a stand-in, since the Proc itself would keep its variables alive.
void note_proc(CallSite& site, const Proc& proc) {
  if (site.proc == nullptr) {
    site.proc = &make_internal<Proc>();
    site.proc->code = proc.code;
    site.proc->lambda = proc.lambda;
    site.owner->write_barrier(site.proc);
  }
  site.proc_varies = site.proc_varies || site.proc->code != proc.code;
}

// `send` sees the refinements of its caller.
Method* find_refined_send(const CallSite& site, Value receiver, const Passed& passed) {
  if (site.owner->scope().refinements.is_nil() || passed.values.empty()) return nullptr;
  return find_refined_method(site.owner->scope(), class_of(receiver), to_symbol(passed.values[0]));
}

[[gnu::noinline]] Value begin_any_call(CallSite& site, Value caller_self, Value receiver, Value* operands,
                                       Block block) {
  if (site.has(stack::kCallBlockArgument)) {
    Scope& scope = site.owner->scope();
    const Value argument = operands[site.operand_count - 1];
    block = block_from_argument(scope.refinements.is_nil() ? argument : refined_block_argument(scope, argument));
  }
  const ShapeId shape = receiver.shape_id();
  if (site.is_super && cached_target(site, shape) == nullptr) prepare_super(site, receiver);
  Method* method = find_target(site, shape).method;
  if (method != nullptr && method->kind == MethodKind::ProcCall) note_proc(site, receiver.as<Proc>());
  return with_arguments(site, operands, block, [&](const Passed& passed) {
    if (method == nullptr) return begin_missing(receiver, site.name, why_missing(site, receiver), passed);
    if (method->visibility == Visibility::Protected && !site.has(stack::kCallFunction) &&
        !is_kind_of(caller_self, class_defining(*method))) {
      return begin_missing(receiver, site.name, MissingReason::Protected, passed);
    }
    if (Method* refined = method->kind == MethodKind::Send ? find_refined_send(site, receiver, passed) : nullptr) {
      Passed rest = passed;
      rest.values = rest.values.subspan(1);
      return begin_method(*refined, receiver, rest);
    }
    return begin_method(*method, receiver, passed);
  });
}

}  // namespace

Block block_from_argument(Value argument) {
  if (argument.is_nil() || argument.is<Proc>()) return Block(argument);
  if (argument.is_symbol() && has_builtin_method(argument, "to_proc"_sym)) return Block(argument);
  const Value converted = call_if_responds(argument, "to_proc"_sym);
  if (converted.is<Proc>()) return Block(converted);
  if (converted.is_unset() || converted.is_nil()) {
    raise_error(classes.TypeError, "no implicit conversion of {} into Proc", class_name_of(argument));
  }
  raise_error(classes.TypeError, "can't convert {0} to Proc ({0}#to_proc gives {1})", class_name_of(argument),
              class_name_of(converted));
}

Value begin_site_call(CallSite& site, Value caller_self, Value receiver, Value* operands, Block block) {
  const CallTarget* target = site.is_positional ? cached_target(site, receiver.shape_id()) : nullptr;
  if (target != nullptr && target->method->visibility != Visibility::Protected) {
    Method& method = *target->method;
    const Arguments arguments{Values(operands, site.positional_count), false, block};
    if (target->shortcut == Shortcut::Unlinked) link_target(site, receiver.shape_id());
    if (method.kind == MethodKind::Ruby) return begin_code(*method.code, receiver, nullptr, arguments, 0, {});
    if (method.kind != MethodKind::ProcCall && method.kind != MethodKind::Send)
      return begin_method(method, receiver, arguments);
  }
  return begin_any_call(site, caller_self, receiver, operands, block);
}

bool is_plain_yield(const CallSite& site) {
  if (!site.has(stack::kCallBlockParameter) || site.owner->is_core()) return true;
  const Method* method = find_method_from(*site.owner, *classes.Proc, "call"_sym);
  return method != nullptr && method->kind == MethodKind::ProcCall;
}

Value begin_site_yield(CallSite& site, Block block, Value* operands) {
  return with_arguments(site, operands, Block(), [&](const Passed& passed) {
    if (!block && site.has(stack::kCallBlockParameter)) return begin_send(Value::nil(), "call"_sym, passed);
    if (is_plain_yield(site)) return begin_block(block, passed);
    Method* method = find_method_from(*site.owner, *classes.Proc, "call"_sym);
    return method != nullptr ? begin_method(*method, block.to_proc(), passed)
                             : begin_send(block.to_proc(), "call"_sym, passed);
  });
}

Code& literal_block_of(CallSite& site) {
  if (site.block == nullptr) site.block = &site.owner->block(site.block_index);
  return *site.block;
}

const NativeFunction& primitive_of(CallSite& site) {
  if (site.primitive == nullptr) site.primitive = find_primitive(site.name);
  if (site.primitive == nullptr) raise_error(classes.NotImplementedError, "no primitive '{}'", name_of(site.name));
  return *site.primitive;
}

}  // namespace rvm
