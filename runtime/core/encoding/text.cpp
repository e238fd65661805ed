// Joining and comparing Strings, with their encodings taken into account.
#include <cstring>

#include "runtime/core/encoding/string_lock.h"
#include "runtime/core/encoding/text.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"

namespace rvm {
namespace {

bool are_comparable(String& left, String& right) {
  if (left.encoding() == right.encoding() || left.empty() || right.empty()) return true;
  if (is_ascii_only(left)) return is_ascii_compatible(right.encoding());
  return is_ascii_only(right) && is_ascii_compatible(left.encoding());
}

CodeRange joined_range(CodeRange left, CodeRange right) {
  if (left == CodeRange::Ascii) return right;
  const bool well_formed = left == CodeRange::Valid || left == CodeRange::WellFormed;
  return well_formed && right != CodeRange::Broken ? left : CodeRange::Unknown;
}

}  // namespace

String& make_ascii_string(std::string_view text) { return String::make(text, EncodingId::UsAscii); }

String& make_external_string(std::string_view text) {
  const EncodingId external = default_external_encoding();
  if (external == EncodingId::UsAscii && !is_ascii_text(text)) return String::make(text, EncodingId::Binary);
  return String::make(text, external);
}

void unchill(String& string) {
  if (is_string_locked(string)) raise_error(classes.RuntimeError, "can't modify string; temporarily locked");
  string.set_chilled(false);
  if (warning_category("deprecated"_sym)) warn_of_chilled_string(string);
}

std::optional<EncodingId> compatible_encoding(String& left, String& right) {
  const EncodingId first = left.encoding();
  const EncodingId second = right.encoding();
  if (first == second || right.empty()) return first;
  if (left.empty()) return is_ascii_compatible(first) && is_ascii_only(right) ? first : second;
  if (!is_ascii_compatible(first) || !is_ascii_compatible(second)) return std::nullopt;
  if (is_ascii_only(right)) return first;
  return is_ascii_only(left) ? std::optional(second) : std::nullopt;
}

EncodingId check_compatible(String& left, String& right) {
  if (left.encoding() == right.encoding()) return left.encoding();
  const std::optional<EncodingId> encoding = compatible_encoding(left, right);
  if (!encoding) raise_incompatible(left.encoding(), right.encoding());
  return *encoding;
}

void append_string(String& target, String& addition) {
  CodeRange range = target.empty() ? CodeRange::Ascii : target.cached_code_range();
  if (target.encoding() != addition.encoding()) {
    if (addition.empty()) return;
    const EncodingId encoding = check_compatible(target, addition);
    if (!target.empty()) range = target.cached_code_range();
    if (encoding != target.encoding()) target.set_encoding(encoding);
  }
  if (range != CodeRange::Unknown) range = joined_range(range, code_range(addition));
  const bool stays_bookmarked = target.bookmarked() && range == CodeRange::Valid;
  target.append(addition.view());
  target.cache_code_range(range);
  if (stays_bookmarked) target.set_bookmarked();
}

void append_ascii(String& target, std::string_view text) {
  if (min_character_length(target.encoding()) > 1) {
    for (const char byte : text) target.append(encode_code_point(byte, target.encoding()));
    return;
  }
  const CodeRange range = joined_range(target.cached_code_range(), CodeRange::Ascii);
  target.append(text);
  target.cache_code_range(range);
}

void append_repeated(String& target, char byte, long count) {
  const long start = target.byte_count();
  target.resize(start + std::min(count, String::kMaxLength + 1));
  std::memset(target.writable_bytes() + start, byte, count);
}

void splice_string(String& target, Span span, String& replacement) {
  const EncodingId encoding = check_compatible(target, replacement);
  CodeRange range = target.code_range_of_part(span.start, span.count);
  if (range == CodeRange::Ascii) {
    if (!replacement.empty()) range = code_range(replacement);
  } else if (range != CodeRange::WellFormed || code_range(replacement) == CodeRange::Broken) {
    range = CodeRange::Unknown;
  }
  const bool keeps_encoding = encoding == target.encoding();
  target.splice(span.start, span.count, replacement.view());
  target.set_encoding(encoding);
  if (keeps_encoding && range != CodeRange::Broken) target.cache_code_range(range);
}

void narrow_string(String& string, Span span) {
  if (span.start > 0) return string.replace(substring(string, span));
  const CodeRange range = string.code_range_of_part(0, span.count);
  string.resize(span.count);
  string.cache_code_range(range);
}

String& interpolate(Values strings) {
  long size = 0;
  for (const Value part : strings) size += part.as<String>().byte_count();
  String& result = String::with_capacity(size, strings.empty() ? EncodingId::Utf8 : strings[0].as<String>().encoding());
  for (const Value part : strings) {
    auto& string = part.as<String>();
    const bool adopts_encoding = result.encoding() == EncodingId::UsAscii && string.encoding() != EncodingId::UsAscii;
    if (adopts_encoding && is_ascii_compatible(string.encoding()) && is_ascii_only(result)) {
      result.set_encoding(string.encoding());
    }
    append_string(result, string);
  }
  return result;
}

bool strings_equal(String& left, String& right) {
  return same_bytes(left.view(), right.view()) && are_comparable(left, right);
}

int compare_strings(String& left, String& right) {
  const int order = left.view().compare(right.view());
  if (order != 0) return order < 0 ? -1 : 1;
  if (are_comparable(left, right)) return 0;
  return left.encoding() < right.encoding() ? -1 : 1;
}

String& symbol_to_string(Symbol symbol) { return String::make(name_of(symbol), encoding_of(symbol)); }

Symbol string_to_symbol(String& string) {
  if (code_range(string) == CodeRange::Broken && !is_dummy(string.encoding())) {
    raise_error(classes.EncodingError, "invalid symbol in encoding {} :{}", encoding_name(string.encoding()),
                inspect_string(string).view());
  }
  return intern_exactly(string.view(), is_ascii_only(string) ? EncodingId::UsAscii : string.encoding());
}

String& inspect_buffer(std::string_view opening) {
  String& buffer = String::with_capacity(40, EncodingId::UsAscii);
  buffer.append(opening);
  return buffer;
}

String& inspect_to_string(Value value) {
  String& text = stringify(call(value, "inspect"_sym));
  return text.encoding() == result_encoding() || is_ascii_only(text) ? text : escape_string(text);
}

void append_inspected(String& target, Value value) {
  String& text = inspect_to_string(value);
  // The first element gives the result its encoding.
  if (target.encoding() == EncodingId::UsAscii && target.byte_count() <= 1) target.set_encoding(text.encoding());
  append_string(target, text);
}

// The first byte usually leads to the place sooner than memmem sets itself up, but only memmem is never quadratic.
long find_bytes(std::string_view text, std::string_view wanted, long from) {
  if (wanted.empty()) return from;
  for (int tries = 0; tries < 4; ++tries, ++from) {
    from = static_cast<long>(text.find(wanted[0], from));
    if (from < 0 || wanted.size() == 1 || text.substr(from).starts_with(wanted)) return from;
  }
  const void* found = memmem(text.data() + from, text.size() - from, wanted.data(), wanted.size());
  return found != nullptr ? static_cast<const char*>(found) - text.data() : -1;
}

}  // namespace rvm
