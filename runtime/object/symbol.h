// Interned names.
#pragma once

#include <string_view>

#include "runtime/heap/value.h"

namespace rvm {

// The number of an encoding. runtime/core/encoding numbers the rest.
enum class EncodingId : uint8_t { Binary, Utf8, UsAscii };

// A name of ASCII characters is US-ASCII, whatever ASCII-compatible encoding it came in.
Symbol intern(std::string_view name, EncodingId encoding = EncodingId::Utf8);
// For encodings such as UTF-16, in which bytes below 128 are not ASCII characters.
Symbol intern_exactly(std::string_view name, EncodingId encoding);

std::string_view name_of(Symbol symbol);  // Followed by a NUL, and valid for ever.
EncodingId encoding_of(Symbol symbol);
uint32_t symbol_count();  // Ids run from 1 to this.

template <size_t kSize>
struct SymbolSpelling {
  constexpr SymbolSpelling(const char (&spelling)[kSize]) {
    for (size_t index = 0; index < kSize; ++index) text[index] = spelling[index];
  }
  char text[kSize] = {};
};

// "to_s"_sym is interned once, on first use.
template <SymbolSpelling kSpelling>
Symbol operator""_sym() {
  static Symbol symbol;
  if (!symbol) symbol = intern(kSpelling.text);
  return symbol;
}

}  // namespace rvm
