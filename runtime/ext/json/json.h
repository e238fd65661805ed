// What the JSON parser and generator share.
#pragma once

#include <bit>
#include <cstring>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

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
#ifdef __SSE2__
  for (; end - cursor >= 16; cursor += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(cursor));
    const auto where = [](__m128i block, char wanted) { return _mm_cmpeq_epi8(block, _mm_set1_epi8(wanted)); };
    const __m128i controls = where(_mm_and_si128(bytes, _mm_set1_epi8('\xe0')), 0);
    const unsigned found =
        _mm_movemask_epi8(_mm_or_si128(controls, _mm_or_si128(where(bytes, '"'), where(bytes, '\\'))));
    if (found != 0) return cursor + std::countr_zero(found);
  }
#endif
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
