// Character boundaries in multibyte source text, where a trailing byte may look like ASCII punctuation.
#include "gen/syntax/characters.h"

#include <utf8proc.h>

#include <algorithm>

namespace rvm::syntax {
namespace {

struct Family {
  std::string_view prefix;
  CharacterSet set;
};

constexpr Family kFamilies[] = {
    {"utf-8", CharacterSet::Utf8},
    {"utf8", CharacterSet::Utf8},
    {"cp65001", CharacterSet::Utf8},
    {"ascii-8bit", CharacterSet::SingleByte},
    {"us-ascii", CharacterSet::Ascii},
    {"ascii", CharacterSet::Ascii},
    {"shift_jis", CharacterSet::ShiftJis},
    {"sjis", CharacterSet::ShiftJis},
    {"windows-31j", CharacterSet::ShiftJis},
    {"cp932", CharacterSet::ShiftJis},
    {"macjapan", CharacterSet::ShiftJis},
    {"euc", CharacterSet::Euc},
    {"cp51932", CharacterSet::Euc},
    {"big5", CharacterSet::DoubleByte},
    {"gb", CharacterSet::DoubleByte},
    {"cp936", CharacterSet::DoubleByte},
    {"cp949", CharacterSet::DoubleByte},
    {"cp95", CharacterSet::DoubleByte},
    {"ansi_x3.4-1968", CharacterSet::Ascii},
    {"646", CharacterSet::Ascii},
    {"cswindows31j", CharacterSet::ShiftJis},
    {"pck", CharacterSet::ShiftJis},
};

size_t decode_utf8(std::string_view text, utf8proc_int32_t& code_point) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  return std::max<utf8proc_ssize_t>(0, utf8proc_iterate(bytes, std::ssize(text), &code_point));
}

}  // namespace

bool equals_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, to_lower, to_lower);
}

CharacterSet character_set_of(std::string_view encoding) {
  for (const Family& family : kFamilies) {
    if (equals_ignoring_case(encoding.substr(0, family.prefix.size()), family.prefix)) return family.set;
  }
  return CharacterSet::SingleByte;
}

size_t character_length(CharacterSet set, std::string_view text) {
  if (is_ascii(text[0])) return 1;
  const auto lead = static_cast<unsigned char>(text[0]);
  size_t length = 2;
  utf8proc_int32_t code_point = 0;
  switch (set) {
    case CharacterSet::Utf8: return decode_utf8(text, code_point);
    case CharacterSet::Ascii: return 0;
    case CharacterSet::SingleByte: return 1;
    case CharacterSet::ShiftJis: length = lead >= 0xA1 && lead <= 0xDF ? 1 : 2; break;
    case CharacterSet::Euc: length = lead == 0x8F ? 3 : 2; break;
    case CharacterSet::DoubleByte: break;
  }
  if (length > text.size()) return 0;
  return length == 1 || static_cast<unsigned char>(text[length - 1]) >= '0' ? length : 0;
}

bool starts_with_capital(CharacterSet set, std::string_view name) {
  if (is_ascii(name[0]) || set != CharacterSet::Utf8) return is_upper(name[0]);
  utf8proc_int32_t code_point = 0;
  if (decode_utf8(name, code_point) == 0) return false;
  const utf8proc_category_t category = utf8proc_category(code_point);
  return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LT;
}

}  // namespace rvm::syntax
