// What the JSON parser and generator share.
#pragma once

#include <bit>
#include <cstring>

#include "headers/processor.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/native.h"
#include "runtime/object/module.h"

namespace rvm::json {

constexpr long kDefaultMaxNesting = 100;

inline Module& constant(Symbol name) {
  return get_constant(get_constant(*classes.Object, "JSON"_sym).as<Module>(), name).as<Module>();
}

inline bool is_special_in_string(char byte) { return static_cast<uint8_t>(byte) < ' ' || byte == '"' || byte == '\\'; }

// Nonzero if any of the eight bytes is special. The lowest bit that is set belongs to the first one.
inline uint64_t mark_special(uint64_t bytes) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  // Flipping one bit puts the quote just after the control characters.
  return (((bytes ^ kOnes * 2) - kOnes * ('"' - 1)) | ((bytes ^ kOnes * '\\') - kOnes)) & ~bytes & kOnes * 0x80;
}

// The first quote, backslash or control character, or `end`.
inline const char* find_special(const char* cursor, const char* end) {
  for (processor::Lanes bytes = {}; end - cursor >= 16; cursor += 16) {
    std::memcpy(&bytes, cursor, sizeof bytes);
    const auto found = ((bytes & '\xe0') == 0) | (bytes == '"') | (bytes == '\\');
    const int lane = processor::first_true_lane(reinterpret_cast<processor::Lanes>(found));
    if (lane < 16) return cursor + lane;
  }
  for (uint64_t bytes = 0; end - cursor >= 8; cursor += 8) {
    std::memcpy(&bytes, cursor, sizeof bytes);
    const uint64_t found = mark_special(bytes);
    if (found != 0) return cursor + std::countr_zero(found) / 8;
  }
  while (cursor != end && !is_special_in_string(*cursor)) ++cursor;
  return cursor;
}

void define_parser();
void define_generator();

}  // namespace rvm::json
