// Finding the methods that a call may reach, and a path for each.
#include <algorithm>

#include "jit/builder/translator.h"
#include "runtime/interp/basic_operators.h"
#include "runtime/interp/lookup.h"
#include "runtime/interp/site_calls.h"
#include "runtime/object/module.h"

namespace rvm::jit {
namespace {

using rtl::Operator;

// Whether the code for a call of this method differs with the receiver's shape.
bool depends_on_shape(const Method& method) {
  if (method.kind == MethodKind::Ruby) return false;
  if (method.kind != MethodKind::Native) return true;
  const Module* owner = method.owner;
  return owner != classes.Integer && owner != classes.Array && owner != classes.String &&
         method.original_name != "=="_sym;
}

std::vector<Type> operand_types(uint8_t seen, Type known) {
  std::vector<Type> types;
  const Type integers = (seen & kSawBignum) != 0 ? type::kInteger : ((seen & kSawFixnum) != 0 ? type::kFixnum : 0);
  if ((integers & known) != 0) types.push_back(integers);
  if ((seen & kSawFloat) != 0 && (known & type::kFloat) != 0) types.push_back(type::kFloat);
  return types;
}

}  // namespace

void Translator::translate_call(const Insn& insn) {
  CallSite& site = *insn.call_site();
  Call call{get(insn.b), {}, site.keywords(), {.value = nil()}};
  if (insn.origin() != rtl::Opcode::Operate) {
    call.arguments = get_all(site.operands, site.operand_count);
  } else if (site.operand_count != 0) {
    call.arguments = {insn.has(rtl::kImmediate) ? constant(Value::fixnum(insn.c)) : get(insn.c)};
  } else if (is_universal(insn.operation) && frame->code->scope().refinements.is_nil()) {
    learn(Question::IsUniversal, insn.operation, site.name);
    const bool negates = insn.operation == Operator::Not;
    return produce(
        box_truth(*this, negates ? add(Op::Not, {is(call.receiver, type::kTruthy)}) : is(call.receiver, type::kNil)));
  }

  const bool has_run = site.target_count != 0 || site.lhs_types != 0;
  if (!has_run && likely_shape(call.receiver) == RVM_SHAPE_INTERNAL && skip_unreached()) return;
  if (site.has_literal_block()) {
    call.block = {.owner = frame, .code = literal_block(site)};
    if (frame->env != nullptr) add(Op::ForgetProc, {frame->env});
  }
  if (site.has(stack::kCallForwardsBlock)) call.block = home_block();
  const bool has_block_argument = site.has(stack::kCallBlockArgument);
  const bool is_direct = (has_run || !site.is_super) &&
                         (!site.has(stack::kCallKeywordSplat) || drop_keyword_splat(*this, call, has_block_argument)) &&
                         (!site.has(stack::kCallSplat) || expand_splat(*this, call)) &&
                         (!has_block_argument || resolve_block_argument(call));
  if (is_direct) dispatch(call, site);
  if (is_alive()) call_generally();
}

bool Translator::resolve_block_argument(Call& call) {
  Node* argument = call.arguments.back();
  call.arguments.pop_back();
  if (argument->is(type::kSymbol)) {
    const Method* to_proc = resolve("to_proc"_sym, RVM_SHAPE_SYMBOL);
    if (to_proc == nullptr || !to_proc->builtin || !frame->code->scope().refinements.is_nil()) return false;
  } else if (!argument->is(type::kNil)) {
    if (!may_guess(ExitReason::Argument)) return false;
    guard(add(Op::Either, {has_shape(argument, RVM_SHAPE_PROC), is(argument, type::kNil)}), ExitReason::Argument);
  }
  call.block = {.value = argument};
  return true;
}

// What this very value is likely to be says more than a profile that all callers share.
std::vector<ShapeId> Translator::receiver_shapes(Node* receiver, CallSite& site, bool& is_complete) {
  const ShapeId likely = likely_shape(receiver);
  const auto contradicts = [&](const CallTarget& target) { return is_contradicted(*this, receiver, target.shape); };
  const bool is_doubtful =
      knowledge.failures_of(*origin(), ExitReason::Receiver) != 0 || std::ranges::any_of(site.seen(), contradicts);
  is_complete = true;
  if (likely != RVM_SHAPE_INTERNAL && (!is_doubtful || shape_of_type(receiver->type) == likely)) return {likely};

  std::vector<ShapeId> shapes;
  const auto add_shape = [&](ShapeId shape) {
    const bool is_possible = shape_table[shape] != nullptr && (type_of_shape(shape) & receiver->type) != 0;
    if (is_possible && std::ranges::find(shapes, shape) == shapes.end()) shapes.push_back(shape);
  };
  if ((site.lhs_types & kSawFixnum) != 0) add_shape(RVM_SHAPE_FIXNUM);
  if ((site.lhs_types & kSawFloat) != 0) add_shape(RVM_SHAPE_FLOAT);
  for (const CallTarget& target : site.seen()) add_shape(target.shape);
  drop_early_shapes(*this, shapes);
  is_complete = !site.megamorphic && !shapes.empty();
  // What a site saw first says little once it has seen many, but numbers are worth a test.
  if (site.megamorphic) std::erase_if(shapes, [](ShapeId shape) { return shape > RVM_SHAPE_FLOAT; });
  if (shapes.empty() && is_numeric(site.instruction->operation)) add_shape(RVM_SHAPE_FIXNUM);
  return shapes;
}

Method* Translator::resolve_at(CallSite& site, ShapeId shape) {
  const Query query{Question::MethodAt,
                    {operand_word(frame->code), frame->position, operand_word(shape_table[shape]->klass)}};
  const auto* method = std::bit_cast<Method*>(ask(query));
  const bool is_callable =
      method != nullptr && (method->visibility != Visibility::Private || site.has(stack::kCallFunction));
  return is_callable ? std::bit_cast<Method*>(learn(query)) : nullptr;
}

// Leaves the path alive if some receivers are left to the general way.
void Translator::dispatch(const Call& call, CallSite& site) {
  bool is_complete = true;
  std::vector<Method*> methods;
  std::vector<ShapeGroup> groups;
  for (const ShapeId shape : receiver_shapes(call.receiver, site, is_complete)) {
    Method* method = knowledge.is_settled(site.name) ? resolve_at(site, shape) : nullptr;
    const auto same = std::ranges::find(methods, method);
    if (method == nullptr) {
      is_complete = false;
    } else if (same != methods.end() && !depends_on_shape(*method)) {
      groups[same - methods.begin()].push_back(shape);
    } else {
      methods.push_back(method);
      groups.push_back({shape});
    }
  }
  split_on_shapes(call.receiver, groups, is_complete, [&](size_t group, Node* receiver) {
    Method& method = *methods[group];
    Call resolved = call;
    resolved.receiver = receiver;
    if (method.visibility == Visibility::Protected && !site.has(stack::kCallFunction)) {
      if (!may_guess(ExitReason::Argument)) return call_generally();
      guard(add(Op::IsKindOf, {get(rtl::kSelf), constant(fetch(Question::OwnerOf, &method))}), ExitReason::Argument);
    }
    const bool indexes_array = receiver->is(type::kArray) && site.instruction->operation == Operator::Index;
    const bool has_operand = is_numeric(site.instruction->operation) || site.instruction->operation == Operator::Index;
    if (has_operand && (receiver->is(type::kNumber) || indexes_array) && method.builtin) {
      return call_operator(method, resolved, site);
    }
    if (!call_method(method, groups[group].front(), resolved)) call_generally();
  });
}

// The handler ends each path that it is given. The path for all other values stays alive, unless it is an exit.
void Translator::split_on_shapes(Node* value, const std::vector<ShapeGroup>& groups, bool is_complete,
                                 const std::function<void(size_t, Node*)>& handle) {
  const bool ends_in_guard = is_complete && may_guess(ExitReason::Receiver);
  for (size_t index = 0; index < groups.size() && is_alive(); ++index) {
    const ShapeGroup& group = groups[index];
    const bool is_guarded = ends_in_guard && index + 1 == groups.size();
    if (is_guarded && group.size() == 1) return handle(index, expect_shape(value, group[0], ExitReason::Receiver));
    Node* condition = function.truth(false);
    Type type = 0;
    for (const ShapeId shape : group) {
      if (shape >= RVM_SHAPE_ARRAY) condition = add(Op::Either, {condition, has_shape(value, shape)});
      type |= type_of_shape(shape);
    }
    if (const Type headless = type & (type::kImmediate | type::kNumber); headless != 0) {
      condition = add(Op::Either, {is(value, headless), condition});
    }
    if (is_guarded) return handle(index, refine(value, condition, type, ExitReason::Receiver));
    Path others = fork(condition, groups.size() == 1 && is_complete ? 0.96 : 0.5);
    if (is_alive()) handle(index, refine(value, nullptr, type, ExitReason::Receiver, group.size() == 1 ? group[0] : 0));
    path = std::move(others);
  }
}

bool Translator::send_to_known_shape(Symbol name, Call call, bool sees_private) {
  const ShapeId shape = likely_shape(call.receiver);
  if (shape == RVM_SHAPE_INTERNAL || !may_guess(ExitReason::Argument)) return false;
  Method* method = resolve(name, shape);
  if (method == nullptr || (!sees_private && method->visibility != Visibility::Public)) return false;
  call.receiver = expect_shape(call.receiver, shape, ExitReason::Argument);
  return call_method(*method, shape, call);
}

// Gives each type of right operand that the site has seen a path of its own.
void Translator::call_operator(Method& method, const Call& call, const CallSite& site) {
  Node* operand = call.arguments[0];
  const ShapeId shape = call.receiver->is(type::kArray)
                            ? RVM_SHAPE_ARRAY
                            : (call.receiver->is(type::kFloat) ? RVM_SHAPE_FLOAT : RVM_SHAPE_FIXNUM);
  const auto finish = [&](Node* argument) {
    if (!call_method(method, shape, {call.receiver, {argument}, {}, call.block})) call_generally();
  };
  if (shape_of_type(operand->type) != RVM_SHAPE_INTERNAL) return finish(operand);
  const std::vector<Type> types =
      operand_types(site.rhs_types != 0 ? site.rhs_types : uint8_t{kSawFixnum}, operand->type);
  const bool is_complete =
      site.rhs_types != 0 && (site.rhs_types & (kSawArray | kSawOther)) == 0 && may_guess(ExitReason::Operand);
  for (size_t index = 0; index < types.size() && is_alive(); ++index) {
    if (is_complete && index + 1 == types.size()) return finish(expect(operand, types[index], ExitReason::Operand));
    Path others = fork(is(operand, types[index]), 0.5);
    if (is_alive()) finish(refine(operand, nullptr, types[index], ExitReason::Operand));
    path = std::move(others);
  }
  if (is_alive()) finish(operand);
}

}  // namespace rvm::jit
