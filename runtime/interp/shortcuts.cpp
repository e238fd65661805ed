#include "runtime/interp/shortcuts.h"

#include "runtime/interp/basic_operators.h"
#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/lookup.h"
#include "runtime/interp/tracing.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/hash_keys.h"

namespace rvm {
namespace {

using rtl::Opcode;

// The JIT still has to know which way the calls go that skip a method's test of its variable.
constexpr uint32_t kCountForSkippedCalls = 16;

Shortcut shortcut_of_native(const Method& method) {
  const Symbol name = method.original_name;
  const Module* owner = method.owner;
  if (owner == classes.Array) {
    if (name == "size"_sym || name == "length"_sym) return Shortcut::ArrayLength;
    if (name == "[]="_sym) return Shortcut::ArrayStore;
  }
  if (owner == classes.Hash && name == "[]"_sym) return Shortcut::HashIndex;
  if (owner == classes.Kernel && (name == "is_a?"_sym || name == "kind_of?"_sym)) return Shortcut::KindOf;
  if (owner == classes.Module && name == "==="_sym) return Shortcut::HasMember;
  if (owner == classes.BasicObject && name == "!"_sym) return Shortcut::Not;
  if ((owner == classes.Kernel || owner == classes.NilClass) && name == "nil?"_sym) return Shortcut::IsNil;
  if (name != "=="_sym && name != "==="_sym && name != "equal?"_sym) return Shortcut::Native;
  if (owner == classes.Integer && plain_values_keep_builtin("=="_sym)) return Shortcut::IntegerEquality;
  return owner == classes.BasicObject || owner == classes.Symbol ? Shortcut::Identity : Shortcut::Native;
}

void describe_native(CallTarget& target, Module& klass) {
  const Method& method = *target.method;
  target.shortcut = Shortcut::Native;
  if (!method.builtin || &klass == classes.Float) return;
  if (method.name != "!="_sym || method.owner != classes.BasicObject) {
    target.shortcut = shortcut_of_native(method);
    return;
  }
  const Shortcut equality = describe_target(klass, find_method(klass, "=="_sym)).shortcut;
  if (equality == Shortcut::Identity || equality == Shortcut::IntegerEquality) target.shortcut = equality;
  target.negated = true;
}

bool returns_result_of(const Insn& exit, const Insn& insn) { return exit.opcode == Opcode::Leave && exit.a == insn.a; }

// Many methods only return a literal or a variable, or a variable once it is set.
bool describe_getter(CallTarget& target, Insn& first) {
  Insn& second = (&first)[1];
  if (first.origin() == Opcode::Load && returns_result_of(second, first)) {
    target.shortcut = Shortcut::Constant;
    target.constant = first.as<format::Load>().value.bits();
    return true;
  }
  if (first.origin() != Opcode::GetIvar) return false;
  if (returns_result_of(second, first)) {
    target.shortcut = Shortcut::ReadIvar;
  } else if (second.opcode == Opcode::BranchIf && second.a == first.a &&
             returns_result_of((&second)[second.b], first)) {
    target.shortcut = Shortcut::ReadMemo;
    uint32_t& taken = second.as<format::Branch>().counts.taken;
    taken = std::max(taken, kCountForSkippedCalls);
  } else {
    return false;
  }
  target.ivar = first.as<format::GetIvar>().site->name.id;
  return true;
}

void describe_entry(CallTarget& target) {
  const Code& code = *target.method->code;
  target.shortcut = Shortcut::Enter;
  target.entry = &code.entry();
  target.slot = static_cast<uint16_t>(std::min<uint32_t>(code.simple_arity, CallTarget::kNoArity));
}

void describe_ruby(CallTarget& target) {
  const Method& method = *target.method;
  const Code& code = *method.code;
  if (code.instructions == nullptr) {
    target.shortcut = Shortcut::Unlinked;
  } else if (method.builtin && method.owner == classes.Hash && method.original_name == "fetch"_sym) {
    target.shortcut = Shortcut::HashFetch;
  } else if (code.simple_arity != 0 || !describe_getter(target, *code.instructions)) {
    describe_entry(target);
  }
}

// Whether looking it up runs no Ruby code. Strings in the rarer encodings are compared by a call.
bool is_plain_key(Value key) {
  return !key.is_heap() || (is_plain_string(key) && is_basic(key.as<String>().encoding()));
}

Value try_hash_fetch(Hash& hash, Values arguments, Block block) {
  const bool has_default = arguments.size() == 2;
  if (!(has_default ? !block : arguments.size() == 1) || !is_plain_key(arguments[0])) return Value::unset();
  const Value found = hash.find(arguments[0]);
  return found.is_unset() && has_default ? arguments[1] : found;
}

Value read_variable(Value object, Symbol name) {
  const ShapeId shape = object.shape_id();
  const uint32_t index = index_of_ivar(shape, name);
  if (index < shape_summaries[shape].inline_capacity) return object.as<Object>().inline_slots()[index];
  return get_ivar(object, name);
}

Value unset_unless_truthy(Value value) { return value.truthy() ? value : Value::unset(); }

Value try_without_arguments(const CallTarget& target, Value receiver) {
  switch (target.shortcut) {
    case Shortcut::ReadIvar: return read_variable(receiver, Symbol{target.ivar});
    case Shortcut::ReadMemo: return unset_unless_truthy(read_variable(receiver, Symbol{target.ivar}));
    case Shortcut::InlineSlot: return receiver.as<Object>().inline_slots()[target.slot];
    case Shortcut::InlineMemo: return unset_unless_truthy(receiver.as<Object>().inline_slots()[target.slot]);
    case Shortcut::Constant: return Value::from_bits(target.constant);
    case Shortcut::Not: return Value::boolean(!receiver.truthy());
    case Shortcut::IsNil: return Value::boolean(receiver.is_nil());
    case Shortcut::ArrayLength: return Value::fixnum(receiver.as<Array>().size());
    default: return Value::unset();
  }
}

Value try_with_argument(const CallTarget& target, Value receiver, Value argument) {
  switch (target.shortcut) {
    case Shortcut::HasMember: return Value::boolean(is_kind_of(argument, receiver.as<Module>()));
    case Shortcut::KindOf:
      return argument.is<Module>() ? Value::boolean(is_kind_of(receiver, argument.as<Module>())) : Value::unset();
    case Shortcut::HashIndex: return try_hash_index(receiver, argument);
    case Shortcut::WriteIvar:
      return try_set_inline_ivar(receiver, Symbol{target.ivar}, argument) ? argument : Value::unset();
    case Shortcut::InlineStore:
      receiver.as<Object>().inline_slots()[target.slot] = argument;
      receiver.heap()->write_barrier(argument);
      return argument;
    default: return try_identity_shortcut(target, receiver, argument);
  }
}

}  // namespace

CallTarget describe_target(Module& klass, Method* method) {
  CallTarget target{.shape = klass.number, .method = method, .entry = nullptr};
  if (method == nullptr || method->visibility == Visibility::Protected) return target;
  target.is_private = method->visibility == Visibility::Private;
  if (method->kind == MethodKind::Ruby) describe_ruby(target);
  if (method->kind == MethodKind::Native) describe_native(target, klass);
  if (method->kind == MethodKind::Send) target.shortcut = Shortcut::Send;
  if (method->kind == MethodKind::Reader || method->kind == MethodKind::Writer) {
    target.shortcut = method->kind == MethodKind::Reader ? Shortcut::ReadIvar : Shortcut::WriteIvar;
    target.ivar = method->ivar.id;
  }
  return target;
}

CallTarget narrow_target(CallTarget target, const Shape& shape, const CallSite& site) {
  target.shape = shape.id;
  const Shortcut shortcut = target.shortcut;
  if (shortcut != Shortcut::ReadIvar && shortcut != Shortcut::ReadMemo && shortcut != Shortcut::WriteIvar)
    return target;
  // The core's fast forms run during tracing too, and the program's methods then have to make their events.
  if (target.method->kind == MethodKind::Ruby && site.owner->is_core()) return target;
  const uint32_t index = shape.index_of(Symbol{target.ivar});
  if (index >= shape.inline_capacity || (shortcut == Shortcut::WriteIvar && shape.frozen)) return target;
  target.slot = static_cast<uint16_t>(index);
  if (shortcut == Shortcut::ReadIvar) target.shortcut = Shortcut::InlineSlot;
  if (shortcut == Shortcut::ReadMemo) target.shortcut = Shortcut::InlineMemo;
  if (shortcut == Shortcut::WriteIvar) target.shortcut = Shortcut::InlineStore;
  return target;
}

Value try_shortcut(const CallTarget& target, Value receiver, Values arguments, Block block) {
  if (trace_hook != nullptr) return Value::unset();
  if (arguments.empty()) return try_without_arguments(target, receiver);
  if (target.shortcut == Shortcut::HashFetch) return try_hash_fetch(receiver.as<Hash>(), arguments, block);
  return arguments.size() == 1 ? try_with_argument(target, receiver, arguments[0]) : Value::unset();
}

Value try_hash_index(Value hash, Value key) {
  if (!is_plain_key(key)) return Value::unset();
  auto& table = hash.as<Hash>();
  const Value found = table.find(key);
  if (!found.is_unset() || !table.default_proc().is_nil()) return found;
  const Method* fallback = find_cached(hash.shape_id(), "default"_sym).method;
  return fallback != nullptr && fallback->builtin ? table.default_value() : Value::unset();
}

}  // namespace rvm
