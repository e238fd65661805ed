// Finding substrings and patterns in a String.
#include <boost/container/small_vector.hpp>
#include <cstring>

#include "runtime/core/encoding/variants.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/core/string/string_area.h"
#include "runtime/core/string/string_methods.h"
#include "runtime/interp/activations.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

using Mode = Regexp::Mode;

// The byte offset of the match, or -1.
long locate(String& self, Value pattern, long from, Mode mode) {
  if (auto* regexp = pattern.try_as<Regexp>()) {
    const MatchData* match = search_and_remember(*regexp, self, from, mode);
    return match != nullptr ? match->begin() : -1;
  }
  String& needle = native::from_value<String&>(pattern);
  return mode == Mode::Forwards ? find_string(self, needle, from) : find_string_backwards(self, needle, from);
}

std::optional<long> not_found(Value pattern) {
  if (pattern.is<Regexp>()) set_last_match(Value::nil());
  return std::nullopt;
}

template <Mode kMode>
std::optional<long> index(String& self, Value pattern, std::optional<long> position) {
  long from = kMode == Mode::Forwards ? 0 : self.byte_count();
  if (position) {
    const std::optional<Span> span = character_span(self, *position, 0);
    if (!span && (kMode == Mode::Forwards || *position < 0)) return not_found(pattern);
    if (span) from = span->start;
  }
  const long found = locate(self, pattern, from, kMode);
  return found < 0 ? std::nullopt : std::optional(characters_before(self, found));
}

template <Mode kMode>
std::optional<long> byteindex(String& self, Value pattern, std::optional<long> position) {
  long from = position.value_or(kMode == Mode::Forwards ? 0 : self.byte_count());
  if (from < 0) from += self.byte_count();
  if (kMode == Mode::Backwards) from = std::min(from, self.byte_count());
  if (from < 0 || from > self.byte_count()) return not_found(pattern);
  check_character_boundary(self, from);
  const long found = locate(self, pattern, from, kMode);
  return found < 0 ? std::nullopt : std::optional(found);
}

bool starts_with_bytes(String& self, String& prefix) {
  return same_bytes(self.view().substr(0, prefix.byte_count()), prefix.view()) &&
         is_character_boundary(self, prefix.byte_count());
}

bool has_prefix(String& self, String& prefix) {
  check_compatible(self, prefix);
  return starts_with_bytes(self, prefix);
}

bool has_suffix(String& self, String& suffix) {
  check_compatible(self, suffix);
  return self.view().ends_with(suffix.view()) && is_character_boundary(self, self.byte_count() - suffix.byte_count());
}

Span without_prefix(String& self, String& prefix) {
  const bool may_be_foreign = code_range(prefix) == CodeRange::Broken && is_ascii_compatible(prefix.encoding());
  if (!may_be_foreign || !is_ascii_compatible(self.encoding())) check_compatible(self, prefix);
  const long count = starts_with_bytes(self, prefix) ? prefix.byte_count() : 0;
  return {count, self.byte_count() - count};
}

Span without_suffix(String& self, String& suffix) {
  const bool removes = code_range(suffix) != CodeRange::Broken && has_suffix(self, suffix);
  return {0, self.byte_count() - (removes ? suffix.byte_count() : 0)};
}

template <Mode kMode>
Array& partition(String& self, Value pattern) {
  const long from = kMode == Mode::Forwards ? 0 : self.byte_count();
  const auto around = [&](long start, String& separator) -> Array& {
    return Array::of(self.slice(0, start), separator, substring_from(self, start + separator.byte_count()));
  };
  if (auto* regexp = pattern.try_as<Regexp>()) {
    const MatchData* match = search_and_remember(*regexp, self, from, kMode);
    if (match != nullptr) return around(match->begin(), substring(self, match->span()));
  } else {
    String* separator = try_to_string(pattern);
    if (separator == nullptr) raise_error(classes.TypeError, "type mismatch: {} given", class_name_of(pattern));
    const long start = locate(self, *separator, std::min(from, self.byte_count()), kMode);
    if (start >= 0) return around(start, separator->copy());
  }
  return around(self.byte_count() - std::min(from, self.byte_count()), empty_like(self));
}

