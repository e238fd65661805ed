// Float's methods and Math's functions.
#include "jit/builder/intrinsics.h"

namespace rvm::jit {
namespace {

using rtl::Operator;

constexpr Type kReal = type::kFixnum | type::kFloat;

Node* unbox(PathBuilder& builder, Node* number) {
  if (number->is(type::kFixnum)) return builder.add(Op::ToFloat, {unbox_integer(builder, number)});
  return builder.add(Op::UnboxNumber, {number});
}

Node* box(PathBuilder& builder, Node* raw) { return builder.add(Op::BoxFloat, {builder.add(Op::NewFloat, {raw})}); }

// Raw, or null.
Node* expect_real(PathBuilder& builder, Node* value) {
  Node* number = builder.expect(value, kReal);
  return number != nullptr ? unbox(builder, number) : nullptr;
}

Node* apply(PathBuilder& builder, const char* function, std::vector<Node*> arguments) {
  Node* node = builder.make(Op::MathFunction, std::move(arguments));
  node->pointer = function;
  return builder.place(node);
}

// Ruby compares an Integer with a Float exactly.
bool converts_exactly(PathBuilder& builder, Node* number) {
  if (number->is(type::kFloat)) return true;
  if (!number->is(type::kFixnum)) return false;
  Node* is_exact = builder.add(Op::IsExact, {unbox_integer(builder, number)});
  if (!is_exact->is_truth(true) && !builder.may_guess(ExitReason::Argument)) return false;
  builder.guard(is_exact, ExitReason::Argument);
  return true;
}

template <Operator kOperator>
Node* operation(PathBuilder& builder, Operands operands) {
  return build_float_operation(builder, kOperator, operands);
}

// Null unless a divisor of zero, which raises, can be left to the interpreter.
Node* modulo(PathBuilder& builder, Node* dividend, Node* divisor) {
  if (!builder.may_guess(ExitReason::Argument)) return nullptr;
  Node* is_zero = builder.add(Op::EqualFloats, {divisor, builder.function.real(0)});
  divisor = builder.refine(divisor, builder.add(Op::Not, {is_zero}), type::kAny, ExitReason::Argument);
  return box(builder, apply(builder, "rvm_float_modulo", {dividend, divisor}));
}

enum class Rounding : uint8_t { TowardsZero, Down, Up, Nearest };

template <Rounding kRounding>
Node* to_integer(PathBuilder& builder, Operands operands) {
  if (!builder.may_guess(ExitReason::Argument)) return nullptr;
  Node* number = unbox(builder, operands[0]);
  Node* whole =
      builder.add(Op::Truncate, {kRounding == Rounding::Nearest ? apply(builder, "rvm_round", {number}) : number});
  if (kRounding == Rounding::Down || kRounding == Rounding::Up) {
    Node* truncated = builder.add(Op::ToFloat, {whole});
    const bool is_down = kRounding == Rounding::Down;
    Node* is_off = builder.add(Op::LessFloats, {is_down ? number : truncated, is_down ? truncated : number});
    whole = builder.add(
        Op::Add, {whole, builder.add(Op::Select, {is_off, builder.integer(is_down ? -1 : 1), builder.integer(0)})});
  }
  return builder.add(Op::BoxInteger, {whole});
}

// Raw, or null. Math's functions ask an Integer for its `to_f`.
Node* expect_math_operand(PathBuilder& builder, Node* value) {
  const bool is_plain = value->is(type::kFloat) || builder.relies_on_builtin(RVM_SHAPE_FIXNUM, "to_f"_sym);
  return is_plain ? expect_real(builder, value) : nullptr;
}

// The first operand is the receiver, which a function of Math ignores.
Node* math(PathBuilder& builder, const char* function, Operands operands) {
  std::vector<Node*> arguments;
  for (Node* operand : operands.subspan(1)) {
    if (arguments.emplace_back(expect_math_operand(builder, operand)) == nullptr) return nullptr;
  }
  return box(builder, apply(builder, function, std::move(arguments)));
}

// Raw, or null. Below zero these functions raise.
Node* expect_not_negative(PathBuilder& builder, Node* value) {
  Node* number = builder.may_guess(ExitReason::Argument) ? expect_math_operand(builder, value) : nullptr;
  if (number == nullptr) return nullptr;
  builder.guard(builder.add(Op::Not, {builder.add(Op::LessFloats, {number, builder.function.real(0)})}),
                ExitReason::Argument);
  return number;
}

Node* square_root(PathBuilder& builder, Operands operands) {
  Node* number = expect_not_negative(builder, operands[1]);
  if (number == nullptr) return nullptr;
  // The root of -0.0 is 0.0.
  return box(builder, apply(builder, "__builtin_sqrt", {apply(builder, "__builtin_fabs", {number})}));
}

Node* logarithm(PathBuilder& builder, Operands operands) {
  Node* number = expect_not_negative(builder, operands[1]);
  return number != nullptr ? box(builder, apply(builder, "rvm_log", {number})) : nullptr;
}

Node* to_float(PathBuilder& builder, Operands operands) {
  Node* number = expect_real(builder, operands[0]);
  return number != nullptr ? box(builder, number) : nullptr;
}

constexpr Intrinsic kIntrinsics[] = {
    {"Float#+", 2, operation<Operator::Add>},
    {"Float#-", 2, operation<Operator::Subtract>},
    {"Float#*", 2, operation<Operator::Multiply>},
    {"Float#/", 2, operation<Operator::Divide>},
    {"Float#%", 2, operation<Operator::Modulo>},
    {"Float#<", 2, operation<Operator::Less>},
    {"Float#<=", 2, operation<Operator::LessOrEqual>},
    {"Float#>", 2, operation<Operator::Greater>},
    {"Float#>=", 2, operation<Operator::GreaterOrEqual>},
    {"Float#== Float#===", 2, operation<Operator::Equal>},
    {"Float#**", 2, build_float_power},
    {"Float#-@", 1,
     [](PathBuilder& builder, Operands operands) {
       return box(builder, builder.add(Op::NegateFloat, {unbox(builder, operands[0])}));
     }},
    {"Float#abs Float#magnitude", 1,
     [](PathBuilder& builder, Operands operands) {
       return box(builder, apply(builder, "__builtin_fabs", {unbox(builder, operands[0])}));
     }},
    {"Float#nan?", 1,
     [](PathBuilder& builder, Operands operands) {
       Node* number = unbox(builder, operands[0]);
       return box_truth(builder, builder.add(Op::Not, {builder.add(Op::EqualFloats, {number, number})}));
     }},
    {"Float#to_i Float#to_int Float#truncate", 1, to_integer<Rounding::TowardsZero>},
    {"Float#floor", 1, to_integer<Rounding::Down>},
    {"Float#ceil", 1, to_integer<Rounding::Up>},
    {"Float#round", 1, to_integer<Rounding::Nearest>},
    {"Integer#to_f to_float", 1, to_float},
    {"Kernel#rand Kernel.rand", 1,
     [](PathBuilder& builder, Operands) { return box(builder, builder.add(Op::RandomFloat, {})); }},
    {"Math.sqrt Math#sqrt", 2, square_root},
    {"Math.log Math#log", 2, logarithm},
    {"Math.sin Math#sin", 2,
     [](PathBuilder& builder, Operands operands) { return math(builder, "rvm_sin", operands); }},
    {"Math.cos Math#cos", 2,
     [](PathBuilder& builder, Operands operands) { return math(builder, "rvm_cos", operands); }},
    {"Math.tan Math#tan", 2,
     [](PathBuilder& builder, Operands operands) { return math(builder, "rvm_tan", operands); }},
    {"Math.atan Math#atan", 2,
     [](PathBuilder& builder, Operands operands) { return math(builder, "rvm_atan", operands); }},
    {"Math.exp Math#exp", 2,
     [](PathBuilder& builder, Operands operands) { return math(builder, "rvm_exp", operands); }},
    {"Math.atan2 Math#atan2", 3,
     [](PathBuilder& builder, Operands operands) { return math(builder, "rvm_atan2", operands); }},
    {"Math.hypot Math#hypot", 3,
     [](PathBuilder& builder, Operands operands) { return math(builder, "rvm_hypot", operands); }},
};

}  // namespace

Node* build_float_operation(PathBuilder& builder, Operator operation, Operands operands) {
  if (!operands[0]->is(kReal) || !operands[1]->is(kReal)) return nullptr;
  if (family_of(operation) == rtl::OperatorFamily::Comparison &&
      !(converts_exactly(builder, operands[0]) && converts_exactly(builder, operands[1]))) {
    return nullptr;
  }
  Node* left = unbox(builder, operands[0]);
  Node* right = unbox(builder, operands[1]);
  switch (operation) {
    case Operator::Add: return box(builder, builder.add(Op::AddFloats, {left, right}));
    case Operator::Subtract: return box(builder, builder.add(Op::SubtractFloats, {left, right}));
    case Operator::Multiply: return box(builder, builder.add(Op::MultiplyFloats, {left, right}));
    case Operator::Divide: return box(builder, builder.add(Op::DivideFloats, {left, right}));
    case Operator::Modulo: return modulo(builder, left, right);
    case Operator::Less: return box_truth(builder, builder.add(Op::LessFloats, {left, right}));
    case Operator::LessOrEqual: return box_truth(builder, builder.add(Op::AtMostFloats, {left, right}));
    case Operator::Greater: return box_truth(builder, builder.add(Op::LessFloats, {right, left}));
    case Operator::GreaterOrEqual: return box_truth(builder, builder.add(Op::AtMostFloats, {right, left}));
    case Operator::Equal: return box_truth(builder, builder.add(Op::EqualFloats, {left, right}));
    default: return nullptr;
  }
}

// A negative base gives a Complex, unless the exponent is whole.
Node* build_float_power(PathBuilder& builder, Operands operands) {
  Node* exponent = operands[0]->is(kReal) ? expect_real(builder, operands[1]) : nullptr;
  if (exponent == nullptr) return nullptr;
  const bool is_whole = operands[1]->is(type::kFixnum);
  Node* base = is_whole ? unbox(builder, operands[0]) : expect_not_negative(builder, operands[0]);
  if (base == nullptr) return nullptr;
  if (is_whole && exponent == builder.function.real(2))
    return box(builder, builder.add(Op::MultiplyFloats, {base, base}));
  return box(builder, apply(builder, "rvm_pow", {base, exponent}));
}

std::span<const Intrinsic> float_intrinsics() { return kIntrinsics; }

}  // namespace rvm::jit
