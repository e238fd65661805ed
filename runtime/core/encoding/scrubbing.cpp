// String#scrub, which replaces the bytes that are not characters.
#include "runtime/core/encoding/encoding_area.h"
#include "runtime/core/encoding/text.h"

namespace rvm {
namespace {

// How many bytes at the start of `text` could begin a character, or else one unit.
size_t malformed_length(std::string_view text, EncodingId encoding) {
  if (valid_character_length(text, encoding) == kIncompleteCharacter) return text.size();
  const size_t unit = min_character_length(encoding);
  size_t length = unit;
  while (length + unit <= text.size() &&
         valid_character_length(text.substr(0, length + unit), encoding) == kIncompleteCharacter) {
    length += unit;
  }
  return length;
}

size_t valid_prefix(std::string_view text, EncodingId encoding) {
  const bool has_ascii = is_ascii_compatible(encoding);
  size_t length = 0;
  while (length < text.size()) {
    const std::string_view rest = text.substr(length);
    const long valid =
        has_ascii && rest[0] >= 0 ? static_cast<long>(ascii_prefix(rest)) : valid_character_length(rest, encoding);
    if (valid <= 0) break;
    length += valid;
  }
  return length;
}

String& checked_replacement(EncodingId encoding, Value given) {
  String& replacement = to_string(given);
  if (code_range(replacement) == CodeRange::Broken) {
    raise_error(classes.ArgumentError, "replacement must be valid byte sequence '{}'", replacement.view());
  }
  const bool fits = is_ascii_only(replacement) ? is_ascii_compatible(encoding) : replacement.encoding() == encoding;
  if (!fits) raise_incompatible(encoding, replacement.encoding());
  return replacement;
}

String& scrub_in_place(String& self, std::optional<Value> replacement, Block block) {
  String& result = scrub_string(self, replacement, block);
  if (code_range(self) != CodeRange::Broken || is_dummy(self.encoding())) return self;
  check_writable(self);
  self.replace(result);
  return self;
}

}  // namespace

String& scrub_string(String& string, std::optional<Value> replacement, Block block) {
  const bool has_replacement = replacement && !replacement->is_nil();
  if (has_replacement && block) raise_error(classes.ArgumentError, "both of block and replacement given");
  const EncodingId encoding = string.encoding();
  const bool is_broken = code_range(string) == CodeRange::Broken && !is_dummy(encoding);
  String& source = string.copy();
  if (!is_broken) return source;
  String& mark = has_replacement ? checked_replacement(encoding, *replacement)
                                 : character_string(is_unicode(encoding) ? 0xfffd : '?', encoding);
  String& result = String::with_capacity(source.byte_count(), encoding);
  for (std::string_view rest = source.view();;) {
    const size_t valid = valid_prefix(rest, encoding);
    result.append(rest.substr(0, valid));
    rest.remove_prefix(valid);
    if (rest.empty()) return result;
    const std::string_view bytes = rest.substr(0, malformed_length(rest, encoding));
    result.append((block ? checked_replacement(encoding, block(String::make(bytes, encoding))) : mark).view());
    if (string.byte_count() != source.byte_count()) raise_error(classes.RuntimeError, "string modified");
    rest.remove_prefix(bytes.size());
  }
}

void define_string_scrubbing(ClassBuilder& string) {
  string.method("scrub", scrub_string);
  string.method("scrub!", scrub_in_place);
}

}  // namespace rvm
