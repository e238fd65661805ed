// Arithmetic on Unicode's code points.
#pragma once

#include <cstdint>
#include <string>

namespace rvm {

constexpr uint32_t kLastCodePoint = 0x10ffff;

constexpr bool is_high_surrogate(uint32_t unit) { return unit >> 10 == 0xd800 >> 10; }
constexpr bool is_low_surrogate(uint32_t unit) { return unit >> 10 == 0xdc00 >> 10; }
constexpr bool is_scalar_value(uint32_t code) { return code <= kLastCodePoint && code >> 11 != 0xd800 >> 11; }

constexpr uint32_t high_surrogate(uint32_t code) { return 0xd7c0 + (code >> 10); }
constexpr uint32_t low_surrogate(uint32_t code) { return 0xdc00 + (code & 0x3ff); }
constexpr uint32_t join_surrogates(uint32_t high, uint32_t low) {
  return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

// It also writes a lone surrogate.
inline void append_utf8(std::string& output, uint32_t code) {
  constexpr uint8_t kLeads[] = {0, 0xc0, 0xe0, 0xf0};
  const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  output += static_cast<char>(kLeads[trailing] | code >> 6 * trailing);
  for (int index = trailing; index-- > 0;) output += static_cast<char>(0x80 | (code >> 6 * index & 0x3f));
}

}  // namespace rvm
