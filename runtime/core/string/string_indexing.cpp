// Reading and replacing parts of a String by character position, substring or pattern.
#include "runtime/core/regexp/regexp.h"
#include "runtime/core/string/string_area.h"
#include "runtime/core/string/string_methods.h"
#include "runtime/object/range.h"

namespace rvm {
namespace {

using OptionalValue = std::optional<Value>;

std::optional<Span> span_of_character(String& self, long index) {
  const std::optional<Span> span = character_span(self, index, 1);
  return span && span->count > 0 ? span : std::nullopt;
}

std::optional<Span> span_of_range(String& self, Range& range) {
  const bool to_end = range.last().is_nil() || (range.last() == Value::fixnum(-1) && !range.exclusive());
  if (to_end && range.first().is_fixnum()) return character_span(self, range.first().as_fixnum(), String::kMaxLength);
  const std::optional<Span> characters = resolve_range(range, character_count(self));
  return characters ? character_span(self, characters->start, characters->count) : std::nullopt;
}

// What `self[selector, argument]` stands for.
std::optional<Span> select(String& self, Value selector, OptionalValue argument) {
  if (auto* regexp = selector.try_as<Regexp>()) {
    MatchData* match = search_and_remember(*regexp, self, 0);
    if (match == nullptr) return std::nullopt;
    long group = argument ? match->group_number(*argument) : 0;
    if (group < 0 && (group += match->group_count) == 0) return std::nullopt;
    return match->has_group(group) ? std::optional(match->span(group)) : std::nullopt;
  }
  if (argument) {
    const long start = to_long(selector);
    return character_span(self, start, to_long(*argument));
  }
  if (auto* range = selector.try_as<Range>()) return span_of_range(self, *range);
  if (auto* part = selector.try_as<String>()) {
    const long start = find_string(self, *part, 0);
    return start < 0 ? std::nullopt : std::optional(Span{start, part->byte_count()});
  }
  return span_of_character(self, to_long(selector));
}

String* slice(String& self, Value selector, OptionalValue argument) {
  if (selector.is_fixnum() && !argument && is_single_byte(self)) {
    const long index = selector.as_fixnum() + (selector.as_fixnum() < 0 ? self.byte_count() : 0);
    return index >= 0 && index < self.byte_count() ? &self.slice(index, 1) : nullptr;
  }
  const std::optional<Span> span = select(self, selector, argument);
  if (!span) return nullptr;
  return selector.is<String>() ? &selector.as<String>().copy() : &substring(self, *span);
}

String* cut(String& self, Value selector, OptionalValue argument) {
  check_writable(self);
  const std::optional<Span> span = select(self, selector, argument);
  if (!span) return nullptr;
  String& part = selector.is<String>() ? selector.as<String>().copy() : substring(self, *span);
  if (span->start == 0) {
    narrow_string(self, {span->count, self.byte_count() - span->count});
  } else {
    splice_string(self, *span, empty_like(self));
  }
  return &part;
}

Span span_to_replace(String& self, long start, long count) {
  if (count < 0) raise_error(classes.IndexError, "negative length {}", count);
  const std::optional<Span> span = character_span(self, start, count);
  if (!span) raise_error(classes.IndexError, "index {} out of string", start);
  return *span;
}

Span group_to_replace(String& self, Regexp& regexp, OptionalValue group_name) {
  MatchData* match = search_and_remember(regexp, self, 0);
  if (match == nullptr) raise_error(classes.IndexError, "regexp not matched");
  long group = group_name ? match->group_number(*group_name) : 0;
  if (group >= match->group_count || -group >= match->group_count) {
    raise_error(classes.IndexError, "index {} out of regexp", group);
  }
  if (group < 0) group += match->group_count;
  if (!match->has_group(group)) raise_error(classes.IndexError, "regexp group {} not matched", group);
  return match->span(group);
}

Span target_of(String& self, Value selector, OptionalValue argument) {
  if (auto* regexp = selector.try_as<Regexp>()) return group_to_replace(self, *regexp, argument);
  if (argument || !(selector.is<Range>() || selector.is<String>())) {
    const long start = to_long(selector);
    return span_to_replace(self, start, argument ? to_long(*argument) : 1);
  }
  if (const std::optional<Span> span = select(self, selector, std::nullopt)) return *span;
  if (selector.is<String>()) raise_error(classes.IndexError, "string not matched");
  raise_error(classes.RangeError, "{} out of range", inspect(selector));
}

void replace_span(String& self, Span span, Value replacement) {
  String& text = native::from_value<String&>(replacement);
  check_writable(self);
  // The conversion may have shortened the String.
  span.start = std::min(span.start, self.byte_count());
  span.count = std::min(span.count, self.byte_count() - span.start);
  splice_string(self, span, text);
}

Value assign(String& self, Value selector, Value second, OptionalValue third) {
  if (auto* text = third.value_or(second).try_as<String>(); text != nullptr && selector.is_fixnum()) {
    check_compatible(self, *text);
  }
  replace_span(self, target_of(self, selector, third ? OptionalValue(second) : std::nullopt), third.value_or(second));
  return third.value_or(second);
}

String& insert(String& self, long index, String& text) {
  check_compatible(self, text);
  const Span span = index == -1 ? Span{self.byte_count(), 0} : span_to_replace(self, index < 0 ? index + 1 : index, 0);
  replace_span(self, span, text);
  return self;
}

String& character_at(String& self, long offset) {
  if (offset >= self.byte_count()) return empty_like(self);
  return self.slice(offset, decode_character(self.view().substr(offset), self.encoding()).length);
}

uint32_t ord(String& self) {
  if (self.empty()) raise_error(classes.ArgumentError, "empty string");
  if (self.view()[0] >= 0 && is_ascii_compatible(self.encoding())) return self.view()[0];
  return decode_valid_character(self.view(), self.encoding()).code;
}

Array& characters(String& self) {
  Array& result = Array::make(character_count(self));
  for (long offset = 0; offset < self.byte_count();) {
    String& character = character_at(self, offset);
    result.push(character);
    offset += character.byte_count();
  }
  return result;
}

uint32_t code_point_at(String& self, long offset) {
  const std::string_view rest = self.view().substr(offset);
  if (has_one_byte_characters(self.encoding())) return static_cast<uint8_t>(rest[0]);
  return decode_valid_character(rest, self.encoding()).code;
}

long character_length_at(String& self, long offset) {
  return decode_character(self.view().substr(offset), self.encoding()).length;
}

Array& code_points(String& self) {
  Array& result = Array::make(character_count(self));
  const EncodingId encoding = is_single_byte(self) ? EncodingId::Binary : self.encoding();
  for (std::string_view rest = self.view(); !rest.empty();) {
    const Character character = decode_valid_character(rest, encoding);
    result.push(Value::fixnum(character.code));
    rest.remove_prefix(character.length);
  }
  return result;
}

}  // namespace

std::optional<Span> resolve_range(Range& range, long length) {
  long first = range.first().is_nil() ? 0 : to_long(range.first());
  long last = range.last().is_nil() ? length : to_long(range.last());
  if (first < 0) first += length;
  if (last < 0) last += length;
  if (first < 0 || first > length) return std::nullopt;
  const long end = last >= length ? length : last + (range.exclusive() ? 0 : 1);
  return Span{first, std::max(end - first, 0L)};
}

void define_string_indexing(ClassBuilder& string) {
  string.method("[]", slice, Effects::Pure);
  string.alias("slice", "[]");
  string.method("slice!", cut, Effects::WritesReceiver);
  string.method("[]=", assign, Effects::WritesReceiver);
  string.method("insert", insert, Effects::WritesReceiver);
  string.method(
      "chr", [](String& self) -> String& { return character_at(self, 0); }, Effects::Pure);
  string.method("ord", ord, Effects::Pure);
  define_primitive("string_character_at", character_at, Effects::Pure);
  define_primitive("string_code_point_at", code_point_at, Effects::Pure);
  define_primitive("string_character_length_at", character_length_at, Effects::Pure);
  define_primitive("string_characters", characters, Effects::Pure);
  define_primitive("string_code_points", code_points, Effects::Pure);
  define_primitive(
      "string_copy", [](String& self) -> String& { return self.copy(); }, Effects::Pure);
}

}  // namespace rvm
