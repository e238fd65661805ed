#include "runtime/core/encoding/conversion/charset.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>

#include "runtime/core/encoding/encoding.h"

namespace rvm::conversion {
namespace {

struct Description {
  const char* name;
  const char* iconv_name;
  const char* corrected_codes;
  const char* corrected_unicode;
};

constexpr Description kDescriptions[] = {
#include "runtime/core/encoding/conversion/corrections.def"
};

// corrections.def explains the notation.
std::unordered_map<uint32_t, uint32_t> read_corrections(std::string_view text) {
  std::unordered_map<uint32_t, uint32_t> corrections;
  const auto accept = [&](char wanted) {
    const bool found = text.starts_with(wanted);
    text.remove_prefix(found ? 1 : 0);
    return found;
  };
  const auto number = [&] {
    uint32_t value = 0;
    text.remove_prefix(std::from_chars(text.begin(), text.end(), value, 16).ptr - text.begin());
    return value;
  };
  for (uint32_t key = 0; !text.empty(); accept(' ')) {
    if (accept('@')) {
      key = number();
      continue;
    }
    const bool undefined = accept('-');
    const uint32_t first = undefined ? 0 : number();
    const uint32_t count = accept('*') ? number() : 1;
    for (uint32_t step = 0; step < count; ++step) corrections[key++] = undefined ? Charset::kUndefined : first + step;
  }
  return corrections;
}

// Both sides are numbers with their first byte highest.
uint32_t convert_character(iconv_t converter, uint32_t character, size_t length) {
  char input[4];
  for (size_t index = 0; index < length; ++index)
    input[index] = static_cast<char>(character >> 8 * (length - 1 - index));
  char output[4];
  char* from = input;
  char* to = output;
  size_t room = sizeof output;
  const bool converted = iconv(converter, &from, &length, &to, &room) != SIZE_MAX;
  // Some converters hold a letter back in case an accent follows.
  const bool flushed = iconv(converter, nullptr, nullptr, &to, &room) != SIZE_MAX;
  if (!flushed) iconv(converter, nullptr, nullptr, nullptr, nullptr);
  if (!converted || !flushed || to == output) return Charset::kUndefined;
  uint32_t result = 0;
  for (const char* byte = output; byte != to; ++byte) result = result << 8 | static_cast<uint8_t>(*byte);
  return result;
}

}  // namespace

Charset* Charset::find(EncodingId encoding) {
  static auto& charsets = *new std::map<EncodingId, std::unique_ptr<Charset>>;
  const auto [entry, added] = charsets.try_emplace(encoding);
  if (added) entry->second = open(encoding);
  return entry->second.get();
}

std::unique_ptr<Charset> Charset::open(EncodingId encoding) {
  const Description* description = std::ranges::find(kDescriptions, encoding_name(encoding), &Description::name);
  if (description == std::end(kDescriptions)) return nullptr;
  auto charset = std::make_unique<Charset>();
  charset->encoding_ = encoding;
  charset->decoder_ = iconv_open("UCS-4BE", description->iconv_name);
  if (charset->decoder_ == reinterpret_cast<iconv_t>(-1)) return nullptr;
  charset->encoder_ = iconv_open(description->iconv_name, "UCS-4BE");
  charset->corrected_codes_ = read_corrections(description->corrected_codes);
  charset->corrected_unicode_ = read_corrections(description->corrected_unicode);
  // Unless it is corrected itself, a character goes back to the lowest corrected code that stands for it.
  for (const auto& [code, unicode] : std::map(charset->corrected_codes_.begin(), charset->corrected_codes_.end())) {
    charset->corrected_unicode_.try_emplace(unicode, code);
  }
  return charset;
}

uint32_t Charset::look_up_code(uint32_t code) {
  if (const auto found = corrected_codes_.find(code); found != corrected_codes_.end()) return found->second;
  return convert_character(decoder_, code, std::max<size_t>(1, (std::bit_width(code) + 7) / 8));
}

uint32_t Charset::look_up_unicode(uint32_t unicode) {
  if (const auto found = corrected_unicode_.find(unicode); found != corrected_unicode_.end()) return found->second;
  const uint32_t code = convert_character(encoder_, unicode, 4);
  // The nearest table may also have control characters, or the three-byte codes that CP51932 lacks.
  const bool is_valid =
      code <= 0xff ? !encode_code_point(code, encoding_).empty() : encoding_ != kCp51932 || code <= 0xffff;
  return is_valid && decode(code) == unicode ? code : kUndefined;
}

}  // namespace rvm::conversion
