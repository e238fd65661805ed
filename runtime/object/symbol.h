// Interned names.
//
// A name that the runtime or a script's text spells is permanent. One that a program makes from data is collected once
// no Value, and no native stack, holds it, and its id is used again. So whoever keeps a bare Symbol from a program in
// memory that the collector does not scan makes it permanent first, as SymbolMap and Method do.
#pragma once

#include <string_view>

#include "runtime/heap/value.h"

namespace rvm {

// The number of an encoding. runtime/core/encoding numbers the rest.
enum class EncodingId : uint8_t { Binary, Utf8, UsAscii };
// Whether it is one of these three, in each of which a byte below 128 is that ASCII character.
inline bool is_basic(EncodingId encoding) {
  return encoding == EncodingId::Binary || encoding == EncodingId::Utf8 || encoding == EncodingId::UsAscii;
}

// A name of ASCII characters is US-ASCII, whatever ASCII-compatible encoding it came in.
Symbol intern(std::string_view name, EncodingId encoding = EncodingId::Utf8);
// These two give a Symbol that can be collected.
Symbol intern_weakly(std::string_view name, EncodingId encoding = EncodingId::Utf8);
// For encodings such as UTF-16, in which bytes below 128 are not ASCII characters.
Symbol intern_exactly(std::string_view name, EncodingId encoding);
Symbol make_permanent(Symbol symbol);
void start_collecting_symbols();  // Before the first collection.

// Followed by a NUL. The text lasts as long as the Symbol, or a pointer to it on a native stack.
std::string_view name_of(Symbol symbol);
EncodingId encoding_of(Symbol symbol);
uint32_t symbol_count();  // No id is higher.
bool is_in_use(Symbol symbol);
bool is_permanent(Symbol symbol);

// Objects that are made once for a Symbol, and live as long as it does. Nil until one is set.
enum class SymbolCompanion : uint8_t { Name, Proc, Count };
Value companion_of(Symbol symbol, SymbolCompanion which);
void set_companion(Symbol symbol, SymbolCompanion which, Value companion);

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
