// One step of a conversion, by iconv or between Unicode encodings. Encoding::Converter adds buffering, replacement
// and errors on top.
#include "runtime/core/text/transcoding.h"

#include <iconv.h>

#include <map>

#include "runtime/core/text/text.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

constexpr EncodingId kUtf8Mac{9};
const auto kNoConverter = reinterpret_cast<iconv_t>(-1);

std::string iconv_name(EncodingId encoding) {
  constexpr std::pair<std::string_view, std::string_view> kRenamed[] = {
      {"Windows-31J", "CP932"},  {"eucJP-ms", "EUC-JP-MS"},       {"CP51932", "EUC-JP-MS"},
      {"macRoman", "MACINTOSH"}, {"macCyrillic", "MAC-CYRILLIC"}, {"macCentEuro", "MAC-CENTRALEUROPE"},
      {"macIceland", "MAC-IS"},  {"macUkraine", "MAC-UK"},        {"EUC-JIS-2004", "EUC-JISX0213"}};
  for (const auto& [ours, theirs] : kRenamed) {
    if (ours == encoding_name(encoding)) return std::string(theirs);
  }
  return std::string(encoding_name(encoding));
}

// Between UTF-8 and this encoding. They are kept, since opening one loads a module.
iconv_t converter_for(EncodingId encoding, bool decodes) {
  static std::map<std::pair<EncodingId, bool>, iconv_t> converters;
  const auto [entry, added] = converters.try_emplace({encoding, decodes});
  if (added) {
    const std::string name = iconv_name(encoding);
    entry->second = decodes ? iconv_open("UTF-8", name.c_str()) : iconv_open(name.c_str(), "UTF-8");
  }
  return entry->second;
}

bool has_only_ascii(EncodingId encoding) { return encoding == EncodingId::Binary || encoding == EncodingId::UsAscii; }

// The last code point of an encoding whose code points are all Unicode's; 0 for any other encoding.
uint32_t last_code_point(EncodingId encoding) {
  if (is_unicode(encoding)) return 0x10ffff;
  if (has_only_ascii(encoding)) return 0x7f;
  return encoding_name(encoding) == "ISO-8859-1" ? 0xff : 0;
}

bool is_built_in(EncodingId encoding) { return last_code_point(encoding) != 0; }

void convert_code_points(std::string_view& input, EncodingId from, EncodingId to, std::string& output) {
  const uint32_t last = std::min(last_code_point(from), last_code_point(to));
  const std::string unit = encode_code_point(1, to);
  const size_t low_byte = unit.find('\1');
  output.reserve(output.size() + input.size() * unit.size());
  while (!input.empty()) {
    const Character character = decode_character(input, from);
    if (!character.valid || character.code > last) return;
    if (character.code < 0x80) {
      for (size_t index = 0; index < unit.size(); ++index)
        output.push_back(static_cast<char>(index == low_byte ? character.code : 0));
    } else {
      output += encode_code_point(character.code, to);
    }
    input.remove_prefix(character.length);
  }
}

void convert_with_iconv(iconv_t converter, std::string_view& input, std::string& output) {
  char buffer[4096];
  const auto run = [&](char** from, size_t* left) {
    char* to = buffer;
    size_t room = sizeof buffer;
    const bool wants_room = iconv(converter, from, left, &to, &room) == SIZE_MAX && errno == E2BIG;
    output.append(buffer, to);
    return wants_room;
  };
  char* from = const_cast<char*>(input.data());
  size_t left = input.size();
  while (run(&from, &left)) continue;
  run(nullptr, nullptr);
  input.remove_prefix(input.size() - left);
}

// Converts as much of `input` as it can, and leaves the rest in it. One of the encodings is UTF-8.
void convert_directly(std::string_view& input, EncodingId from, EncodingId to, std::string& output) {
  const bool decodes = !is_built_in(from);
  if (decodes || !is_built_in(to)) {
    const bool ascii_safe = is_ascii_compatible(from) && is_ascii_compatible(to);
    // iconv reads the backslash and the tilde of Shift_JIS as other characters.
    while (ascii_safe && family_of(from) == EncodingFamily::ShiftJis && !input.empty()) {
      std::string_view character = input.substr(0, character_length(input, from));
      const size_t length = character.size();
      if (character[0] >= 0) output += std::exchange(character, {});
      convert_with_iconv(converter_for(from, true), character, output);
      if (!character.empty()) return;
      input.remove_prefix(length);
    }
    return convert_with_iconv(converter_for(decodes ? from : to, decodes), input, output);
  }
  convert_code_points(input, from, to, output);
}

void convert(std::string_view& input, EncodingId from, EncodingId to, std::string& output) {
  const bool direct = from == EncodingId::Utf8 || to == EncodingId::Utf8 || (is_built_in(from) && is_built_in(to));
  if (direct) return convert_directly(input, from, to, output);
  while (!input.empty()) {
    const int length = character_length(input, from);
    std::string_view character = input.substr(0, length);
    std::string unicode;
    convert_directly(character, from, EncodingId::Utf8, unicode);
    std::string_view rest = unicode;
    convert_directly(rest, EncodingId::Utf8, to, output);
    if (!character.empty() || !rest.empty()) return;
    input.remove_prefix(length);
  }
}

