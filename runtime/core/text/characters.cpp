// Dividing bytes into characters, and converting between characters and code points.
#include <utf8proc.h>

#include <bit>
#include <cstring>

#include "runtime/core/text/text.h"

namespace rvm {
namespace {

constexpr uint64_t kHighBits = 0x8080808080808080;

uint64_t load_word(const char* bytes) {
  uint64_t word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

bool within(unsigned byte, unsigned low, unsigned high) { return byte - low <= high - low; }

size_t ascii_prefix(std::string_view text) {
  size_t offset = 0;
  while (offset + 8 <= text.size() && (load_word(text.data() + offset) & kHighBits) == 0) offset += 8;
  while (offset < text.size() && text[offset] >= 0) ++offset;
  return offset;
}

// A character of `length` bytes, if all after the first pass `accepts`.
template <class Predicate>
int trailing(std::string_view text, int length, const Predicate& accepts) {
  for (int index = 1; index < length; ++index) {
    if (static_cast<size_t>(index) == text.size()) return kIncompleteCharacter;
    if (!accepts(static_cast<uint8_t>(text[index]), index)) return kInvalidCharacter;
  }
  return length;
}

int utf8_length(std::string_view text, uint8_t lead) {
  if (!within(lead, 0xc2, 0xf4)) return kInvalidCharacter;
  // The second byte rules out needlessly long forms, surrogates and what lies beyond Unicode.
  unsigned low = 0x80;
  unsigned high = 0xbf;
  if (lead == 0xe0) low = 0xa0;
  if (lead == 0xf0) low = 0x90;
  if (lead == 0xed) high = 0x9f;
  if (lead == 0xf4) high = 0x8f;
  return trailing(text, std::countl_one(lead), [=](unsigned byte, int index) {
    return index == 1 ? within(byte, low, high) : within(byte, 0x80, 0xbf);
  });
}

int euc_length(std::string_view text, uint8_t lead, EncodingFamily family) {
  int length = within(lead, 0xa1, 0xfe) ? 2 : 0;
  if (family == EncodingFamily::EucJp && (lead == 0x8e || lead == 0x8f)) length = lead == 0x8e ? 2 : 3;
  if (family == EncodingFamily::EucTw && lead == 0x8e) length = 4;
  return trailing(text, length, [](unsigned byte, int) { return within(byte, 0xa1, 0xfe); });
}

int shift_jis_length(std::string_view text, uint8_t lead) {
  if (within(lead, 0xa1, 0xdf)) return 1;
  if (!within(lead, 0x81, 0xfc) || lead == 0xa0) return kInvalidCharacter;
  return trailing(text, 2, [](unsigned byte, int) { return within(byte, 0x40, 0xfc) && byte != 0x7f; });
}

int double_byte_length(std::string_view text, uint8_t lead, EncodingFamily family) {
  if (!within(lead, 0x81, 0xfe)) return kInvalidCharacter;
  if (family == EncodingFamily::Gb18030 && text.size() > 1 && is_digit(text[1])) {
    return trailing(text, 4, [](unsigned byte, int at) { return at == 2 ? within(byte, 0x81, 0xfe) : is_digit(byte); });
  }
  return trailing(text, 2, [](unsigned byte, int) { return within(byte, 0x40, 0xfe) && byte != 0x7f; });
}

int mule_length(std::string_view text, uint8_t lead) {
  if (!within(lead, 0x81, 0x9d)) return kInvalidCharacter;
  const int length = 2 + static_cast<int>(lead >= 0x90) + static_cast<int>(lead >= 0x9c);
  return trailing(text, length, [](unsigned byte, int) { return byte >= 0xa0; });
}

uint32_t read_unit(std::string_view bytes, bool big_endian) {
  uint32_t unit = 0;
  for (size_t index = 0; index < bytes.size(); ++index) {
    unit = unit << 8 | static_cast<uint8_t>(bytes[big_endian ? index : bytes.size() - 1 - index]);
  }
  return unit;
}

std::string write_unit(uint32_t unit, int length, bool big_endian) {
  std::string bytes(length, 0);
  for (int index = 0; index < length; ++index) {
    bytes[big_endian ? length - 1 - index : index] = static_cast<char>(unit >> 8 * index);
  }
  return bytes;
}

bool is_scalar(uint32_t code) { return code <= 0x10ffff && !within(code, 0xd800, 0xdfff); }

int utf16_length(std::string_view text, bool big_endian) {
  if (text.size() < 2) return kIncompleteCharacter;
  const uint32_t unit = read_unit(text.substr(0, 2), big_endian);
  if (is_scalar(unit)) return 2;
  if (unit >= 0xdc00) return kInvalidCharacter;
  if (text.size() < 4) return kIncompleteCharacter;
  return within(read_unit(text.substr(2, 2), big_endian), 0xdc00, 0xdfff) ? 4 : kInvalidCharacter;
}

// A place at or before `offset` where a character certainly starts: after a byte that can only end one.
long start_of_run(std::string_view text, long offset, EncodingId encoding) {
  const bool has_digits_inside = family_of(encoding) == EncodingFamily::Gb18030;
  const auto ends_character = [&](char byte) { return byte >= 0 && !(has_digits_inside && is_digit(byte)); };
  while (offset > 0 && !ends_character(text[offset - 1])) --offset;
  return offset;
}

}  // namespace

int valid_character_length(std::string_view text, EncodingId encoding) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const EncodingFamily family = family_of(encoding);
  if (lead < 0x80 && is_ascii_compatible(encoding)) return 1;
  switch (family) {
    case EncodingFamily::Ascii: return kInvalidCharacter;
    case EncodingFamily::Utf8: return utf8_length(text, lead);
    case EncodingFamily::EucJp:
    case EncodingFamily::Euc:
    case EncodingFamily::EucTw: return euc_length(text, lead, family);
    case EncodingFamily::ShiftJis: return shift_jis_length(text, lead);
    case EncodingFamily::DoubleByte:
    case EncodingFamily::Gb18030: return double_byte_length(text, lead, family);
    case EncodingFamily::Mule: return mule_length(text, lead);
    case EncodingFamily::Utf16Be:
    case EncodingFamily::Utf16Le: return utf16_length(text, encoding == kUtf16Be);
    case EncodingFamily::Utf32Be:
    case EncodingFamily::Utf32Le:
      if (text.size() < 4) return kIncompleteCharacter;
      return is_scalar(read_unit(text.substr(0, 4), encoding == kUtf32Be)) ? 4 : kInvalidCharacter;
    default: return 1;
  }
}

int character_length(std::string_view text, EncodingId encoding) {
  const int length = valid_character_length(text, encoding);
  return length > 0 ? length : static_cast<int>(std::min<size_t>(min_character_length(encoding), text.size()));
}

uint32_t code_point_of(std::string_view character, EncodingId encoding) {
  if (family_of(encoding) == EncodingFamily::Utf8 && character.size() > 1) {
    uint32_t code = character[0] & (0x7f >> character.size());
    for (const char byte : character.substr(1)) code = code << 6 | (byte & 0x3f);
    return code;
  }
  const bool big_endian = encoding != kUtf16Le && encoding != kUtf32Le;
  if (character.size() == 4 && min_character_length(encoding) == 2) {
    const uint32_t high = read_unit(character.substr(0, 2), big_endian) & 0x3ff;
    return 0x10000 + (high << 10 | (read_unit(character.substr(2), big_endian) & 0x3ff));
  }
  return read_unit(character, big_endian);
}

std::string encode_code_point(uint32_t code_point, EncodingId encoding) {
  if (!is_unicode(encoding)) {
    std::string bytes = write_unit(code_point, std::max<int>(1, (std::bit_width(code_point) + 7) / 8), true);
    return valid_character_length(bytes, encoding) == static_cast<int>(bytes.size()) ? bytes : "";
  }
  if (!is_scalar(code_point)) return "";
  const int unit = min_character_length(encoding);
  if (unit == 1) {
    utf8proc_uint8_t bytes[4];
    return {bytes, bytes + utf8proc_encode_char(static_cast<int32_t>(code_point), bytes)};
  }
  const bool big_endian = encoding == kUtf16Be || encoding == kUtf32Be;
  if (unit == 4 || code_point < 0x10000) return write_unit(code_point, unit, big_endian);
  return write_unit(0xd7c0 + (code_point >> 10), 2, big_endian) +
         write_unit(0xdc00 + (code_point & 0x3ff), 2, big_endian);
}

String& character_string(long code_point, EncodingId encoding) {
  const bool narrow = family_of(encoding) <= EncodingFamily::SingleByte || is_dummy(encoding);
  const long widest = narrow ? 0xff : UINT32_MAX;
  const long limit = encoding == EncodingId::UsAscii ? 0x7f : widest;
  if (code_point < 0 || code_point > limit) raise_error(classes.RangeError, "{} out of char range", code_point);
  const std::string bytes = encode_code_point(static_cast<uint32_t>(code_point), encoding);
  if (bytes.empty()) {
    raise_error(classes.RangeError, "invalid codepoint 0x{:X} in {}", code_point, encoding_name(encoding));
  }
  return String::make(bytes, encoding);
}

Character decode_multibyte(std::string_view text, EncodingId encoding) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (encoding == EncodingId::Utf8 && within(lead, 0xc2, 0xdf) && text.size() > 1 && is_continuation(text[1])) {
    return {(lead & 0x1fU) << 6 | (text[1] & 0x3fU), 2};
  }
  const int length = valid_character_length(text, encoding);
  if (length <= 0) return {static_cast<uint8_t>(text[0]), character_length(text, encoding), false};
  return {code_point_of(text.substr(0, length), encoding), length};
}

