// Array's methods, and the primitives that its iterators are written over.
#include <algorithm>

#include "jit/builder/intrinsics.h"

namespace rvm::jit {
namespace {

Node* expect_array(PathBuilder& builder, Node* value) { return builder.expect(value, type::kArray); }

bool has_stayed_within(PathBuilder& builder) { return !builder.frame->instruction().has(rtl::kGuessFailed); }

Node* length(PathBuilder& builder, Operands operands) {
  Node* array = expect_array(builder, operands[0]);
  return array != nullptr ? builder.add(Op::BoxInteger, {builder.add(Op::LoadLength, {array})}) : nullptr;
}

Node* is_empty(PathBuilder& builder, Operands operands) {
  return box_truth(builder, builder.add(Op::Equal, {builder.add(Op::LoadLength, {operands[0]}), builder.integer(0)}));
}

Node* element(PathBuilder& builder, Operands operands) {
  Node* array = expect_array(builder, operands[0]);
  Node* index = array != nullptr ? expect_integer(builder, operands[1]) : nullptr;
  if (index == nullptr) return nullptr;
  const bool is_from_end = index->op == Op::Integer && index->number < 0;
  return load_element(builder, array, index, has_stayed_within(builder) && !is_from_end);
}

template <bool kMayGrow>
Node* assign(PathBuilder& builder, Operands operands) {
  Node* index = expect_integer(builder, operands[1]);
  Node* array = index != nullptr ? expect_unfrozen(builder, operands[0], RVM_SHAPE_ARRAY) : nullptr;
  if (array == nullptr) return nullptr;
  store_element(builder, array, index, operands[2], !kMayGrow && has_stayed_within(builder));
  return operands[2];
}

Node* append(PathBuilder& builder, Operands operands) {
  Node* array = expect_unfrozen(builder, operands[0], RVM_SHAPE_ARRAY);
  if (array == nullptr) return nullptr;
  builder.add(Op::ArrayPush, {array, operands[1]});
  builder.add(Op::Barrier, {array, operands[1]});
  return array;
}

template <Op kOp>
Node* take(PathBuilder& builder, Operands operands) {
  Node* array = expect_unfrozen(builder, operands[0], RVM_SHAPE_ARRAY);
  return array != nullptr ? builder.add(kOp, {array}) : nullptr;
}

template <int kIndex>
Node* end(PathBuilder& builder, Operands operands) {
  return builder.add(Op::ArrayAt, {operands[0], builder.integer(kIndex)});
}

// `array == nil`, unless nil may pass for an Array.
Node* equals_nil(PathBuilder& builder, Operands operands) {
  const bool is_decided = operands[1]->is(type::kNil) && builder.relies_on_plain_values_lacking("to_ary"_sym);
  return is_decided ? builder.constant(Value::boolean(false)) : nullptr;
}

Node* reserve(PathBuilder& builder, Operands operands) {
  Node* capacity = expect_integer(builder, operands[0]);
  if (capacity == nullptr) return nullptr;
  Node* array = builder.add(Op::ReservedArray, {capacity});
  builder.note_shape(array, RVM_SHAPE_ARRAY, array);
  return array;
}

// `[a, b].min` and `max`, for fixnums. The array is then left unused.
template <bool kLargest>
Node* extreme(PathBuilder& builder, Operands operands) {
  Node* array = operands[0];
  const bool is_untouched = array->op == Op::NewArray && array == builder.path.block->nodes.back();
  if (!is_untouched || array->inputs.empty() || !builder.may_guess(ExitReason::Argument)) return nullptr;
  const auto is_float = [](const Node* value) { return (value->type & type::kFixnum) == 0; };
  if (std::ranges::any_of(array->inputs, is_float) || !builder.relies_on_builtin(RVM_SHAPE_FIXNUM, "<=>"_sym))
    return nullptr;
  Node* best = nullptr;
  for (Node* value : array->inputs) {
    Node* number = expect_integer(builder, value);
    if (best == nullptr) best = number;
    Node* is_better = builder.add(Op::Less, {kLargest ? best : number, kLargest ? number : best});
    best = builder.add(Op::Select, {is_better, number, best});
  }
  return box_integer(builder, best);
}

constexpr Intrinsic kIntrinsics[] = {
    {"Array#size Array#length array_length", 1, length},
    {"Array#empty?", 1, is_empty},
    {"Array#==", 2, equals_nil},
    {"Array#[] Array#slice Array#at array_at", 2, element},
    {"Array#[]=", 3, assign<false>},
    {"array_store", 3, assign<true>},
    {"Array#<< Array#push Array#append array_push", 2, append},
    {"Array#pop", 1, take<Op::ArrayPop>},
    {"Array#shift", 1, take<Op::ArrayShift>},
    {"Array#first", 1, end<0>},
    {"Array#last", 1, end<-1>},
    {"Array#min", 1, extreme<false>},
    {"Array#max", 1, extreme<true>},
    {"new_array", 1, reserve},
    {"splat to_ary", 1, [](PathBuilder& builder, Operands operands) { return expect_array(builder, operands[0]); }},
};

}  // namespace

std::span<const Intrinsic> array_intrinsics() { return kIntrinsics; }

}  // namespace rvm::jit
