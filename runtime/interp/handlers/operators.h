// The speculative forms of operators. Each falls back on `operate_slowly`, which makes the call and picks a wider form.
#pragma once

#include "headers/arithmetic.h"
#include "runtime/interp/handlers/state.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/specialise.h"
#include "runtime/object/array.h"

namespace rvm::handlers {

using rtl::Operator;

RVM_HANDLER specialise_operator(State& state, const format::Binary&) {
  return follow(state, operate_slowly(state.saved()));
}

template <bool kImmediate>
[[gnu::always_inline]] inline Value right_operand(const State& state, const format::Binary& insn) {
  return kImmediate ? Value::fixnum(insn.rhs) : state[insn.rhs];
}

[[gnu::always_inline]] inline Value right_operand(const State& state, const format::Binary& insn) {
  return (insn.flags & rtl::kImmediate) != 0 ? Value::fixnum(insn.rhs) : state[insn.rhs];
}

[[gnu::always_inline]] inline bool both_fixnums(Value lhs, Value rhs) {
  return RVM_LIKELY(rvm_is_fixnum(lhs.bits() & rhs.bits()));
}

// Works on the tagged words. False if the result is no fixnum.
template <Operator kOperator>
[[gnu::always_inline]] inline bool compute(Value lhs, Value rhs, Value& result) {
  const auto left = static_cast<long>(lhs.bits());
  const auto right = static_cast<long>(rhs.bits());
  long word = 0;
  if constexpr (kOperator == Operator::Add) {
    if (__builtin_add_overflow(left, right - 1, &word)) return false;
  } else if constexpr (kOperator == Operator::Subtract) {
    if (__builtin_sub_overflow(left, right - 1, &word)) return false;
  } else if constexpr (kOperator == Operator::Multiply) {
    if (__builtin_mul_overflow(left - 1, right >> 1, &word)) return false;
    word += 1;
  } else if constexpr (kOperator == Operator::Divide || kOperator == Operator::Modulo) {
    if (right >> 1 == 0 || right >> 1 == -1) return false;
    word = (kOperator == Operator::Divide ? rvm_floor_divide : rvm_floor_modulo)(left >> 1, right >> 1) * 2 + 1;
  } else if constexpr (kOperator == Operator::ShiftLeft) {
    if (rvm_shift_left_overflows(left - 1, right >> 1, &word)) return false;
    word += 1;
  } else if constexpr (kOperator == Operator::ShiftRight) {
    if (right < 0) return false;
    word = rvm_shift_right(left, right >> 1) | 1;
  } else {
    word = kOperator == Operator::And ? left & right : (kOperator == Operator::Or ? left | right : (left ^ right) | 1);
  }
  result = Value::from_bits(word);
  return true;
}

template <Operator kOperator>
[[gnu::always_inline]] inline double compute(double lhs, double rhs) {
  if constexpr (kOperator == Operator::Add) return lhs + rhs;
  if constexpr (kOperator == Operator::Subtract) return lhs - rhs;
  if constexpr (kOperator == Operator::Multiply) return lhs * rhs;
  return lhs / rhs;
}

template <Operator kOperator, class Number>
[[gnu::always_inline]] inline bool compare(Number lhs, Number rhs) {
  if constexpr (kOperator == Operator::Less) return lhs < rhs;
  if constexpr (kOperator == Operator::LessOrEqual) return lhs <= rhs;
  if constexpr (kOperator == Operator::Greater) return lhs > rhs;
  if constexpr (kOperator == Operator::GreaterOrEqual) return lhs >= rhs;
  return (lhs == rhs) == (kOperator == Operator::Equal);
}

template <Operator kOperator, bool kImmediate>
RVM_HANDLER fixnum_arithmetic(State& state, const format::Binary& insn) {
  const Value lhs = state[insn.lhs];
  const Value rhs = right_operand<kImmediate>(state, insn);
  Value result;
  if (both_fixnums(lhs, rhs) && RVM_LIKELY(compute<kOperator>(lhs, rhs, result))) return produce(state, result);
  return specialise_operator(state, insn);
}

template <Operator kOperator>
RVM_HANDLER float_arithmetic(State& state, const format::Binary& insn) {
  const Value lhs = state[insn.lhs];
  const Value rhs = state[insn.rhs];
  if (kOperator == Operator::Modulo || RVM_UNLIKELY(!lhs.is_float() || !rhs.is_float())) {
    return specialise_operator(state, insn);
  }
  return produce(state, Value::real(compute<kOperator>(lhs.as_float(), rhs.as_float())));
}

// Reads a fixnum or a Float as a double, and adds its type to the profile.
[[gnu::always_inline]] inline bool read_number(Value value, double& number, uint8_t& types) {
  if (value.is_fixnum()) {
    types |= kSawFixnum;
    number = static_cast<double>(value.as_fixnum());
    return rvm_is_exact_as_double(value.as_fixnum());
  }
  if (!value.is_float()) return false;
  types |= kSawFloat;
  number = value.as_float();
  return true;
}

template <Operator kOperator>
RVM_HANDLER number_arithmetic(State& state, const format::Binary& insn) {
  const Value lhs = state[insn.lhs];
  const Value rhs = right_operand(state, insn);
  double left = 0;
  double right = 0;
  if (read_number(lhs, left, insn.site->lhs_types) && read_number(rhs, right, insn.site->rhs_types)) {
    Value result;
    if (!both_fixnums(lhs, rhs)) {
      if (kOperator != Operator::Modulo) return produce(state, Value::real(compute<kOperator>(left, right)));
    } else if (compute<kOperator>(lhs, rhs, result)) {
      return produce(state, result);
    }
  }
  return specialise_operator(state, insn);
}

template <Operator kOperator, bool kImmediate>
RVM_HANDLER fixnum_branch(State& state, const format::Binary& insn) {
  const Value lhs = state[insn.lhs];
  const Value rhs = right_operand<kImmediate>(state, insn);
  if (!both_fixnums(lhs, rhs)) return specialise_operator(state, insn);
  return take_following_branch(state, compare<kOperator, long>(lhs.bits(), rhs.bits()));
}

template <Operator kOperator>
RVM_HANDLER float_branch(State& state, const format::Binary& insn) {
  const Value lhs = state[insn.lhs];
  const Value rhs = state[insn.rhs];
  if (RVM_UNLIKELY(!lhs.is_float() || !rhs.is_float())) return specialise_operator(state, insn);
  return take_following_branch(state, compare<kOperator>(lhs.as_float(), rhs.as_float()));
}

template <Operator kOperator>
RVM_HANDLER number_comparison(State& state, const format::Binary& insn) {
  double left = 0;
  double right = 0;
  if (!read_number(state[insn.lhs], left, insn.site->lhs_types) ||
      !read_number(right_operand(state, insn), right, insn.site->rhs_types)) {
    return specialise_operator(state, insn);
  }
  return produce_and_test(state, Value::boolean(compare<kOperator>(left, right)));
}

template <bool kImmediate>
RVM_HANDLER index_array(State& state, format::Binary& insn) {
  const Value array = state[insn.lhs];
  const Value index = right_operand<kImmediate>(state, insn);
  if (!has_shape(array, insn.site->first.shape) || RVM_UNLIKELY(!index.is_fixnum())) {
    return specialise_operator(state, insn);
  }
  const Values elements = array.as<Array>().values();
  if (RVM_LIKELY(static_cast<size_t>(index.as_fixnum()) < elements.size()))
    return produce(state, elements[index.as_fixnum()]);
  insn.flags |= rtl::kGuessFailed;
  return produce(state, array.as<Array>().at(index.as_fixnum()));
}

RVM_HANDLER append_array(State& state, const format::Binary& insn) {
  const Value array = state[insn.lhs];
  if (!has_shape(array, RVM_SHAPE_ARRAY)) return specialise_operator(state, insn);
  state.saved();
  array.as<Array>().push(right_operand(state, insn));
  return produce(state, array);
}

RVM_HANDLER index_hash(State& state, const format::Binary& insn) {
  const Value hash = state[insn.lhs];
  if (!has_shape(hash, insn.site->first.shape)) return specialise_operator(state, insn);
  const Value key = right_operand(state, insn);
  if (RVM_UNLIKELY(active_jit != nullptr)) insn.site->rhs_types |= operand_type_of(key);
  state.saved();
  const Value found = try_hash_index(hash, key);
  if (RVM_UNLIKELY(found.is_unset()))
    return follow(state, begin_known_operator(*state.frame, insn.site->first, hash, key, 1));
  return produce_after_call(state, found);
}

RVM_HANDLER logical_not(State& state, const format::Binary& insn) {
  return produce_and_test(state, Value::boolean(!state[insn.lhs].truthy()));
}

RVM_HANDLER is_nil(State& state, const format::Binary& insn) {
  return produce_and_test(state, Value::boolean(state[insn.lhs].is_nil()));
}

}  // namespace rvm::handlers
