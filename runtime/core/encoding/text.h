// Text in an encoding: its characters, and runs of its bytes.
//
// Offsets and Spans count bytes. They, and any view of a String's bytes, are stale once Ruby code has run.
#pragma once

#include "runtime/core/encoding/encoding.h"
#include "runtime/interp/native.h"
#include "runtime/object/array.h"

namespace rvm {

// A run of bytes in a String.
struct Span {
  long start = 0;
  long count = 0;

  long end() const { return start + count; }
};

// One character, or one invalid sequence, at the start of some text.
struct Character {
  uint32_t code = 0;
  int length = 1;
  bool valid = true;
};

Character decode_multibyte(std::string_view text, EncodingId encoding);
inline Character decode_character(std::string_view text, EncodingId encoding) {
  if (text[0] >= 0 && is_ascii_compatible(encoding)) return {static_cast<uint32_t>(text[0])};
  return decode_multibyte(text, encoding);
}
Character decode_valid_character(std::string_view text, EncodingId encoding);  // Raises ArgumentError if invalid.
[[noreturn]] void raise_invalid_bytes(EncodingId encoding);

inline bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }  // In UTF-8.
inline bool is_valid_utf8(String& string) {
  return family_of(string.encoding()) == EncodingFamily::Utf8 && code_range(string) != CodeRange::Broken;
}

long characters_before(String& string, long offset);
// The byte offset `count` characters on from the offset `from`, or -1 if the String ends sooner.
long skip_characters(String& string, long from, long count);
long character_start(String& string, long offset);  // Of the character that holds this byte.
long character_start(std::string_view text, long offset, EncodingId encoding);
size_t grapheme_length(std::string_view text, EncodingId encoding);  // Of the cluster at its start.
inline bool is_character_boundary(String& string, long offset) { return character_start(string, offset) == offset; }
void check_character_boundary(String& string, long offset);  // Raises IndexError.
// The bytes of `count` characters at `start`, which may be negative. Empty if that is outside the String.
std::optional<Span> character_span(String& string, long start, long count);
inline String& substring(String& string, Span span) { return string.slice(span.start, span.count); }
inline String& substring_from(String& string, long start) { return string.slice(start, string.byte_count() - start); }
inline String& empty_like(String& string) { return String::with_capacity(0, string.encoding()); }

long find_bytes(std::string_view text, std::string_view wanted, long from);

void append_repeated(String& target, char byte, long count);
// Replaces part of a String, reconciling the encodings.
void splice_string(String& target, Span span, String& replacement);
// Keeps only this part of the String.
void narrow_string(String& string, Span span);

inline bool is_space(uint32_t code) { return code == ' ' || (code >= '\t' && code <= '\r'); }
inline bool is_digit(uint32_t code) { return code - '0' < 10; }
inline bool is_letter(uint32_t code) { return (code | 0x20) - 'a' < 26; }
inline bool is_alphanumeric(uint32_t code) { return is_letter(code) || is_digit(code); }
constexpr bool is_among(char byte, std::string_view bytes) { return bytes.find(byte) != std::string_view::npos; }
inline int hex_digit_value(char digit) {
  if (is_digit(digit)) return digit - '0';
  return static_cast<unsigned>((digit | 0x20) - 'a') < 6 ? (digit | 0x20) - 'a' + 10 : -1;
}
bool is_printable(uint32_t code, EncodingId encoding);

// Raises Encoding::`name`.
[[noreturn]] void raise_encoding_error(Symbol name, std::string_view message);
// For a message that quotes text in this encoding.
[[noreturn]] void raise_in_encoding(Module* klass, std::string_view message, EncodingId encoding);
[[noreturn]] void raise_incompatible(EncodingId left, EncodingId right);
void check_ascii_compatible(String& string);
void check_not_dummy(String& string);
String& escape_string(String& string);  // In US-ASCII, without quotes.
EncodingId result_encoding();           // What `inspect` answers in.
String& dump_string(String& string);
String& scrub_string(String& string, std::optional<Value> replacement, Block block);

}  // namespace rvm
