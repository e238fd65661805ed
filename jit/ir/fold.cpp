// Simplifications that need only a node and its inputs. The builder applies them as it goes, and passes do again.
#include <algorithm>
#include <cmath>
#include <optional>

#include "headers/arithmetic.h"
#include "jit/ir/function.h"

namespace rvm::jit {
namespace {

bool is_integer(const Node* node, int64_t number) { return node->op == Op::Integer && node->number == number; }

Node* without_fit(Node* node) { return node->op == Op::Fit ? node->inputs[0] : node; }

std::optional<long> compute(Op op, long left, long right) {
  long result = 0;
  switch (op) {
    case Op::Add:
    case Op::AddChecked: return __builtin_add_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    case Op::Subtract:
    case Op::SubtractChecked:
      return __builtin_sub_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    case Op::MultiplyChecked:
      return __builtin_mul_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    case Op::ShiftLeftChecked:
      return rvm_shift_left_overflows(left, right, &result) ? std::nullopt : std::optional(result);
    case Op::ShiftRight: return right < 0 ? std::nullopt : std::optional(rvm_shift_right(left, right));
    case Op::Divide: return right <= 0 ? std::nullopt : std::optional(rvm_floor_divide(left, right));
    case Op::Modulo: return right <= 0 ? std::nullopt : std::optional(rvm_floor_modulo(left, right));
    case Op::And: return left & right;
    case Op::Or: return left | right;
    case Op::Xor: return left ^ right;
    default: return std::nullopt;
  }
}

Node* fold_arithmetic(Function& function, Node* node) {
  Node* left = node->inputs[0];
  Node* right = node->inputs[1];
  if (right->op != Op::Integer) return node;
  if (left->op == Op::Integer) {
    if (const auto result = compute(node->op, left->number, right->number)) return function.integer(*result);
  }
  const bool is_power_of_two = right->number > 0 && std::has_single_bit(static_cast<uint64_t>(right->number));
  if (node->op == Op::Divide && is_power_of_two) {
    node->become(Op::ShiftRight, {left, function.integer(std::countr_zero(static_cast<uint64_t>(right->number)))});
  } else if (node->op == Op::Modulo && is_power_of_two) {
    node->become(Op::And, {left, function.integer(right->number - 1)});
  } else if (node->op == Op::MultiplyChecked || node->op == Op::Multiply) {
    if (right->number == 1) return left;
  } else if (right->number == 0 && node->op != Op::And && node->op != Op::Divide && node->op != Op::Modulo) {
    return left;
  }
  return node;
}

Node* fold_comparison(Function& function, Node* node) {
  const Node* left = node->inputs[0];
  const Node* right = node->inputs[1];
  if (left == right) return function.truth(node->op == Op::Equal);
  if (!left->is_constant() || !right->is_constant()) return node;
  if (node->op == Op::Equal) return function.truth(left->number == right->number);
  if (node->op == Op::Less) return function.truth(left->number < right->number);
  return function.truth(static_cast<uint64_t>(left->number) < static_cast<uint64_t>(right->number));
}

Node* fold_type_test(Function& function, Node* node) {
  Node* value = node->inputs[0];
  const auto wanted = static_cast<Type>(node->key);
  if (value->is(wanted)) return function.truth(true);
  if ((value->type & wanted) == 0) return function.truth(false);
  if (value->op != Op::BoxTruth) return node;
  if ((wanted & type::kTrue) != 0) return value->inputs[0];
  node->become(Op::Not, {value->inputs[0]});
  return node;
}

Node* fold_identity(Function& function, Node* node) {
  Node* left = node->inputs[0];
  Node* right = node->inputs[1];
  if (left->underlying() == right->underlying()) return function.truth(true);
  if ((left->type & right->type) == 0 || (left->is_constant() && right->is_constant())) return function.truth(false);
  if (left->is_allocation() && right->is_allocation()) return function.truth(false);
  if (left->op == Op::BoxInteger && right->op == Op::BoxInteger) {
    node->become(Op::Equal, {left->inputs[0], right->inputs[0]});
  } else if (left->op == Op::BoxInteger && right->is_constant()) {
    node->become(Op::Equal, {left->inputs[0], function.integer(right->value().as_fixnum())});
  } else if (right->is(type::kNil) || right->is(type::kTrue) || right->is(type::kFalse)) {
    node->become(Op::Is, {left});
    node->key = right->type;
    return fold_type_test(function, node);
  }
  return node;
}

Node* fold_logic(Function& function, Node* node) {
  Node* first = node->inputs[0];
  if (node->op == Op::Not) {
    if (first->op == Op::Truth) return function.truth(first->number == 0);
    return first->op == Op::Not ? first->inputs[0] : node;
  }
  Node* second = node->inputs[1];
  const bool deciding = node->op == Op::Either;
  if (first->is_truth(deciding) || second->is_truth(!deciding)) return first;
  return second->is_truth(deciding) || first->is_truth(!deciding) ? second : node;
}

Node* fold_box(Function& function, Node* node) {
  Node* raw = node->inputs[0];
  if (raw->op == Op::Truth) return function.constant(Value::boolean(raw->number != 0));
  if (raw->op == Op::Integer && rvm_fits_fixnum(raw->number)) return function.constant(Value::fixnum(raw->number));
  if (raw->op == Op::Real && rvm_is_flonum(rvm_flonum_candidate(raw->real()))) {
    return function.constant(Value::from_bits(rvm_flonum_candidate(raw->real())));
  }
  return raw->op == Op::UnboxInteger || raw->op == Op::UnboxFloat ? raw->inputs[0] : node;
}

Node* fold_unbox(Function& function, Node* node) {
  Node* value = node->inputs[0];
  Node* source = value->underlying();
  if (node->op == Op::UnboxNumber) {
    if (source->op == Op::BoxInteger) node->become(Op::ToFloat, {source->inputs[0]});
    if (source->is_constant() && source->is(type::kFixnum))
      return function.real(static_cast<double>(source->value().as_fixnum()));
    if (!value->is(type::kFloat) || node->op == Op::ToFloat) return node;
    node->become(Op::UnboxFloat, {value});
  }
  if (node->op == Op::UnboxInteger) {
    if (source->op == Op::BoxInteger) return without_fit(source->inputs[0]);
    return source->op == Op::Constant ? function.integer(source->value().as_fixnum()) : node;
  }
  if (source->op == Op::BoxFloat) return source->inputs[0];
  return source->op == Op::Constant && source->is(type::kFloat) ? function.real(source->value().as_float()) : node;
}

// A refinement stays where it is if it says anything that the value does not say itself.
Node* fold_refinement(Node* node) {
  Node* value = node->inputs[0];
  node->type = value->type & node->key;
  if (node->op == Op::Checked) {
    if (!node->inputs[1]->is_truth(true)) return node;
    if (node->representation != Representation::Value) return value;
    node->become(Op::Refine, {value});
  }
  if (node->representation != Representation::Value) return node;
  if (value->is_constant() || value->is_box() || (value->is_allocation() && node->number == 0)) return value;
  const bool says_only_type = node->is(type::kImmediate | type::kNumber);
  return says_only_type && value->is(node->type) ? value : node;
}

Node* fold_phi(Node* phi) {
  Node* only = nullptr;
  for (Node* input : phi->inputs) {
    if (input == only || input->underlying() == phi) continue;
    if (only != nullptr) return phi;
    only = input;
  }
  return only != nullptr ? only : phi;
}

// An exit boxes for itself.
void unbox_inputs(Node* node) {
  for (Node*& input : node->inputs) {
    input = input->underlying();
    if (input->is_box()) input = input->inputs[0];
    input = without_fit(input);
  }
}

bool reads_only_value_of_floats(Op op) {
  switch (op) {
    case Op::NewFloat:
    case Op::AddFloats:
    case Op::SubtractFloats:
    case Op::MultiplyFloats:
    case Op::DivideFloats:
    case Op::NegateFloat:
    case Op::EqualFloats:
    case Op::LessFloats:
    case Op::AtMostFloats:
    case Op::MathFunction:
    case Op::Truncate: return true;
    default: return false;
  }
}

bool cannot_be_nan(const Node* raw) {
  return raw->op == Op::ToFloat || raw->op == Op::RandomFloat || (raw->op == Op::Real && !std::isnan(raw->real()));
}

}  // namespace

Node* fold(Function& function, Node* node) {
  if (reads_only_value_of_floats(node->op)) {
    for (Node*& input : node->inputs) input = input->op == Op::NewFloat ? input->inputs[0] : input;
  }
  switch (node->op) {
    case Op::NewFloat: return cannot_be_nan(node->inputs[0]) ? node->inputs[0] : node;
    case Op::Phi: return fold_phi(node);
    case Op::State:
    case Op::Virtual: unbox_inputs(node); return node;
    case Op::Refine:
    case Op::Checked: return fold_refinement(node);
    case Op::Guard: node->removed = node->inputs[0]->is_truth(true); return node;
    case Op::Barrier: node->removed = node->inputs[1]->is(type::kImmediate); return node;
    case Op::Is: return fold_type_test(function, node);
    case Op::Same: return fold_identity(function, node);
    case Op::Not:
    case Op::Both:
    case Op::Either: return fold_logic(function, node);
    case Op::BoxInteger:
    case Op::BoxFloat:
    case Op::BoxTruth: return fold_box(function, node);
    case Op::UnboxInteger:
    case Op::UnboxFloat:
    case Op::UnboxNumber: return fold_unbox(function, node);
    case Op::Equal:
    case Op::Less:
    case Op::Below: return fold_comparison(function, node);
    case Op::Fit:
      return node->inputs[0]->op == Op::Integer && rvm_fits_fixnum(node->inputs[0]->number) ? node->inputs[0] : node;
    case Op::IsExact:
      return node->inputs[0]->op == Op::Integer ? function.truth(rvm_is_exact_as_double(node->inputs[0]->number) != 0)
                                                : node;
    case Op::ToFloat:
      return node->inputs[0]->op == Op::Integer ? function.real(static_cast<double>(node->inputs[0]->number)) : node;
    case Op::Select:
      return node->inputs[0]->op == Op::Truth ? node->inputs[node->inputs[0]->number != 0 ? 1 : 2] : node;
    case Op::LoadShape: return node->inputs[0]->is(type::kImmediate) ? function.shape(RVM_SHAPE_INTERNAL) : node;
    default: break;
  }
  if (node->op == Op::AddChecked && is_integer(node->inputs[0], 0)) return node->inputs[1];
  return node->has(kOnTwoWords) ? fold_arithmetic(function, node) : node;
}

}  // namespace rvm::jit