bool is_convertible(EncodingId encoding) {
  if (is_dummy(encoding) && encoding_name(encoding) != "IBM037") return false;
  return is_built_in(encoding) || converter_for(encoding, true) != kNoConverter;
}

// How many bytes at the start of `text` could begin a character, or else one unit.
long malformed_length(std::string_view text, EncodingId encoding) {
  const size_t unit = min_character_length(encoding);
  size_t length = unit;
  while (length + unit <= text.size() &&
         valid_character_length(text.substr(0, length + unit), encoding) == kIncompleteCharacter) {
    length += unit;
  }
  const bool cut_short = valid_character_length(text, encoding) == kIncompleteCharacter;
  return static_cast<long>(cut_short ? text.size() : length);
}

// [:valid, :invalid or :incomplete, its length] for the character at this byte offset.
Array& examine(String& text, long offset, Value encoding) {
  const std::string_view rest = text.view().substr(offset);
  const int length = valid_character_length(rest, to_encoding(encoding));
  if (length > 0) return Array::of("valid"_sym, Value::fixnum(length));
  return Array::of(length == kInvalidCharacter ? "invalid"_sym : "incomplete"_sym,
                   Value::fixnum(malformed_length(rest, to_encoding(encoding))));
}

// [the converted bytes, the offset at which it stopped]
Array& convert_from(String& text, long offset, Value from, Value to) {
  std::string_view input = text.view().substr(offset);
  std::string output;
  convert(input, to_encoding(from), to_encoding(to), output);
  return Array::of(String::make(output, EncodingId::Binary), Value::fixnum(text.byte_count() - std::ssize(input)));
}

String& checked_replacement(String& self, Value given) {
  String& replacement = to_string(given);
  if (code_range(replacement) == CodeRange::Broken) {
    raise_error(classes.ArgumentError, "replacement must be valid byte sequence '{}'", replacement.view());
  }
  const bool fits =
      is_ascii_only(replacement) ? is_ascii_compatible(self.encoding()) : replacement.encoding() == self.encoding();
  if (!fits) raise_incompatible(self.encoding(), replacement.encoding());
  return replacement;
}

size_t valid_prefix(std::string_view text, EncodingId encoding) {
  const bool has_ascii = is_ascii_compatible(encoding);
  size_t length = 0;
  while (length < text.size()) {
    if (has_ascii && text[length] >= 0) {
      ++length;
      continue;
    }
    const Character character = decode_character(text.substr(length), encoding);
    if (!character.valid) break;
    length += character.length;
  }
  return length;
}

String& scrub(String& self, std::optional<Value> given, Block block) {
  const bool has_replacement = given && !given->is_nil();
  if (has_replacement && block) raise_error(classes.ArgumentError, "both of block and replacement given");
  const EncodingId encoding = self.encoding();
  String& source = self.copy();
  if (code_range(source) != CodeRange::Broken || is_dummy(encoding)) return source;
  String& replacement = has_replacement ? checked_replacement(self, *given)
                                        : character_string(is_unicode(encoding) ? 0xfffd : '?', encoding);
  String& result = String::with_capacity(source.byte_count(), encoding);
  for (std::string_view rest = source.view(); !rest.empty();) {
    const size_t valid = valid_prefix(rest, encoding);
    const std::string_view bytes = rest.substr(0, valid > 0 ? valid : malformed_length(rest, encoding));
    if (valid > 0) {
      result.append(bytes);
    } else {
      result.append((block ? checked_replacement(self, block(String::make(bytes, encoding))) : replacement).view());
    }
    rest.remove_prefix(bytes.size());
  }
  return result;
}

// What String#encode gives for one encoding and no options; null if that takes more than a plain conversion.
String* encode_plainly(String& text, Value target) {
  if (!target.is<String>() && !is_kind_of(target, *classes.Encoding)) return nullptr;
  if (&real_class_of(text) != classes.String) return nullptr;
  const std::optional<EncodingId> to =
      target.is<String>() ? find_encoding(target.as<String>().view()) : to_encoding(target);
  if (!to) return nullptr;
  if (*to == text.encoding()) return &text.copy();
  if (is_ascii_only(text) && is_ascii_compatible(*to)) return &String::make(text.view(), *to);
  return *to == kUtf8Mac || text.encoding() == kUtf8Mac ? nullptr : try_transcode(text, *to);
}

}  // namespace

String* try_transcode(String& string, EncodingId target) {
  if (!is_convertible(string.encoding()) || !is_convertible(target)) return nullptr;
  std::string_view input = string.view();
  std::string output;
  convert(input, string.encoding(), target, output);
  return input.empty() ? &String::make(output, target) : nullptr;
}

void define_transcoding() {
  ClassBuilder string(classes.String);
  string.method("scrub", scrub);
  string.method("scrub!", [](String& self, std::optional<Value> replacement, Block block) -> String& {
    if (code_range(self) != CodeRange::Broken) return self;
    check_writable(self);
    self.replace(scrub(self, replacement, block));
    return self;
  });
  define_primitive("convertible?", [](Value encoding) { return is_convertible(to_encoding(encoding)); });
  define_primitive("encode_plainly", encode_plainly);
  define_primitive("convert_bytes", convert_from);
  define_primitive("examine_character", examine);
  define_primitive("try_transcode",
                   [](String& text, Value target) { return try_transcode(text, to_encoding(target)); });
}

}  // namespace rvm