void raise_invalid_bytes(EncodingId encoding) {
  raise_error(classes.ArgumentError, "invalid byte sequence in {}", encoding_name(encoding));
}

Character decode_valid_character(std::string_view text, EncodingId encoding) {
  const Character character = decode_character(text, encoding);
  if (!character.valid) raise_invalid_bytes(encoding);
  return character;
}

bool is_printable(uint32_t code, EncodingId encoding) {
  if (code < 0x80) return code >= ' ' && code != 0x7f;
  if (!is_unicode(encoding)) return encoding != EncodingId::Binary && code >= 0xa0;
  const utf8proc_category_t category = utf8proc_category(static_cast<int32_t>(code));
  return category != UTF8PROC_CATEGORY_CN && category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_ZL &&
         category != UTF8PROC_CATEGORY_ZP;
}

bool is_ascii_text(std::string_view text) { return ascii_prefix(text) == text.size(); }

CodeRange scan_code_range(std::string_view text, EncodingId encoding) {
  const bool compatible = is_ascii_compatible(encoding);
  if (compatible) text.remove_prefix(ascii_prefix(text));
  if (compatible && text.empty()) return CodeRange::Ascii;
  if (encoding == kUtf16 || encoding == kUtf32) {
    const bool little_endian = text.starts_with("\xff\xfe");
    if (encoding == kUtf16) return scan_code_range(text, little_endian ? kUtf16Le : kUtf16Be);
    return scan_code_range(text, little_endian ? kUtf32Le : kUtf32Be);
  }
  if (family_of(encoding) == EncodingFamily::SingleByte) return CodeRange::Valid;
  while (!text.empty()) {
    const auto lead = static_cast<uint8_t>(text[0]);
    const int length = encoding == EncodingId::Utf8 ? utf8_length(text, lead) : valid_character_length(text, encoding);
    if (length <= 0) return CodeRange::Broken;
    text.remove_prefix(length);
    if (compatible && !text.empty() && text[0] >= 0) text.remove_prefix(ascii_prefix(text));
  }
  return CodeRange::Valid;
}

