// Dividing a String into fields, lines and grapheme clusters.
#include "runtime/core/text/regexp.h"
#include "runtime/core/text/separators.h"
#include "runtime/interp/semantics.h"

namespace rvm {
namespace {

// Each way of splitting adds the fields before the last, and says where that one starts.
class Splitter {
 public:
  Splitter(String& text, int limit) : text_(text), cuts_left_(limit > 0 ? limit - 1 : -1) {}

  long at_whitespace() {
    if (is_single_byte(text_) || is_valid_utf8(text_)) return at_whitespace_bytes();
    const EncodingId encoding = text_.encoding();
    const std::string_view text = text_.view();
    long start = 0;
    bool in_field = false;
    for (long offset = 0; offset < text_.byte_count();) {
      const Character character = decode_valid_character(text.substr(offset), encoding);
      const bool blank = is_space(character.code);
      if (!blank && cuts_left_ == 0) break;
      if (blank && in_field) cut(start, offset);
      offset += character.length;
      if (blank) start = offset;
      in_field = !blank;
    }
    return start;
  }

  long at_characters() {
    long start = 0;
    while (start < text_.byte_count() && cuts_left_ != 0) {
      const long end = skip_characters(text_, start, 1);
      cut(std::exchange(start, end), end);
    }
    return start;
  }

  long at_string(String& separator) {
    long start = 0;
    for (long end = 0; cuts_left_ != 0 && (end = find_string(text_, separator, start)) >= 0;) {
      cut(start, end);
      start = end + separator.byte_count();
    }
    return start;
  }

  long at_pattern(Regexp& regexp) {
    String& subject = frozen_copy(text_);
    long start = 0;
    for (long from = 0; cuts_left_ != 0 && from <= subject.byte_count() && start < subject.byte_count();) {
      const Offsets match = regexp.find(subject, from);
      if (match.empty()) break;
      if (match[1] == start) {
        from = skip_characters(subject, from, 1);
        continue;
      }
      cut(start, match[0]);
      for (size_t index = 2; index < match.size(); index += 2) {
        if (match[index] >= 0) fields.push(subject.slice(match[index], match[index + 1] - match[index]));
      }
      from = start = match[1];
    }
    return start;
  }

  Array& fields = Array::make();

 private:
  long at_whitespace_bytes() {
    const std::string_view text = text_.view();
    const long size = text_.byte_count();
    for (long start = 0;;) {
      while (start < size && is_space(text[start])) ++start;
      long end = start;
      while (end < size && !is_space(text[end])) ++end;
      if (end == size || cuts_left_ == 0) return start;
      cut(std::exchange(start, end), end);
    }
  }

  void cut(long start, long end) {
    fields.push(text_.slice(start, end - start));
    if (cuts_left_ > 0) --cuts_left_;
  }

  String& text_;
  long cuts_left_;
};

void check_valid(String& string) {
  if (code_range(string) == CodeRange::Broken) raise_invalid_bytes(string.encoding());
}

long split_by(Splitter& splitter, String& self, Value pattern) {
  if (pattern.is_nil()) {
    pattern = separators.input_field;
    if (pattern.is_nil()) return splitter.at_whitespace();
    warn_deprecated("$; is set to non-nil value");
  }
  if (auto* regexp = pattern.try_as<Regexp>()) {
    regexp->check_initialised();
    if (!regexp->source->empty()) return splitter.at_pattern(*regexp);
    check_valid(self);
    return splitter.at_characters();
  }
  String* separator = try_to_string(pattern);
  if (separator == nullptr) raise_wrong_type(pattern, "Regexp");
  check_valid(*separator);
  check_valid(self);
  if (separator->empty()) return splitter.at_characters();
  const Character first = decode_character(separator->view(), separator->encoding());
  if (first.code == ' ' && first.length == separator->byte_count()) return splitter.at_whitespace();
  return splitter.at_string(*separator);
}

Value split(String& self, std::optional<Value> pattern, std::optional<int> given_limit, Block block) {
  const int limit = given_limit.value_or(0);
  code_range(self);
  // A conversion, or another thread during a long search, could change the receiver.
  String& text = pattern && !pattern->is<String>() ? frozen_copy(self) : self;
  Splitter splitter(text, limit);
  const long last = limit == 1 ? 0 : split_by(splitter, text, pattern.value_or(Value::nil()));
  Array& fields = splitter.fields;
  if (!text.empty()) fields.push(substring_from(text, last));
  while (limit == 0 && !fields.empty() && fields.at(-1).as<String>().empty()) fields.pop();
  if (!block) return fields;
  const long size = self.byte_count();
  for (long index = 0; index < fields.size(); ++index) {
    block(fields[index]);
    if (self.byte_count() != size) raise_error(classes.RuntimeError, "string modified");
  }
  return self;
}

Array& paragraphs(String& self, bool chomp) {
  Array& result = Array::make();
  const std::string_view text = self.view();
  const auto newline_at = [&](size_t offset) -> size_t {
    if (text.substr(offset).starts_with('\n')) return 1;
    return text.substr(offset).starts_with("\r\n") ? 2 : 0;
  };
  size_t start = 0;
  for (size_t offset = 0; offset < text.size();) {
    const size_t first = newline_at(offset);
    const size_t second = first == 0 ? 0 : newline_at(offset + first);
    if (second == 0) {
      offset += std::max<size_t>(first, 1);
      continue;
    }
    result.push(self.slice(static_cast<long>(start), static_cast<long>(offset - start + (chomp ? 0 : first + second))));
    while (newline_at(offset) != 0) offset += newline_at(offset);
    start = offset;
  }
  if (start < text.size()) result.push(substring_from(self, static_cast<long>(start)));
  return result;
}

Array& lines(String& self, Value given, bool chomp) {
  if (given.is_nil()) return Array::of(self.copy());
  String* separator = &native::from_value<String&>(given);
  if (separator->empty()) return paragraphs(self, chomp);
  const bool newline = separator->view() == "\n";
  if (newline && is_dummy(self.encoding())) {
    call(*separator, "encode"_sym, encoding_object(self.encoding()));  // Raises if there is no converter.
    return Array::of(self.copy());
  }
  if (newline && !is_ascii_compatible(self.encoding())) separator = &character_string('\n', self.encoding());
  Array& result = Array::make();
  code_range(self);
  long start = 0;
  for (long found = 0; (found = find_string(self, *separator, start)) >= 0;) {
    const long next = found + separator->byte_count();
    String& line = self.slice(start, next - start);
    if (chomp) narrow_string(line, {0, chomped_length(line, *separator)});
    result.push(line);
    start = next;
  }
  if (start < self.byte_count()) result.push(substring_from(self, start));
  return result;
}

Array& grapheme_clusters(String& self) {
  Array& result = Array::make();
  const EncodingId encoding = self.encoding();
  code_range(self);
  for (long offset = 0, length = 0; offset < self.byte_count(); offset += length) {
    const std::string_view rest = self.view().substr(offset);
    length =
        is_unicode(encoding) ? static_cast<long>(grapheme_length(rest, encoding)) : character_length(rest, encoding);
    result.push(self.slice(offset, length));
  }
  return result;
}

}  // namespace

void define_string_splitting(ClassBuilder& string) {
  string.method("split", split, Effects::Pure);
  define_primitive("string_lines", lines);
  define_primitive("string_grapheme_clusters", grapheme_clusters, Effects::Pure);
}

}  // namespace rvm
