// Integer's methods.
#include <algorithm>

#include "jit/builder/intrinsics.h"
#include "runtime/interp/basic_operators.h"

namespace rvm::jit {
namespace {

using rtl::Operator;

struct Forms {
  Op on_words;
  Op wrapping;  // Gives the low word of the result from those of the operands. Op::Constant if there is none.
  const char* on_any_size;
};

constexpr Forms forms_of(Operator operation) {
  switch (operation) {
    case Operator::Add: return {Op::AddChecked, Op::Add, "rvm_add"};
    case Operator::Subtract: return {Op::SubtractChecked, Op::Subtract, "rvm_subtract"};
    case Operator::Multiply: return {Op::MultiplyChecked, Op::Multiply, "rvm_multiply"};
    case Operator::Divide: return {Op::Divide, Op::Constant, "rvm_divide_slowly"};
    case Operator::Modulo: return {Op::Modulo, Op::Constant, "rvm_modulo_slowly"};
    case Operator::And: return {Op::And, Op::And, "RVM_AND"};
    case Operator::Or: return {Op::Or, Op::Or, "RVM_OR"};
    case Operator::Xor: return {Op::Xor, Op::Xor, "RVM_XOR"};
    case Operator::ShiftLeft: return {Op::ShiftLeftChecked, Op::Constant, "rvm_shift_left_slowly"};
    case Operator::ShiftRight: return {Op::ShiftRight, Op::Constant, "rvm_shift_right_slowly"};
    default: return {Op::Constant, Op::Constant, nullptr};
  }
}

Forms forms_of(const Node& operation) { return forms_of(static_cast<Operator>(operation.number)); }

bool is_operation(Node* node, Operator operation) {
  return node->op == Op::OperateOnIntegers && node->number == static_cast<int64_t>(operation);
}

bool is_constant_within(const Node* node, long low, long high) {
  return node->is_constant() && node->is(type::kFixnum) && node->value().as_fixnum() >= low &&
         node->value().as_fixnum() <= high;
}

// A division or a shift may raise, so it stays even if unused, unless its right operand is plainly harmless.
Node* kept(PathBuilder& builder, Node* result, const Node* right) {
  if (!is_constant_within(right, 1, 63)) builder.add(Op::Keep, {result});
  return result;
}

Node* checked(PathBuilder& builder, Node* raw, Node* condition) {
  return builder.refine(raw, condition, type::kAny, ExitReason::Argument);
}

// Hashes and generators mask what would overflow. Working on low words leaves the big integer unused.
Node* low_word(PathBuilder& builder, Node* integer) {
  if (integer->is(type::kFixnum)) return unbox_integer(builder, integer);
  if (is_operation(integer, Operator::ShiftLeft) && is_constant_within(integer->inputs[1], 0, 63)) {
    return builder.add(Op::ShiftLeft,
                       {low_word(builder, integer->inputs[0]), unbox_integer(builder, integer->inputs[1])});
  }
  const bool wraps = integer->op == Op::OperateOnIntegers && forms_of(*integer).wrapping != Op::Constant;
  if (!wraps) return builder.add(Op::LowWord, {integer});
  Node* left = low_word(builder, integer->inputs[0]);
  return builder.add(forms_of(*integer).wrapping, {left, low_word(builder, integer->inputs[1])});
}

// The same for (a * b + c) % m.
Node* multiply_modulo(PathBuilder& builder, Node* dividend, Node* divisor) {
  const bool adds = is_operation(dividend, Operator::Add) && dividend->inputs[1]->is(type::kFixnum);
  Node* product = adds ? dividend->inputs[0] : dividend;
  const auto is_fixnum = [](const Node* node) { return node->is(type::kFixnum); };
  if (!is_operation(product, Operator::Multiply) || !std::ranges::all_of(product->inputs, is_fixnum)) return nullptr;
  if (!is_fixnum(divisor) || !builder.may_guess(ExitReason::Argument)) return nullptr;
  Node* modulus = unbox_integer(builder, divisor);
  modulus = checked(builder, modulus, builder.add(Op::Less, {builder.integer(0), modulus}));
  Node* left = unbox_integer(builder, product->inputs[0]);
  Node* right = unbox_integer(builder, product->inputs[1]);
  Node* addend = adds ? unbox_integer(builder, dividend->inputs[1]) : builder.integer(0);
  return box_integer(builder, builder.add(Op::MultiplyModulo, {left, right, addend, modulus}));
}

Node* on_any_size(PathBuilder& builder, Operator operation, Node* left, Node* right) {
  if (operation == Operator::And && is_constant_within(right, 0, Value::kMaxFixnum)) {
    return builder.add(Op::BoxInteger,
                       {builder.add(Op::And, {low_word(builder, left), unbox_integer(builder, right)})});
  }
  if (Node* remainder = operation == Operator::Modulo ? multiply_modulo(builder, left, right) : nullptr)
    return remainder;
  const bool may_raise = forms_of(operation).wrapping == Op::Constant;
  if (may_raise && !builder.may_guess(ExitReason::Argument)) return nullptr;
  Node* node = builder.make(Op::OperateOnIntegers, {left, right});
  node->number = static_cast<int64_t>(operation);
  node->pointer = forms_of(operation).on_any_size;
  return may_raise ? kept(builder, builder.place(node), right) : builder.place(node);
}

// What the core library's own sites have seen may have been for another caller.
bool may_stay_small(PathBuilder& builder) {
  const CallSite* site = builder.frame->instruction().call_site();
  return builder.may_guess(ExitReason::Overflow) && (!site->overflowed || builder.frame->code->is_core());
}

template <Operator kOperator>
Node* arithmetic(PathBuilder& builder, Operands operands) {
  if (operands[1]->is(type::kFloat)) return build_float_operation(builder, kOperator, operands);
  if (!operands[1]->is(type::kInteger)) return nullptr;
  const bool divides = kOperator == Operator::Divide || kOperator == Operator::Modulo;
  const bool is_small = operands[0]->is(type::kFixnum) && operands[1]->is(type::kFixnum) && may_stay_small(builder);
  const bool checks_operand = divides || kOperator == Operator::ShiftRight;
  if (!is_small || (checks_operand && !is_constant_within(operands[1], 1, Value::kMaxFixnum) &&
                    !builder.may_guess(ExitReason::Argument))) {
    return on_any_size(builder, kOperator, operands[0], operands[1]);
  }
  Node* left = unbox_integer(builder, operands[0]);
  Node* right = unbox_integer(builder, operands[1]);
  if (divides) {  // By neither 0 nor -1.
    right = checked(builder, right,
                    builder.add(Op::Below, {builder.integer(1), builder.add(Op::Add, {right, builder.integer(1)})}));
  } else if (checks_operand) {
    right = checked(builder, right, builder.add(Op::Less, {builder.integer(-1), right}));
  }
  Node* result = builder.add(forms_of(kOperator).on_words, {left, right}, ExitReason::Overflow);
  return box_integer(builder, kOperator == Operator::ShiftLeft ? kept(builder, result, operands[1]) : result);
}

// Two raw integers that compare as the operands do.
std::pair<Node*, Node*> comparable(PathBuilder& builder, Operands operands) {
  if (!operands[0]->is(type::kFixnum) || !operands[1]->is(type::kFixnum)) {
    return {builder.add(Op::CompareIntegers, {operands[0], operands[1]}), builder.integer(0)};
  }
  Node* left = unbox_integer(builder, operands[0]);
  return {left, unbox_integer(builder, operands[1])};
}

template <Operator kOperator>
Node* comparison(PathBuilder& builder, Operands operands) {
  if (operands[1]->is(type::kFloat)) return build_float_operation(builder, kOperator, operands);
  if (!operands[1]->is(type::kInteger)) return nullptr;
  auto [left, right] = comparable(builder, operands);
  if (kOperator == Operator::Greater || kOperator == Operator::LessOrEqual) std::swap(left, right);
  Node* condition = builder.add(kOperator == Operator::Equal ? Op::Equal : Op::Less, {left, right});
  const bool negates = kOperator == Operator::LessOrEqual || kOperator == Operator::GreaterOrEqual;
  return box_truth(builder, negates ? builder.add(Op::Not, {condition}) : condition);
}

Node* equal(PathBuilder& builder, Operands operands) {
  if (operands[1]->is(type::kInteger) || operands[1]->is(type::kFloat))
    return comparison<Operator::Equal>(builder, operands);
  if (!builder.relies_on({Question::PlainValuesKeep, {operand_word("=="_sym)}})) return nullptr;
  Node* other = builder.expect(operands[1], type::kImmediate & ~type::kFlonum);
  return other != nullptr ? box_truth(builder, builder.add(Op::Same, {operands[0], other})) : nullptr;
}

Node* order(PathBuilder& builder, Operands operands) {
  Node* other = builder.expect(operands[1], type::kFixnum);
  if (other == nullptr) return nullptr;
  const auto [left, right] = comparable(builder, {{operands[0], other}});
  Node* not_less =
      builder.add(Op::Select, {builder.add(Op::Less, {right, left}), builder.integer(1), builder.integer(0)});
  return builder.add(Op::BoxInteger,
                     {builder.add(Op::Select, {builder.add(Op::Less, {left, right}), builder.integer(-1), not_less})});
}

Node* negate(PathBuilder& builder, Operands operands) {
  return arithmetic<Operator::Subtract>(builder, {{builder.constant(Value::fixnum(0)), operands[0]}});
}

Node* absolute(PathBuilder& builder, Operands operands) {
  if (!operands[0]->is(type::kFixnum) || !may_stay_small(builder)) return nullptr;
  Node* number = unbox_integer(builder, operands[0]);
  Node* negated = builder.add(Op::SubtractChecked, {builder.integer(0), number}, ExitReason::Overflow);
  return box_integer(builder,
                     builder.add(Op::Select, {builder.add(Op::Less, {number, builder.integer(0)}), negated, number}));
}

Node* bit(PathBuilder& builder, Operands operands) {
  Node* index = operands[0]->is(type::kFixnum) && builder.may_guess(ExitReason::Argument)
                    ? expect_integer(builder, operands[1])
                    : nullptr;
  if (index == nullptr) return nullptr;
  index = checked(builder, index, builder.add(Op::Less, {builder.integer(-1), index}));
  Node* shifted = builder.add(Op::ShiftRight, {unbox_integer(builder, operands[0]), index});
  return builder.add(Op::BoxInteger, {builder.add(Op::And, {shifted, builder.integer(1)})});
}

template <Operator kOperator>
Node* with_fixnum(PathBuilder& builder, Operands operands) {
  Node* other = builder.expect(operands[1], type::kFixnum);
  return other != nullptr ? arithmetic<kOperator>(builder, {{operands[0], other}}) : nullptr;
}

Node* quotient_and_remainder(PathBuilder& builder, Operands operands) {
  Node* quotient = with_fixnum<Operator::Divide>(builder, operands);
  Node* remainder = quotient != nullptr ? with_fixnum<Operator::Modulo>(builder, operands) : nullptr;
  return remainder != nullptr ? new_array(builder, {quotient, remainder}) : nullptr;
}

Node* power(PathBuilder& builder, Operands operands) {
  if (operands[1]->is(type::kFloat)) return build_float_power(builder, operands);
  return is_constant_within(operands[1], 2, 2) ? arithmetic<Operator::Multiply>(builder, {{operands[0], operands[0]}})
                                               : nullptr;
}

Node* random_below(PathBuilder& builder, Operands operands) {
  Node* limit = builder.may_guess(ExitReason::Argument) ? expect_integer(builder, operands[1]) : nullptr;
  if (limit == nullptr) return nullptr;
  limit = builder.add(Op::Fit, {limit});
  limit = checked(builder, limit, builder.add(Op::Less, {builder.integer(0), limit}));
  return builder.add(Op::BoxInteger, {builder.add(Op::RandomBelow, {limit})});
}

constexpr Intrinsic kIntrinsics[] = {
    {"Integer#+", 2, arithmetic<Operator::Add>},
    {"Integer#-", 2, arithmetic<Operator::Subtract>},
    {"Integer#*", 2, arithmetic<Operator::Multiply>},
    {"Integer#/", 2, arithmetic<Operator::Divide>},
    {"Integer#%", 2, arithmetic<Operator::Modulo>},
    {"Integer#&", 2, arithmetic<Operator::And>},
    {"Integer#|", 2, arithmetic<Operator::Or>},
    {"Integer#^", 2, arithmetic<Operator::Xor>},
    {"Integer#<<", 2, arithmetic<Operator::ShiftLeft>},
    {"Integer#>>", 2, arithmetic<Operator::ShiftRight>},
    {"Integer#<", 2, comparison<Operator::Less>},
    {"Integer#<=", 2, comparison<Operator::LessOrEqual>},
    {"Integer#>", 2, comparison<Operator::Greater>},
    {"Integer#>=", 2, comparison<Operator::GreaterOrEqual>},
    {"Integer#== Integer#===", 2, equal},
    {"Integer#<=>", 2, order},
    {"Integer#-@", 1, negate},
    {"Integer#~", 1,
     [](PathBuilder& builder, Operands operands) {
       return arithmetic<Operator::Xor>(builder, {{operands[0], builder.constant(Value::fixnum(-1))}});
     }},
    {"Integer#abs Integer#magnitude", 1, absolute},
    {"Integer#[]", 2, bit},
    {"Integer#div", 2, with_fixnum<Operator::Divide>},
    {"Integer#divmod", 2, quotient_and_remainder},
    {"Integer#** Integer#pow", 2, power},
    {"Integer#floor Integer#ceil Integer#round Integer#truncate", 1,
     [](PathBuilder&, Operands operands) { return operands[0]; }},
    {"Kernel#rand Kernel.rand", 2, random_below},
    {"to_int to_long", 1,
     [](PathBuilder& builder, Operands operands) { return builder.expect(operands[0], type::kFixnum); }},
};

}  // namespace

std::span<const Intrinsic> integer_intrinsics() { return kIntrinsics; }

}  // namespace rvm::jit
