// A String as a sequence of bytes.
#include "runtime/core/encoding/text.h"
#include "runtime/core/string/string_area.h"
#include "runtime/core/string/string_methods.h"
#include "runtime/object/bignum.h"
#include "runtime/object/module.h"
#include "runtime/object/range.h"

namespace rvm {
namespace {

std::optional<uint8_t> getbyte(String& self, long index) {
  if (index < 0) index += self.byte_count();
  if (index < 0 || index >= self.byte_count()) return std::nullopt;
  return self.view()[index];
}

Value setbyte(String& self, long index, Value byte) {
  const long bits = byte.is_fixnum() ? byte.as_fixnum() : static_cast<long>(integer_low_word(to_integer(byte)));
  if (index < -self.byte_count() || index >= self.byte_count()) {
    raise_error(classes.IndexError, "index {} out of string", index);
  }
  check_writable(self);
  store_byte(self, index < 0 ? index + self.byte_count() : index, static_cast<char>(bits));
  return byte;
}

std::optional<Span> byte_span(String& self, long start, long count) {
  if (start < 0) start += self.byte_count();
  if (start < 0 || start > self.byte_count() || count < 0) return std::nullopt;
  return Span{start, std::min(count, self.byte_count() - start)};
}

std::optional<Span> byte_span(String& self, Range& range) {
  const std::optional<Span> span = resolve_range(range, self.byte_count());
  return span ? byte_span(self, span->start, span->count) : std::nullopt;
}

String* byteslice(String& self, Value start, std::optional<Value> count) {
  std::optional<Span> span;
  if (!count && start.is<Range>()) {
    span = byte_span(self, start.as<Range>());
  } else {
    const long first = to_long(start);
    span = byte_span(self, first, count ? to_long(*count) : 1);
    if (span && !count && span->count == 0) return nullptr;
  }
  return span ? &substring(self, *span) : nullptr;
}

// `selector` is a Range, or a start and a count.
Span checked_byte_span(String& self, Values selector) {
  std::optional<Span> span;
  if (selector.size() == 1) {
    span = byte_span(self, native::expect<Range>(selector[0]));
    if (!span) raise_error(classes.RangeError, "{} out of range", inspect(selector[0]));
  } else {
    const long start = to_long(selector[0]);
    const long count = to_long(selector[1]);
    if (count < 0) raise_error(classes.IndexError, "negative length {}", count);
    span = byte_span(self, start, count);
    if (!span) raise_error(classes.IndexError, "index {} out of string", start);
  }
  check_character_boundary(self, span->start);
  check_character_boundary(self, span->end());
  return *span;
}

String& bytesplice(String& self, Values arguments) {
  const size_t count = arguments.size();
  if (count != 2 && count != 3 && count != 5) {
    raise_error(classes.ArgumentError, "wrong number of arguments (given {}, expected 2, 3, or 5)", count);
  }
  const size_t width = count == 2 || (count == 3 && !arguments[0].is_integer()) ? 1 : 2;
  if (width == 1) native::expect<Range>(arguments[0]);
  String* text = &to_string(arguments[width]);
  if (count > width + 1) text = &substring(*text, checked_byte_span(*text, arguments.last(width)));
  const Span span = checked_byte_span(self, arguments.first(width));
  check_writable(self);
  splice_string(self, span, *text);
  return self;
}

String& append_as_bytes(String& self, Values additions) {
  check_writable(self);
  std::string bytes;
  for (const Value addition : additions) {
    if (addition.is<String>()) {
      bytes += addition.as<String>().view();
    } else if (addition.is_integer()) {
      bytes += static_cast<char>(integer_low_word(addition));
    } else {
      raise_wrong_type(addition, "String or Integer");
    }
  }
  self.append(bytes);
  return self;
}

Array& bytes(String& self) {
  Array& result = Array::make(self.byte_count());
  for (const char byte : self.view()) result.push(Value::fixnum(static_cast<uint8_t>(byte)));
  return result;
}

long sum(String& self, std::optional<int> width) {
  long total = 0;
  for (const char byte : self.view()) total += static_cast<uint8_t>(byte);
  const int bits = width.value_or(16);
  return bits > 0 && bits < 62 ? total & ((1L << bits) - 1) : total;
}

}  // namespace

void store_byte(String& string, long index, char byte) {
  const CodeRange range = string.cached_code_range();
  // In UTF-8, one ASCII character is as good as another.
  const bool is_swap =
      range != CodeRange::Unknown && string.encoding() == EncodingId::Utf8 && string.view()[index] >= 0;
  const bool keeps_range = byte >= 0 && (range == CodeRange::Ascii || is_swap);
  const bool keeps_bookmarks = keeps_range && string.bookmarked();
  string.writable_bytes()[index] = byte;
  if (keeps_range) string.cache_code_range(range);
  if (keeps_bookmarks) string.set_bookmarked();
}

void define_string_bytes(ClassBuilder& string) {
  string.method(
      "bytesize", [](String& self) { return self.byte_count(); }, Effects::Pure);
  string.method("getbyte", getbyte, Effects::Pure);
  string.method("setbyte", setbyte, Effects::WritesReceiver);
  string.method("byteslice", byteslice, Effects::Pure);
  string.method("bytesplice", bytesplice, Effects::WritesReceiver);
  string.method("append_as_bytes", append_as_bytes, Effects::WritesReceiver);
  string.method("sum", sum, Effects::Pure);
  define_primitive("string_bytes", bytes, Effects::Pure);
}

}  // namespace rvm