CodeRange find_code_range(String& string) {
  if (string.cached_code_range() == CodeRange::WellFormed) {
    string.cache_code_range(is_ascii_text(string.view()) ? CodeRange::Ascii : CodeRange::Valid);
  } else {
    string.cache_code_range(scan_code_range(string.view(), string.encoding()));
  }
  return string.cached_code_range();
}

long character_start(String& string, long offset) {
  const EncodingId encoding = string.encoding();
  if (offset >= string.byte_count() || family_of(encoding) <= EncodingFamily::SingleByte) return offset;
  const std::string_view text = string.view();
  long start = offset;
  if (family_of(encoding) == EncodingFamily::Utf8) {
    while (start > 0 && offset - start < 3 && is_continuation(text[start])) --start;
    return start == offset || start + valid_character_length(text.substr(start), encoding) > offset ? start : offset;
  }
  if (is_ascii_only(string)) return offset;
  const int unit = min_character_length(encoding);
  start = unit == 1 ? start_of_run(text, offset, encoding) : std::max(0L, offset - offset % unit - unit);
  while (true) {
    const long next = start + character_length(text.substr(start), encoding);
    if (next > offset) return start;
    start = next;
  }
}

void check_character_boundary(String& string, long offset) {
  if (is_character_boundary(string, offset)) return;
  raise_error(classes.IndexError, "offset {} does not land on character boundary", offset);
}

}  // namespace rvm
