#include "runtime/capi/mirror/encodings.h"

#include <algorithm>

#include "runtime/core/encoding/text.h"
#include "runtime/core/regexp/pattern/properties.h"

namespace rvm::capi {
namespace {

using Bytes = CEncoding::Bytes;

constexpr int kInvalidLength = -1;
constexpr int kInvalidCode = -400;

std::string_view text_between(Bytes start, Bytes end) { return {start, static_cast<size_t>(end - start)}; }

int longest_character(EncodingId encoding) {
  using enum EncodingFamily;
  switch (family_of(encoding)) {
    case Ascii:
    case SingleByte: return 1;
    case Dummy: return encoding == kUtf16 || encoding == kUtf32 ? 4 : 1;
    case Euc:
    case ShiftJis:
    case Big5:
    case Cp949:
    case Gbk: return 2;
    case EucJp: return 3;
    case Cesu8: return 6;
    default: return 4;
  }
}

int missing_bytes(std::string_view text, EncodingId encoding) {
  if (family_of(encoding) == EncodingFamily::Utf8) return __builtin_clz(~(text[0] << 24)) - std::ssize(text);
  return std::max<int>(min_character_length(encoding) - std::ssize(text), 1);
}

// Below the invalid length, it counts the bytes that are missing.
int precise_length(Bytes at, Bytes end, const CEncoding* encoding) {
  if (at >= end) return kInvalidLength - 1;
  const int length = valid_character_length(text_between(at, end), encoding_id(encoding));
  if (length == kIncompleteCharacter)
    return kInvalidLength - missing_bytes(text_between(at, end), encoding_id(encoding));
  return length == kInvalidCharacter ? kInvalidLength : length;
}

unsigned to_code(Bytes at, Bytes end, const CEncoding* encoding) {
  const Character character = decode_character(text_between(at, std::max(end, at + 1)), encoding_id(encoding));
  return character.valid ? character.code : static_cast<unsigned char>(*at);
}

int is_newline(Bytes at, Bytes end, const CEncoding* encoding) {
  return at < end && to_code(at, end, encoding) == '\n';
}

int length_of_code(unsigned code, const CEncoding* encoding) {
  const size_t length = encode_code_point(code, encoding_id(encoding)).size();
  return length != 0 ? static_cast<int>(length) : kInvalidCode;
}

int from_code(unsigned code, char* out, const CEncoding* encoding) {
  const std::string bytes = encode_code_point(code, encoding_id(encoding));
  return bytes.empty() ? kInvalidCode : static_cast<int>(bytes.copy(out, bytes.size()));
}

int has_character_type(unsigned code, unsigned type, const CEncoding* encoding) {
  constexpr std::string_view kNames[] = {"",      "alpha", "blank", "cntrl",  "digit", "graph", "lower", "print",
                                         "punct", "space", "upper", "xdigit", "word",  "alnum", "ascii"};
  if (type == 0 || type >= std::size(kNames)) return type == 0 && code == '\n';
  return pattern::bracket_set(kNames[type], encoding_id(encoding)).contains(code);
}

Bytes start_of_character(Bytes start, Bytes at, Bytes end, const CEncoding* encoding) {
  if (at <= start || at >= end) return at;
  return start + character_start(text_between(start, end), at - start, encoding_id(encoding));
}

// Only Onigmo itself calls these.
void refuse() { raise_error(classes.NotImplementedError, "this function of rb_encoding is not implemented by rvm"); }

CEncoding describe(EncodingId encoding) {
  return {precise_length,
          encoding_name(encoding).data(),
          longest_character(encoding),
          min_character_length(encoding),
          is_newline,
          to_code,
          length_of_code,
          from_code,
          {refuse, refuse, refuse, refuse},
          has_character_type,
          refuse,
          start_of_character,
          {refuse, refuse},
          static_cast<int>(encoding),
          is_unicode(encoding)};
}

}  // namespace

const CEncoding* c_encoding(EncodingId encoding) {
  static CEncoding table[128];
  CEncoding& entry = table[static_cast<size_t>(encoding)];
  if (entry.name == nullptr) entry = describe(encoding);
  return &entry;
}

}  // namespace rvm::capi
