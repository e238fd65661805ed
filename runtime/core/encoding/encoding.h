// Encodings, the characters of a String, and the operations on Strings that other classes need.
#pragma once

#include <optional>
#include <string>

#include "runtime/object/shape.h"
#include "runtime/object/string.h"

namespace rvm {

// How an encoding divides bytes into characters.
enum class EncodingFamily : uint8_t {
  Ascii,
  SingleByte,
  Utf8,
  Cesu8,
  EucJp,
  Euc,
  EucTw,
  ShiftJis,
  Big5,
  Cp949,
  Gbk,
  Gb18030,
  Mule,
  Utf16Be,
  Utf16Le,
  Utf32Be,
  Utf32Le,
  Dummy,
};

struct EncodingInfo {
  std::string_view name;
  std::string_view aliases;  // Separated by spaces.
  EncodingFamily family;
};

extern const EncodingInfo kEncodings[];
extern const int kEncodingCount;

constexpr EncodingId kUtf16Be{3}, kUtf16Le{4}, kUtf32Be{5}, kUtf32Le{6}, kUtf16{7}, kUtf32{8};
constexpr EncodingId kUtf8Mac{9}, kEucJp{10}, kWindows31J{11}, kCesu8{15}, kLatin1{22}, kShiftJis{39}, kIbm037{78};
constexpr EncodingId kStatelessIso2022Jp{79}, kCp51932{81}, kIso2022Jp{85}, kCp50220{87}, kCp50221{88};

inline EncodingFamily family_of(EncodingId encoding) { return kEncodings[static_cast<int>(encoding)].family; }
inline std::string_view encoding_name(EncodingId encoding) { return kEncodings[static_cast<int>(encoding)].name; }
std::string_view encoding_display_name(EncodingId encoding);  // As errors have it: "BINARY (ASCII-8BIT)".
inline bool is_ascii_compatible(EncodingId encoding) {
  using enum EncodingFamily;
  const EncodingFamily family = family_of(encoding);
  return family != Utf16Be && family != Utf16Le && family != Utf32Be && family != Utf32Le && family != Dummy;
}
inline bool has_one_byte_characters(EncodingId encoding) {
  return family_of(encoding) == EncodingFamily::Ascii || family_of(encoding) == EncodingFamily::SingleByte;
}
// Whether the bytes of a character can only ever be found where that character is.
inline bool is_self_synchronising(EncodingId encoding) {
  return has_one_byte_characters(encoding) || family_of(encoding) == EncodingFamily::Utf8;
}
inline bool is_dummy(EncodingId encoding) { return family_of(encoding) == EncodingFamily::Dummy; }
bool is_unicode(EncodingId encoding);
bool has_single_byte_letters(EncodingId encoding);  // Whether Ruby knows which of its bytes beyond ASCII are letters.
int min_character_length(EncodingId encoding);

std::optional<EncodingId> find_encoding(std::string_view name);  // Ignores case; knows "external" and its like.
EncodingId to_encoding(Value encoding_or_name);                  // Raises ArgumentError for an unknown name.
EncodingId locale_encoding();
EncodingId default_external_encoding();
std::optional<EncodingId> default_internal_encoding();
void set_default_external_encoding(EncodingId encoding);
void set_default_internal_encoding(std::optional<EncodingId> encoding);

// Characters. `text` is not empty and starts at a character.
constexpr int kInvalidCharacter = 0;
constexpr int kIncompleteCharacter = -1;
int valid_character_length(std::string_view text, EncodingId encoding);   // Or one of the two above.
int character_length(std::string_view text, EncodingId encoding);         // An invalid byte is a character too.
uint32_t code_point_of(std::string_view character, EncodingId encoding);  // Exactly one valid character.
std::string encode_code_point(uint32_t code_point, EncodingId encoding);  // Empty if there is no such character.
String& character_string(long code_point, EncodingId encoding);           // Integer#chr; raises RangeError.

size_t ascii_prefix(std::string_view text);  // Its length.
bool is_ascii_text(std::string_view text);
CodeRange scan_code_range(std::string_view text, EncodingId encoding);
CodeRange find_code_range(String& string);
inline CodeRange code_range(String& string) {
  const CodeRange cached = string.cached_code_range();
  return cached == CodeRange::Unknown || cached == CodeRange::WellFormed ? find_code_range(string) : cached;
}
inline bool is_ascii_only(String& string) { return code_range(string) == CodeRange::Ascii; }
// Whether every character is one byte.
inline bool is_single_byte(String& string) {
  return has_one_byte_characters(string.encoding()) || is_ascii_only(string);
}
long character_count(String& string);

String& make_ascii_string(std::string_view text);  // In US-ASCII, for text known to be so.
String& make_external_string(std::string_view text);
String& symbol_to_string(Symbol symbol);  // A new String.

// Raises FrozenError for a frozen String, and warns about a chilled one.
void unchill(String& string);
inline void check_writable(String& string) {
  check_not_frozen(string);
  if (string.chilled()) unchill(string);
}

std::optional<EncodingId> compatible_encoding(String& left, String& right);
EncodingId check_compatible(String& left, String& right);  // Raises Encoding::CompatibilityError.
// String#<< without the frozen check: reconciles the encodings and keeps the code range.
void append_string(String& target, String& addition);
// Appends ASCII characters to a String in any encoding.
void append_ascii(String& target, std::string_view text);
// For the `inspect` of a container. Start from `inspect_buffer`, and add each element's own with `append_inspected`,
// which sends `inspect` and escapes a result in a foreign encoding.
String& inspect_buffer(std::string_view opening);
void append_inspected(String& target, Value value);
String& inspect_to_string(Value value);

bool strings_equal(String& left, String& right);
int compare_strings(String& left, String& right);  // -1, 0 or 1.

String& inspect_string(String& string);
String& inspect_symbol(Symbol symbol);
bool is_plain_symbol(Symbol symbol);  // Whether `inspect` writes it without quotes.
bool is_label_symbol(Symbol symbol);  // Whether Hash#inspect writes it as `name:` without quotes.

}  // namespace rvm
