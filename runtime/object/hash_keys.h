// The parts of key hashing that the table itself inlines.
//
// Keys that are `eql?` get the same code by every route. Codes differ between processes.
#pragma once

#include "runtime/object/string.h"

namespace rvm {

extern const uint64_t kHashSeed;

inline long hash_word(uint64_t word) {
  const auto fold = [](uint64_t left, uint64_t right) {
    const unsigned __int128 product = static_cast<unsigned __int128>(left) * right;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  };
  return static_cast<long>(fold(word ^ kHashSeed, 0x9e3779b97f4a7c15)) >> 1;
}

inline bool is_plain_string(Value value) {
  return value.is_heap() &&
         (value.heap()->shape_id() == RVM_SHAPE_STRING || value.heap()->shape_id() == RVM_SHAPE_FROZEN_STRING);
}

long hash_number(Value number);  // An Integer or a Float.
bool strings_are_same_key(String& left, String& right);

}  // namespace rvm
