// Removing characters from the ends of a String, and padding it.
#include "runtime/core/encoding/variants.h"
#include "runtime/core/string/character_set.h"
#include "runtime/core/string/separators.h"
#include "runtime/core/string/string_area.h"

namespace rvm {
namespace {

bool is_blank(uint32_t code) { return code == 0 || is_space(code); }

template <class Predicate>
long skip_leading(String& self, const Predicate& strips) {
  const EncodingId encoding = is_single_byte(self) ? EncodingId::Binary : self.encoding();
  long start = 0;
  while (start < self.byte_count()) {
    const Character character = decode_valid_character(self.view().substr(start), encoding);
    if (!strips(character.code)) break;
    start += character.length;
  }
  return start;
}

template <class Predicate>
long skip_trailing(String& self, long start, const Predicate& strips) {
  check_not_dummy(self);
  if (code_range(self) == CodeRange::Broken) {
    raise_encoding_error("CompatibilityError"_sym,
                         fmt::format("invalid byte sequence in {}", encoding_name(self.encoding())));
  }
  const bool narrow = is_single_byte(self);
  long end = self.byte_count();
  while (end > start) {
    const long last = narrow ? end - 1 : character_start(self, end - 1);
    if (!strips(decode_character(self.view().substr(last), self.encoding()).code)) break;
    end = last;
  }
  return end;
}

template <bool kLeft, bool kRight>
Span stripped(String& self, Values selectors) {
  const auto strip = [&](const auto& strips) {
    const long start = kLeft ? skip_leading(self, strips) : 0;
    return Span{start, (kRight ? skip_trailing(self, start, strips) : self.byte_count()) - start};
  };
  if (selectors.empty()) return strip([](uint32_t code) { return is_blank(code); });
  const CharacterSet set(self, selectors);
  return strip([&](uint32_t code) { return set.contains(code); });
}

// Where the character before `end` starts if it is this ASCII one, or else `end`.
long back_over(String& self, long end, char wanted) {
  if (min_character_length(self.encoding()) == 1) return end > 0 && self.view()[end - 1] == wanted ? end - 1 : end;
  const std::string bytes = encode_code_point(wanted, self.encoding());
  return self.view().substr(0, end).ends_with(bytes) ? end - static_cast<long>(bytes.size()) : end;
}

Span chomped(String& self, std::optional<Value> given) {
  const Value separator = given.value_or(separators.input_record);
  if (separator.is_nil()) return {0, self.byte_count()};
  return {0, chomped_length(self, native::from_value<String&>(separator))};
}

Span chopped(String& self) {
  if (self.empty()) return {};
  const long before_newline = back_over(self, self.byte_count(), '\n');
  if (before_newline < self.byte_count()) return {0, back_over(self, before_newline, '\r')};
  return {0, character_start(self, self.byte_count() - 1)};
}

void append_padding(String& result, String& padding, long count) {
  if (padding.byte_count() == 1) return append_repeated(result, padding.view()[0], count);
  const long width = character_count(padding);
  for (; count >= width; count -= width) result.append(padding.view());
  result.append(padding.view().substr(0, skip_characters(padding, 0, count)));
}

String& padded_with_byte(String& self, long width, char filler, int left_halves) {
  const long length = character_count(self);
  const long missing = std::max(width, length) - length;
  const long size = self.byte_count() + missing;
  String& result = String::with_capacity(size, self.encoding());
  result.resize(size);
  char* bytes = result.writable_bytes();
  std::fill_n(bytes, size, filler);
  self.view().copy(bytes + missing * left_halves / 2, self.byte_count());
  return result;
}

// `kLeftHalves` is how many halves of the padding go on the left.
template <int kLeftHalves>
String& justified(String& self, long width, String* given) {
  const bool pads_bytes = given == nullptr ? is_ascii_compatible(self.encoding())
                                           : given->byte_count() == 1 && is_ascii_only(*given) && is_ascii_only(self);
  if (pads_bytes && width <= String::kMaxLength) {
    return padded_with_byte(self, width, given == nullptr ? ' ' : given->view()[0], kLeftHalves);
  }
  String& padding = given != nullptr ? *given : character_string(' ', self.encoding());
  const EncodingId encoding = check_compatible(self, padding);
  if (padding.empty()) raise_error(classes.ArgumentError, "zero width padding");
  if (width <= character_count(self)) return self.copy();
  const long missing = width - character_count(self);
  if (missing > String::kMaxLength) raise_error(classes.ArgumentError, "argument too big");
  const long left = missing * kLeftHalves / 2;
  String& result = String::with_capacity(self.byte_count() + missing, encoding);
  append_padding(result, padding, left);
  result.append(self.view());
  append_padding(result, padding, missing - left);
  return result;
}

}  // namespace

long chomped_length(String& text, String& separator) {
  long end = text.byte_count();
  if (separator.empty()) {
    for (long next = 0; (next = back_over(text, end, '\n')) < end;) end = back_over(text, next, '\r');
    return end;
  }
  if (separator.byte_count() == min_character_length(separator.encoding()) &&
      decode_character(separator.view(), separator.encoding()).code == '\n') {
    return back_over(text, back_over(text, end, '\n'), '\r');
  }
  if (separator.byte_count() > end) return end;
  check_compatible(text, separator);
  if (code_range(separator) == CodeRange::Broken || !text.view().ends_with(separator.view())) return end;
  return is_character_boundary(text, end - separator.byte_count()) ? end - separator.byte_count() : end;
}

void define_string_trimming(ClassBuilder& string) {
  define_narrowing<stripped<true, true>, Values>(string, "strip");
  define_narrowing<stripped<true, false>, Values>(string, "lstrip");
  define_narrowing<stripped<false, true>, Values>(string, "rstrip");
  define_narrowing<chomped, std::optional<Value>>(string, "chomp");
  define_narrowing<chopped>(string, "chop");
  string.method("ljust", justified<0>, Effects::Pure);
  string.method("center", justified<1>, Effects::Pure);
  string.method("rjust", justified<2>, Effects::Pure);
}

}  // namespace rvm
