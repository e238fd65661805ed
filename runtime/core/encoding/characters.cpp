// Dividing bytes into characters, and converting between characters and code points.
#include <utf8proc.h>

#include <bit>
#include <cstring>

#include "runtime/core/encoding/text.h"
#include "runtime/core/encoding/unicode.h"

namespace rvm {
namespace {

constexpr uint64_t kHighBits = 0x8080808080808080;

uint64_t load_word(const char* bytes) {
  uint64_t word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

bool within(unsigned byte, unsigned low, unsigned high) { return byte - low <= high - low; }

// A character of `length` bytes, if all after the first pass `accepts`.
template <class Predicate>
int trailing(std::string_view text, int length, const Predicate& accepts) {
  for (int index = 1; index < length; ++index) {
    if (static_cast<size_t>(index) == text.size()) return kIncompleteCharacter;
    if (!accepts(static_cast<uint8_t>(text[index]), index)) return kInvalidCharacter;
  }
  return length;
}

// A character of UTF-8 in three bytes, of the commonest kind.
inline bool is_plain_triple(std::string_view text) {
  return within(static_cast<uint8_t>(text[0]), 0xe1, 0xec) && text.size() > 2 && is_continuation(text[1]) &&
         is_continuation(text[2]);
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

// It is UTF-8, but for writing each half of a surrogate pair as three bytes.
int cesu8_length(std::string_view text, uint8_t lead) {
  if (lead >= 0xf0) return kInvalidCharacter;
  if (lead != 0xed || text.size() == 1 || static_cast<uint8_t>(text[1]) < 0xa0) return utf8_length(text, lead);
  static constexpr uint8_t kLowest[] = {0xed, 0xa0, 0x80, 0xed, 0xb0, 0x80};
  static constexpr uint8_t kHighest[] = {0xed, 0xaf, 0xbf, 0xed, 0xbf, 0xbf};
  return trailing(text, 6, [](unsigned byte, int index) { return within(byte, kLowest[index], kHighest[index]); });
}

int euc_length(std::string_view text, uint8_t lead, EncodingFamily family) {
  int length = within(lead, 0xa1, 0xfe) ? 2 : 0;
  if (family == EncodingFamily::EucJp && (lead == 0x8e || lead == 0x8f)) length = lead == 0x8e ? 2 : 3;
  if (family == EncodingFamily::EucTw && lead == 0x8e) length = 4;
  return trailing(text, length, [=](unsigned byte, int index) {
    return within(byte, 0xa1, length == 4 && index == 1 ? 0xb0 : 0xfe);
  });
}

int shift_jis_length(std::string_view text, uint8_t lead) {
  if (within(lead, 0xa1, 0xdf)) return 1;
  if (!within(lead, 0x81, 0xfc) || lead == 0xa0) return kInvalidCharacter;
  return trailing(text, 2, [](unsigned byte, int) { return within(byte, 0x40, 0xfc) && byte != 0x7f; });
}

int big5_length(std::string_view text, uint8_t lead) {
  if (!within(lead, 0xa1, 0xfe)) return kInvalidCharacter;
  return trailing(text, 2, [](unsigned byte, int) { return within(byte, 0x40, 0x7e) || within(byte, 0xa1, 0xfe); });
}

int cp949_length(std::string_view text, uint8_t lead) {
  if (!within(lead, 0x81, 0xfe)) return lead == 0x80 ? 1 : kInvalidCharacter;
  return trailing(text, 2, [](unsigned byte, int) { return is_letter(byte) || within(byte, 0x81, 0xfe); });
}

int gbk_length(std::string_view text, uint8_t lead) {
  if (!within(lead, 0x81, 0xfe)) return lead == 0x80 ? 1 : kInvalidCharacter;
  return trailing(text, 2, [](unsigned byte, int) { return within(byte, 0x40, 0xfe) && byte != 0x7f; });
}

int gb18030_length(std::string_view text, uint8_t lead) {
  if (lead == 0x80) return kInvalidCharacter;
  if (text.size() == 1 || !is_digit(text[1])) return gbk_length(text, lead);
  // Four bytes stand for the rest of the first plane of Unicode, or for the other planes.
  const bool is_first_plane = lead <= 0x84;
  const std::string_view last = is_first_plane ? "\x84\x31\xa4\x39" : "\xe3\x32\x9a\x35";
  if ((!is_first_plane && lead < 0x90) || text.substr(0, 4) > last) return kInvalidCharacter;
  return trailing(text, 4, [](unsigned byte, int at) { return at == 2 ? within(byte, 0x81, 0xfe) : is_digit(byte); });
}

int mule_length(std::string_view text, uint8_t lead) {
  if (!within(lead, 0x81, 0x9d)) return kInvalidCharacter;
  const int length = 2 + static_cast<int>(lead >= 0x90) + static_cast<int>(lead >= 0x9c);
  return trailing(text, length, [=](unsigned byte, int index) {
    if (index > 1 || lead < 0x9a) return byte >= 0xa0;
    if (lead < 0x9c) return within(byte, 0xe0, 0xef);
    return lead == 0x9c ? within(byte, 0xf0, 0xf4) : within(byte, 0xf5, 0xfe);
  });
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

int utf16_length(std::string_view text, bool big_endian) {
  if (text.size() < 2) return kIncompleteCharacter;
  const uint32_t unit = read_unit(text.substr(0, 2), big_endian);
  if (is_scalar_value(unit)) return 2;
  if (unit >= 0xdc00) return kInvalidCharacter;
  const size_t deciding = big_endian ? 2 : 3;
  if (text.size() > deciding && (text[deciding] & 0xfc) != 0xdc) return kInvalidCharacter;
  return text.size() < 4 ? kIncompleteCharacter : 4;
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
    case EncodingFamily::Cesu8: return cesu8_length(text, lead);
    case EncodingFamily::EucJp:
    case EncodingFamily::Euc:
    case EncodingFamily::EucTw: return euc_length(text, lead, family);
    case EncodingFamily::ShiftJis: return shift_jis_length(text, lead);
    case EncodingFamily::Big5: return big5_length(text, lead);
    case EncodingFamily::Cp949: return cp949_length(text, lead);
    case EncodingFamily::Gbk: return gbk_length(text, lead);
    case EncodingFamily::Gb18030: return gb18030_length(text, lead);
    case EncodingFamily::Mule: return mule_length(text, lead);
    case EncodingFamily::Utf16Be:
    case EncodingFamily::Utf16Le: return utf16_length(text, encoding == kUtf16Be);
    case EncodingFamily::Utf32Be:
    case EncodingFamily::Utf32Le:
      if (text.size() < 4) return kIncompleteCharacter;
      return is_scalar_value(read_unit(text.substr(0, 4), encoding == kUtf32Be)) ? 4 : kInvalidCharacter;
    default: return 1;
  }
}

int character_length(std::string_view text, EncodingId encoding) {
  const int length = valid_character_length(text, encoding);
  return length > 0 ? length : static_cast<int>(std::min<size_t>(min_character_length(encoding), text.size()));
}

uint32_t code_point_of(std::string_view character, EncodingId encoding) {
  if (character.size() == 6) {
    return join_surrogates(code_point_of(character.substr(0, 3), encoding),
                           code_point_of(character.substr(3), encoding));
  }
  if ((family_of(encoding) == EncodingFamily::Utf8 || encoding == kCesu8) && character.size() > 1) {
    uint32_t code = character[0] & (0x7f >> character.size());
    for (const char byte : character.substr(1)) code = code << 6 | (byte & 0x3f);
    return code;
  }
  const bool big_endian = encoding != kUtf16Le && encoding != kUtf32Le;
  if (character.size() == 4 && min_character_length(encoding) == 2) {
    return join_surrogates(read_unit(character.substr(0, 2), big_endian), read_unit(character.substr(2), big_endian));
  }
  return read_unit(character, big_endian);
}

std::string encode_code_point(uint32_t code_point, EncodingId encoding) {
  if (!is_unicode(encoding)) {
    std::string bytes = write_unit(code_point, std::max<int>(1, (std::bit_width(code_point) + 7) / 8), true);
    return valid_character_length(bytes, encoding) == static_cast<int>(bytes.size()) ? bytes : "";
  }
  if (!is_scalar_value(code_point)) return "";
  const int unit = min_character_length(encoding);
  if (unit == 1) {
    std::string bytes;
    const bool is_pair = encoding == kCesu8 && code_point > 0xffff;
    if (is_pair) append_utf8(bytes, high_surrogate(code_point));
    append_utf8(bytes, is_pair ? low_surrogate(code_point) : code_point);
    return bytes;
  }
  const bool big_endian = encoding == kUtf16Be || encoding == kUtf32Be;
  if (unit == 4 || code_point < 0x10000) return write_unit(code_point, unit, big_endian);
  return write_unit(high_surrogate(code_point), 2, big_endian) + write_unit(low_surrogate(code_point), 2, big_endian);
}

String& character_string(long code_point, EncodingId encoding) {
  const bool narrow = has_one_byte_characters(encoding) || is_dummy(encoding);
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
  if (encoding == EncodingId::Utf8 && is_plain_triple(text)) {
    return {(lead & 0xfU) << 12 | (text[1] & 0x3fU) << 6 | (text[2] & 0x3fU), 3};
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

size_t ascii_prefix(std::string_view text) {
  size_t offset = 0;
  for (; offset + 32 <= text.size(); offset += 32) {
    const char* block = text.data() + offset;
    if (((load_word(block) | load_word(block + 8) | load_word(block + 16) | load_word(block + 24)) & kHighBits) != 0)
      break;
  }
  for (; offset + 8 <= text.size(); offset += 8) {
    const uint64_t high_bits = load_word(text.data() + offset) & kHighBits;
    if (high_bits != 0) return offset + std::countr_zero(high_bits) / 8;
  }
  while (offset < text.size() && text[offset] >= 0) ++offset;
  return offset;
}

bool is_ascii_text(std::string_view text) { return ascii_prefix(text) == text.size(); }

CodeRange scan_code_range(std::string_view text, EncodingId encoding) {
  const bool compatible = is_ascii_compatible(encoding);
  if (compatible) text.remove_prefix(ascii_prefix(text));
  if (compatible && text.empty()) return CodeRange::Ascii;
  if (family_of(encoding) == EncodingFamily::SingleByte) return CodeRange::Valid;
  while (!text.empty()) {
    const auto lead = static_cast<uint8_t>(text[0]);
    if (encoding == EncodingId::Utf8 && is_plain_triple(text)) {
      text.remove_prefix(3);
      continue;
    }
    const bool is_utf8 = encoding == EncodingId::Utf8 && lead >= 0x80;
    const int length = is_utf8 ? utf8_length(text, lead) : valid_character_length(text, encoding);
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
  const bool is_ascii = !is_self_synchronising(string.encoding()) && is_ascii_only(string);
  return is_ascii ? offset : character_start(string.view(), offset, string.encoding());
}

long character_start(std::string_view text, long offset, EncodingId encoding) {
  if (offset >= std::ssize(text) || has_one_byte_characters(encoding) || is_dummy(encoding)) return offset;
  long start = offset;
  if (family_of(encoding) == EncodingFamily::Utf8) {
    while (start > 0 && offset - start < 3 && is_continuation(text[start])) --start;
    return start == offset || start + valid_character_length(text.substr(start), encoding) > offset ? start : offset;
  }
  const int unit = min_character_length(encoding);
  start = unit == 1 ? start_of_run(text, offset, encoding) : std::max(0L, offset - offset % unit - unit);
  while (true) {
    const long next = start + character_length(text.substr(start), encoding);
    if (next > offset) return start;
    start = next;
  }
}

size_t grapheme_length(std::string_view text, EncodingId encoding) {
  const auto is_ascii = [&](size_t offset) { return offset >= text.size() || text[offset] >= 0; };
  if (is_ascii_compatible(encoding) && is_ascii(0) && is_ascii(1)) return text.starts_with("\r\n") ? 2 : 1;
  Character last = decode_character(text, encoding);
  size_t length = last.length;
  utf8proc_int32_t state = 0;
  while (length < text.size() && last.valid && is_unicode(encoding)) {
    const Character next = decode_character(text.substr(length), encoding);
    const auto breaks = [&] {
      return utf8proc_grapheme_break_stateful(static_cast<int32_t>(last.code), static_cast<int32_t>(next.code), &state);
    };
    if (!next.valid || breaks()) break;
    length += next.length;
    last = next;
  }
  return length;
}

void check_character_boundary(String& string, long offset) {
  if (is_character_boundary(string, offset)) return;
  raise_error(classes.IndexError, "offset {} does not land on character boundary", offset);
}

}  // namespace rvm
