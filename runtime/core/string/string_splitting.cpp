// Dividing a String into fields, lines and grapheme clusters.
#include "runtime/core/regexp/regexp.h"
#include "runtime/core/string/separators.h"
#include "runtime/core/string/string_area.h"
#include "runtime/core/string/string_methods.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"

namespace rvm {
namespace {

// Each way of splitting adds the fields before the last, and says where that one starts.
class Splitter {
 public:
  // If there is a block, it is given the fields as they are found. It must not change the length of `receiver`.
  Splitter(String& text, int limit, String& receiver, Block block)
      : text_(text), receiver_(receiver), block_(block), cuts_left_(limit > 0 ? limit - 1 : -1) {}

  void hand_over() {
    for (long index = 0; index < fields.size(); ++index) {
      block_(fields[index]);
      if (receiver_.byte_count() != text_.byte_count()) raise_error(classes.RuntimeError, "string modified");
    }
    fields.resize(0);
  }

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
      push(start, match[0]);
      for (size_t index = 2; index < match.size(); index += 2) {
        if (match[index] >= 0) fields.push(subject.slice(match[index], match[index + 1] - match[index]));
      }
      from = start = match[1];
      offer();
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

  void push(long start, long end) {
    fields.push(text_.slice(start, end - start));
    if (cuts_left_ > 0) --cuts_left_;
  }

  // Empty fields wait, since those at the end may be dropped.
  void offer() {
    if (block_ && !fields.at(-1).as<String>().empty()) hand_over();
  }

  void cut(long start, long end) {
    push(start, end);
    offer();
  }

  String& text_;
  String& receiver_;
  Block block_;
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
  // The block, a conversion, or another thread during a long search could change the receiver.
  String& text = block || (pattern && !pattern->is<String>()) ? frozen_copy(self) : self;
  if (block && pattern && pattern->is<String>()) pattern = frozen_copy(pattern->as<String>());
  Splitter splitter(text, limit, self, block);
  const long last = limit == 1 ? 0 : split_by(splitter, text, pattern.value_or(Value::nil()));
  Array& fields = splitter.fields;
  if (!text.empty()) fields.push(substring_from(text, last));
  while (limit == 0 && !fields.empty() && fields.at(-1).as<String>().empty()) fields.pop();
  if (!block) return fields;
  splitter.hand_over();
  return self;
}

// A line's end in the text, and where the next one starts.
struct LineEnd {
  long end;
  long next;
};

// A paragraph ends at two or more newlines, of which it keeps two.
LineEnd end_of_paragraph(String& self, long start, bool chomp) {
  const std::string_view text = self.view();
  const auto newline_at = [&](long offset) {
    if (text.substr(offset).starts_with('\n')) return 1;
    return text.substr(offset).starts_with("\r\n") ? 2 : 0;
  };
  for (long offset = start; offset < self.byte_count();) {
    const int first = newline_at(offset);
    const int second = first == 0 ? 0 : newline_at(offset + first);
    if (second == 0) {
      offset += std::max(first, 1);
      continue;
    }
    const long end = offset + (chomp ? 0 : first + second);
    while (newline_at(offset) != 0) offset += newline_at(offset);
    return {end, offset};
  }
  return {self.byte_count(), self.byte_count()};
}

// Null if the whole String is one line.
String* line_separator(String& self, Value given) {
  if (given.is_nil()) return nullptr;
  String& separator = native::from_value<String&>(given);
  code_range(self);
  if (is_ascii_compatible(self.encoding()) || separator.view() != "\n") return &frozen_copy(separator);
  if (!is_dummy(self.encoding())) return &character_string('\n', self.encoding());
  call(separator, "encode"_sym, encoding_object(self.encoding()));  // Raises if there is no converter.
  return nullptr;
}

// Adds up to `most` lines from `start` on to `lines`, and gives the offset after them.
long add_lines(Array& lines, String& self, long start, String& separator, bool chomp, long most) {
  for (; most > 0 && start < self.byte_count(); --most) {
    if (separator.empty()) {
      const auto [end, next] = end_of_paragraph(self, start, chomp);
      lines.push(self.slice(start, end - start));
      start = next;
      continue;
    }
    const long found = find_string(self, separator, start);
    const long next = found < 0 ? self.byte_count() : found + separator.byte_count();
    String& line = self.slice(start, next - start);
    if (chomp && found >= 0) narrow_string(line, {0, chomped_length(line, separator)});
    lines.push(line);
    start = next;
  }
  return start;
}

Array& lines(String& self, Value given, bool chomp) {
  String* separator = line_separator(self, given);
  if (separator == nullptr) return Array::of(self.copy());
  Array& result = Array::make();
  add_lines(result, self, 0, *separator, chomp, String::kMaxLength);
  return result;
}

String& grapheme_cluster_at(String& self, long offset) {
  const std::string_view rest = self.view().substr(offset);
  const EncodingId encoding = self.encoding();
  return self.slice(offset, is_unicode(encoding) ? static_cast<long>(grapheme_length(rest, encoding))
                                                 : character_length(rest, encoding));
}

Array& grapheme_clusters(String& self) {
  Array& result = Array::make();
  code_range(self);
  for (long offset = 0; offset < self.byte_count();) {
    String& cluster = grapheme_cluster_at(self, offset);
    result.push(cluster);
    offset += cluster.byte_count();
  }
  return result;
}

}  // namespace

void define_string_splitting(ClassBuilder& string) {
  string.method("split", split, Effects::Pure);
  define_primitive("string_lines", lines);
  define_primitive("line_separator", line_separator);
  define_primitive("add_lines", add_lines);
  define_primitive("string_grapheme_cluster_at", grapheme_cluster_at, Effects::Pure);
  define_primitive("string_grapheme_clusters", grapheme_clusters, Effects::Pure);
}

}  // namespace rvm