Value match_operator(String& self, Value pattern) {
  if (auto* regexp = pattern.try_as<Regexp>()) return match_position(*regexp, self);
  if (pattern.is<String>()) raise_wrong_type(pattern, "Regexp");
  return call(pattern, "=~"_sym, self);
}

Value match(String& self, Value pattern, Values more, Block block) {
  Regexp& regexp = to_pattern(pattern);
  boost::container::small_vector<Value, 2> arguments{Value(self)};
  for (const Value argument : more) arguments.push_back(argument);
  const Value result = checked(try_call(regexp, "match"_sym, {Values(arguments.data(), arguments.size())}));
  return block && !result.is_nil() ? block(result) : result;
}

bool matches(String& self, Value pattern, std::optional<long> position) {
  Regexp& regexp = to_pattern(pattern);
  const std::optional<Span> start = position ? character_span(self, *position, 0) : Span();
  return start && regexp.matches(self, start->start);
}

}  // namespace

bool starts_with(String& self, Values prefixes) {
  for (const Value prefix : prefixes) {
    auto* regexp = prefix.try_as<Regexp>();
    if (regexp != nullptr ? search_and_remember(*regexp, self, 0, Mode::Anchored) != nullptr
                          : has_prefix(self, native::from_value<String&>(prefix))) {
      return true;
    }
  }
  return false;
}

bool ends_with(String& self, Values suffixes) {
  for (const Value suffix : suffixes) {
    if (has_suffix(self, native::from_value<String&>(suffix))) return true;
  }
  return false;
}

long find_string(String& haystack, String& needle, long from) {
  check_compatible(haystack, needle);
  if (code_range(needle) == CodeRange::Broken) return -1;
  const std::string_view text = haystack.view();
  const std::string_view wanted = needle.view();
  for (; from + needle.byte_count() <= haystack.byte_count(); ++from) {
    from = find_bytes(text, wanted, from);
    if (from < 0) break;
    if (is_character_boundary(haystack, from)) return from;
  }
  return -1;
}

long find_string_backwards(String& haystack, String& needle, long from) {
  check_compatible(haystack, needle);
  if (code_range(needle) == CodeRange::Broken) return -1;
  const std::string_view text = haystack.view();
  from = std::min(from, haystack.byte_count() - needle.byte_count());
  if (needle.empty()) return from;
  for (; from >= 0; --from) {
    const void* found = memrchr(text.data(), needle.view()[0], from + 1);
    if (found == nullptr) break;
    from = static_cast<const char*>(found) - text.data();
    if (text.substr(from).starts_with(needle.view()) && is_character_boundary(haystack, from)) return from;
  }
  return -1;
}

void define_string_searching(ClassBuilder& string) {
  string.method("index", index<Mode::Forwards>, Effects::Pure);
  string.method("rindex", index<Mode::Backwards>, Effects::Pure);
  string.method("byteindex", byteindex<Mode::Forwards>, Effects::Pure);
  string.method("byterindex", byteindex<Mode::Backwards>, Effects::Pure);
  string.method(
      "include?", [](String& self, String& part) { return find_string(self, part, 0) >= 0; }, Effects::Pure);
  string.method("start_with?", starts_with, Effects::Pure);
  string.method("end_with?", ends_with, Effects::Pure);
  define_narrowing<without_prefix, String&>(string, "delete_prefix");
  define_narrowing<without_suffix, String&>(string, "delete_suffix");
  string.method("partition", partition<Mode::Forwards>, Effects::Pure);
  string.method("rpartition", partition<Mode::Backwards>, Effects::Pure);
  string.method("=~", match_operator);
  string.method("match", match);
  string.method("match?", matches, Effects::Pure);
}

}  // namespace rvm
