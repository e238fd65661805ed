#include "runtime/interp/specialise.h"

#include <algorithm>

#include "runtime/interp/basic_operators.h"
#include "runtime/interp/blocks.h"
#include "runtime/interp/call.h"
#include "runtime/interp/lookup.h"
#include "runtime/interp/site_calls.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

using rtl::Opcode;
using rtl::Operator;

// The speculative forms of one operator, by what its operands have been.
struct Forms {
  Opcode fixnums = Opcode::CallOperator;
  Opcode fixnum_and_immediate = Opcode::CallOperator;
  Opcode floats = Opcode::CallOperator;
  Opcode numbers = Opcode::CallOperator;
};

#define FORMS_Arithmetic(name) \
  { Opcode::name##Fixnum, Opcode::name##FixnumImmediate, Opcode::name##Float, Opcode::name##Number }
#define FORMS_Bitwise(name) \
  { Opcode::name##Fixnum, Opcode::name##FixnumImmediate }
#define FORMS_Comparison(name)                                                                        \
  {                                                                                                   \
    Opcode::Branch##name##Fixnum, Opcode::Branch##name##FixnumImmediate, Opcode::Branch##name##Float, \
        Opcode::name##Number                                                                          \
  }
#define FORMS_Index(name) \
  {}
#define FORMS_Test(name) \
  {}
constexpr Forms kForms[] = {
#define OPERATOR(name, spelling, arguments, family) FORMS_##family(name),
#include "gen/rtl/operators.def"
#undef OPERATOR
};

bool is_original(const CallSite& site, Module* klass) {
  const Method* method = find_method_for(site, *klass);
  if (site.name != "!="_sym) return method != nullptr && method == original_operator(*klass, site.name);
  return site.owner->is_core() ||
         (method != nullptr && method->builtin && find_method(*klass, "=="_sym) == original_operator(*klass, "=="_sym));
}

Opcode choose_numeric_form(const Insn& insn, const CallSite& site) {
  const unsigned types = (site.lhs_types | site.rhs_types) & ~kSawBignum;
  const Forms& forms = kForms[static_cast<size_t>(insn.operation)];
  const bool has_own_forms = family_of(insn.operation) != rtl::OperatorFamily::Comparison || insn.has(rtl::kFused);
  if ((types & ~(kSawFixnum | kSawFloat)) != 0 || !is_original(site, classes.Integer)) return Opcode::CallOperator;
  if (types == kSawFixnum && has_own_forms)
    return insn.has(rtl::kImmediate) ? forms.fixnum_and_immediate : forms.fixnums;
  if (!is_original(site, classes.Float)) return Opcode::CallOperator;
  return types == kSawFloat && has_own_forms ? forms.floats : forms.numbers;
}

Opcode choose_operator_form(const Insn& insn, const CallSite& site) {
  if (insn.operation == Operator::Not || insn.operation == Operator::IsNil) {
    if (!is_universal(insn.operation) || !site.owner->scope().refinements.is_nil()) return Opcode::CallOperator;
    return insn.operation == Operator::Not ? Opcode::Not : Opcode::IsNil;
  }
  if (site.lhs_types == kSawArray) {
    const CallTarget& target = site.first;
    if (site.target_count != 1 || target.method != original_operator(*classes.Array, site.name)) {
      return Opcode::CallOperator;
    }
    if (insn.operation == Operator::ShiftLeft && target.shape == RVM_SHAPE_ARRAY) return Opcode::AppendArray;
    if (insn.operation != Operator::Index || site.rhs_types != kSawFixnum) return Opcode::CallOperator;
    return insn.has(rtl::kImmediate) ? Opcode::IndexArrayImmediate : Opcode::IndexArray;
  }
  if (insn.operation != Operator::Index) return choose_numeric_form(insn, site);
  const bool is_of_hashes = site.target_count == 1 && site.first.shortcut == Shortcut::HashIndex;
  return is_of_hashes ? Opcode::IndexHash : Opcode::CallOperator;
}

// The primitives that the loops of the core library are made of have instructions of their own.
Opcode choose_primitive_form(Symbol name) {
  const std::pair<Symbol, Opcode> forms[] = {
      {"object_class"_sym, Opcode::PrimitiveObjectClass},
      {"array_length"_sym, Opcode::PrimitiveArrayLength},
      {"array_at"_sym, Opcode::PrimitiveArrayAt},
      {"array_push"_sym, Opcode::PrimitiveArrayPush},
      {"fixnum?"_sym, Opcode::PrimitiveIsFixnum},
      {"integer?"_sym, Opcode::PrimitiveIsInteger},
      {"float?"_sym, Opcode::PrimitiveIsFloat},
      {"array?"_sym, Opcode::PrimitiveIsArray},
      {"same?"_sym, Opcode::PrimitiveIsSame},
      {"hash_next"_sym, Opcode::PrimitiveHashNext},
      {"hash_key_at"_sym, Opcode::PrimitiveHashKeyAt},
      {"hash_value_at"_sym, Opcode::PrimitiveHashValueAt},
  };
  const auto* found = std::ranges::find(forms, name, &std::pair<Symbol, Opcode>::first);
  return found != std::end(forms) ? found->second : Opcode::Primitive;
}

Opcode choose_construction_form(CallSite& site, Value receiver) {
  Module& klass = receiver.as<Module>();
  if (site.name != "new"_sym || klass.allocator != allocate_plain_object || klass.is_singleton())
    return Opcode::CallCached;
  const Method* initialize = find_method(klass, "initialize"_sym);
  if (initialize == nullptr || initialize->kind != MethodKind::Ruby) return Opcode::CallCached;
  Code& code = *initialize->code;
  code.body();
  if (!code.in_order.takes(site.operand_count) || site.first.method == nullptr) return Opcode::CallCached;
  instance_shape(klass);
  site.first.shortcut = Shortcut::Construct;
  site.first.entry = &code.entry();
  site.targets[0] = site.first;
  site.owner->write_barrier(code);
  return Opcode::CallNew;
}

Opcode choose_call_form(CallSite& site, Value receiver) {
  const CallTarget& target = site.first;
  if (target.method == nullptr || !site.is_positional) return Opcode::Call;
  const uint32_t count = site.operand_count;
  if (target.shortcut == Shortcut::Enter) {
    if (target.slot == count) return site.is_plain ? Opcode::CallRuby : Opcode::CallRubyWithBlock;
    return target.entry->in_order.takes(count) ? Opcode::CallRubyInOrder : Opcode::CallCached;
  }
  if (!site.is_plain || target.method->visibility == Visibility::Protected) return Opcode::CallCached;
  if (target.method->kind == MethodKind::New) return choose_construction_form(site, receiver);
  if (target.shortcut == Shortcut::Native) return Opcode::CallNative;
  if (target.shortcut == Shortcut::InlineSlot && count == 0) return Opcode::CallReader;
  if (target.shortcut == Shortcut::InlineMemo && count == 0) return Opcode::CallMemoReader;
  if (target.shortcut == Shortcut::InlineStore && count == 1) return Opcode::CallWriter;
  if (target.shortcut == Shortcut::ArrayLength && count == 0) return Opcode::CallArrayLength;
  const bool stores_in_array = target.shortcut == Shortcut::ArrayStore && target.shape == RVM_SHAPE_ARRAY;
  return stores_in_array && count == 2 ? Opcode::CallArrayStore : Opcode::CallCached;
}

[[gnu::always_inline]] inline Value* gather(const Frame& frame, const CallSite& site, void* room) {
  const Value* registers = frame.env.registers();
  auto* values = static_cast<Value*>(room);
  for (uint32_t index = 0; index < site.operand_count; ++index) values[index] = registers[site.operands[index]];
  return values;
}

// A site is specialised once it has found its method, and stays general once it has seen two shapes.
void specialise_call(Insn& insn, CallSite& site, Value receiver) {
  const ShapeId shape = receiver.shape_id();
  if (site.target_count > 1 || (site.target_count == 1 && site.first.shape != shape)) {
    insn.opcode = site.is_positional ? Opcode::CallCached : insn.origin();
    return;
  }
  if (site.is_specialised || (site.is_super && site.first.method == nullptr)) return;
  link_target(site, shape);
  Method* method = site.first.method;
  site.is_specialised = true;
  const Opcode form = choose_call_form(site, receiver);
  if (form != Opcode::Call) insn.opcode = form;
  if (site.has_literal_block() && method != nullptr) warn_if_block_is_ignored(*method);
}

// `send` with a name, at a site that has no refinements.
Value begin_named_call(Value receiver, Values arguments, Block block) {
  Method* method = find_cached(receiver.shape_id(), arguments[0].as_symbol()).method;
  if (method == nullptr) return Value::unset();
  return begin_method(*method, receiver, Arguments{arguments.subspan(1), false, block});
}

[[gnu::always_inline]] inline Value begin_with_target(Frame& frame, const CallTarget& target, Value receiver,
                                                      Value* operands, size_t count, Block block) {
  const Arguments arguments{Values(operands, count), false, block};
  Method& method = *target.method;  // A lookup may take the target's place.
  const Shortcut shortcut = target.shortcut;
  if (shortcut > Shortcut::Send) {
    const Value answer = try_shortcut(target, receiver, arguments.values, block);
    if (!answer.is_unset()) return answer;
  } else if (shortcut == Shortcut::Send && count != 0 && operands[0].is_symbol()) {
    const Value begun = begin_named_call(receiver, arguments.values, block);
    if (!begun.is_unset()) return begun;
  }
  if (shortcut != Shortcut::None && method.kind == MethodKind::Native)
    return invoke_native(method, receiver, arguments);
  return begin_site_call(*frame.instruction()->as<format::Call>().site, frame.env.self(), receiver, operands, block);
}

}  // namespace

Value begin_known_call(Frame& frame, CallSite& site, const CallTarget& target, Value receiver, Block block) {
  Value* operands = gather(frame, site, __builtin_alloca(site.operand_count * sizeof(Value)));
  return begin_with_target(frame, target, receiver, operands, site.operand_count, block);
}

Value begin_known_operator(Frame& frame, const CallTarget& target, Value lhs, Value rhs, size_t count) {
  return begin_with_target(frame, target, lhs, &rhs, count, {});
}

Value operate_slowly(Frame& frame) {
  Insn& insn = *frame.instruction();
  const auto& operation = insn.as<format::Binary>();
  CallSite& site = *operation.site;
  const Value* registers = frame.env.registers();
  const Value lhs = registers[operation.lhs];
  Value rhs = insn.has(rtl::kImmediate) ? Value::fixnum(operation.rhs) : registers[operation.rhs];
  const uint8_t lhs_types = site.lhs_types | operand_type_of(lhs);
  const uint8_t rhs_types = site.rhs_types | operand_type_of(rhs);
  const uint8_t known_targets = site.target_count;
  const CallTarget target = find_target(site, lhs.shape_id());
  const bool learned = lhs_types != site.lhs_types || rhs_types != site.rhs_types || known_targets != site.target_count;
  site.lhs_types = lhs_types;
  site.rhs_types = rhs_types;
  if (insn.opcode == Opcode::Operate || (learned && insn.opcode != Opcode::CallOperator)) {
    insn.opcode = choose_operator_form(insn, site);
  }
  const bool has_two_fixnums = lhs.is_fixnum() && rhs.is_fixnum();
  const Value result = begin_site_call(site, registers[rtl::kSelf], lhs, &rhs, Block());
  if (has_two_fixnums && target.method != nullptr && result.has_kind(Kind::Bignum)) site.overflowed = true;
  return result;
}

Value call_slowly(Frame& frame) {
  Insn& insn = *frame.instruction();
  CallSite& site = *insn.as<format::Call>().site;
  const Value receiver = frame.env.registers()[insn.as<format::Call>().receiver];
  Block block;
  if (site.has_literal_block()) {
    block = frame.pass_block(literal_block_of(site));
  } else if (site.has(stack::kCallForwardsBlock)) {
    block = frame.env.home().block();
  }
  specialise_call(insn, site, receiver);
  Value* operands = gather(frame, site, __builtin_alloca(site.operand_count * sizeof(Value)));
  return begin_site_call(site, frame.env.self(), receiver, operands, block);
}

Value yield_slowly(Frame& frame) {
  Insn& insn = *frame.instruction();
  CallSite& site = *insn.as<format::Apply>().site;
  if (site.has(stack::kCallBlockParameter)) site.depend_on("call"_sym);
  if (site.is_positional && is_plain_yield(site)) insn.opcode = Opcode::YieldPositional;
  Value* operands = gather(frame, site, __builtin_alloca(site.operand_count * sizeof(Value)));
  return begin_site_yield(site, frame.env.home().block(), operands);
}

Value call_primitive_slowly(Frame& frame) {
  Insn& insn = *frame.instruction();
  CallSite& site = *insn.as<format::Apply>().site;
  if (site.primitive == nullptr) {
    insn.opcode = choose_primitive_form(site.name);
    primitive_of(site);
  }
  const Value* operands = gather(frame, site, __builtin_alloca(site.operand_count * sizeof(Value)));
  return (*site.primitive)(Value::nil(), {Values(operands, site.operand_count)});
}

}  // namespace rvm
