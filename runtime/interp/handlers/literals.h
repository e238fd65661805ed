// Instructions that make objects or take them apart.
#pragma once

#include "runtime/interp/convert.h"
#include "runtime/interp/handlers/state.h"
#include "runtime/interp/literals.h"
#include "runtime/object/hash.h"
#include "runtime/object/range.h"

namespace rvm::handlers {

template <class Make>
[[gnu::noinline]] Value make_from_list(const Value* registers, const format::List& insn, Make make) {
  auto* values = static_cast<Value*>(__builtin_alloca(insn.count * sizeof(Value)));
  for (int32_t index = 0; index < insn.count; ++index) values[index] = registers[insn.registers[index]];
  return make(Values(values, insn.count));
}

RVM_HANDLER new_string(State& state, const format::Load& insn) {
  state.saved();
  return produce(state, copy_string_literal(insn.value.as<String>()));
}

RVM_HANDLER new_array(State& state, const format::List& insn) {
  state.saved();
  return produce(state, make_from_list(state.registers, insn, Array::from));
}

RVM_HANDLER new_hash(State& state, const format::List& insn) {
  state.saved();
  return produce_after_call(state, make_from_list(state.registers, insn, make_hash_literal));
}

RVM_HANDLER interpolate_strings(State& state, const format::List& insn) {
  state.saved();
  return produce(state, make_from_list(state.registers, insn, interpolate));
}

RVM_HANDLER new_range(State& state, const format::Range& insn) {
  state.saved();
  return produce_after_call(state, Range::make(state[insn.begin], state[insn.end], insn.exclusive != 0));
}

RVM_HANDLER convert_to_string(State& state, const format::Move& insn) {
  const Value value = state[insn.source];
  if (value.is<String>()) return produce(state, value);
  return produce_after_call(state, stringify_in(state.saved().env.code(), value));
}

RVM_HANDLER convert_to_array(State& state, format::Move& insn) {
  const Value value = state[insn.source];
  if (has_shape(value, RVM_SHAPE_ARRAY) || value.is<Array>()) return produce(state, value);
  state.saved();
  insn.flags |= rtl::kGuessFailed;
  return produce_after_call(state, wrap_in_array(value));
}

RVM_HANDLER array_element(State& state, const format::Element& insn) {
  return produce(state, state[insn.array].as<Array>().at(insn.index));
}

}  // namespace rvm::handlers
