// Reading lines from an IO, and the global variables that follow them.
#include "runtime/core/io/io_lines.h"

#include "runtime/core/io/io_area.h"
#include "runtime/core/io/open_mode.h"
#include "runtime/core/io/system.h"
#include "runtime/core/io/text_input.h"
#include "runtime/core/string/separators.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/globals.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

using OptionalValue = std::optional<Value>;

GlobalCell* last_line_number;  // $.

constexpr size_t kNone = std::string_view::npos;

void skip_all(TextInput& text, std::string_view newline) {
  while (text.has(newline.size()) && text.queue.view().starts_with(newline)) text.queue.consume(newline.size());
}

// The first boundary between characters at or after `offset`, found by walking from the one at `start`.
size_t boundary_from(TextInput& text, size_t start, size_t offset) {
  if (has_one_byte_characters(text.encoding)) return offset;
  if (family_of(text.encoding) == EncodingFamily::Utf8) {
    const size_t earliest = std::max(start, offset - std::min<size_t>(offset, 4));
    for (start = offset; start > earliest && is_continuation(text.queue.view()[start - 1]);) --start;
    if (start > earliest) --start;
  }
  while (start < offset) start += text.character_length_at(start);
  return start;
}

// Bytes that look like the start of a character count as one, so there is a bound on how far this goes.
size_t relax_limit(TextInput& text, size_t limit) {
  constexpr size_t kMostExtra = 16;
  const auto ends_inside_character = [&](std::string_view bytes) {
    size_t start = bytes.size() - 1;
    while (start > 0 && bytes.size() - start < 4 && is_continuation(bytes[start])) --start;
    return valid_character_length(bytes.substr(start), text.encoding) == kIncompleteCharacter;
  };
  size_t end = limit;
  while (end < limit + kMostExtra && ends_inside_character(text.queue.view().substr(0, end)) && text.has(end + 1))
    ++end;
  return end;
}

// How many bytes of the queue make up the line. A limit does not cut a character in two.
size_t measure_line(TextInput& text, std::string_view separator, size_t limit) {
  const bool is_newline = separator == "\n";
  const bool ends_lines = is_newline || (!is_ascii_compatible(text.encoding) && separator.find('\n') != kNone);
  auto step = separator.empty() ? TextInput::Step::Everything : TextInput::Step::Line;
  if (limit != SIZE_MAX || (!separator.empty() && !ends_lines)) step = TextInput::Step::Character;
  size_t from = 0;
  size_t boundary = 0;
  for (size_t version = text.queue.front_version();;) {
    // Another thread may have taken some while this one waited.
    if (std::exchange(version, text.queue.front_version()) != text.queue.front_version()) from = boundary = 0;
    const std::string_view window = text.queue.view().substr(0, limit);
    size_t found = kNone;
    if (!separator.empty()) found = is_newline ? window.find('\n', from) : window.find(separator, from);
    if (found != kNone) {
      if (is_newline || (boundary = boundary_from(text, boundary, found)) == found) return found + separator.size();
      from = boundary;
      continue;
    }
    if (window.size() == limit) {
      return family_of(text.encoding) == EncodingFamily::Utf8 ? relax_limit(text, limit)
                                                              : boundary_from(text, boundary, limit);
    }
    from = std::max(boundary, window.size() - std::min(window.size(), separator.size()));
    if (!text.fill(step)) return text.queue.size();
  }
}

// As bytes in the stream's encoding. Empty for none.
std::string separator_for(String* separator, EncodingId encoding) {
  if (separator == nullptr) return "";
  const bool is_compatible = is_ascii_compatible(encoding);
  if (separator->empty())
    return is_compatible ? "\n\n" : encode_code_point('\n', encoding) + encode_code_point('\n', encoding);
  if (separator->encoding() == encoding || (is_compatible && is_ascii_only(*separator)))
    return std::string(separator->view());
  if (Value(separator) == separators.input_record && separator->view() == "\n") {
    return is_dummy(encoding) ? "\n" : encode_code_point('\n', encoding);
  }
  raise_error(classes.ArgumentError, "encoding mismatch: {} IO with {} RS", encoding_display_name(encoding),
              encoding_display_name(separator->encoding()));
}

// Without the separator, and without a CR before a newline.
size_t chomped_length(std::string_view line, std::string_view separator, EncodingId encoding) {
  line.remove_suffix(separator.size());
  if (is_ascii_compatible(encoding)) return line.size() - (separator == "\n" && line.ends_with('\r') ? 1 : 0);
  const bool has_return = !is_dummy(encoding) && separator == encode_code_point('\n', encoding) &&
                          line.ends_with(encode_code_point('\r', encoding));
  return line.size() - (has_return ? separator.size() : 0);
}

String* gets(IO& self, OptionalValue first, OptionalValue second, Keywords keywords) {
  const LineRequest request = parse_line_request(first, second);
  String* line = read_line(self, request.separator, request.limit, option(keywords, "chomp"_sym).truthy());
  set_last_line(Value::or_nil(line));
  return line;
}

void define_line_globals() {
  last_line_number = &global_cell("$."_sym);
  write_global(*last_line_number, Value::fixnum(0));
  define_global("$.", nullptr, [](GlobalCell&, Value number) { call(argf(), "lineno="_sym, number); });
  define_global(
      "$<", [](GlobalCell&) { return argf(); }, refuse_assignment);
  define_global(
      "$FILENAME", [](GlobalCell&) { return call(argf(), "filename"_sym); }, refuse_assignment);
  define_global(
      "$-i", [](GlobalCell&) { return call(argf(), "inplace_mode"_sym); },
      [](GlobalCell&, Value suffix) { call(argf(), "inplace_mode="_sym, suffix); });
}

}  // namespace

String* read_line(IO& self, Value given_separator, long limit, bool chomp) {
  TextInput text(self);
  if (limit == 0) return &text.take(0);
  auto* given = given_separator.try_as<String>();
  const bool is_plain = given != nullptr && given->view() == "\n" && is_ascii_compatible(text.encoding);
  const std::string other = is_plain ? std::string() : separator_for(given, text.encoding);
  const std::string_view separator = is_plain ? std::string_view("\n") : other;
  const std::string_view newline = separator.substr(separator.size() / 2);
  const bool is_paragraph = given != nullptr && given->empty() && !separator.empty();
  if (is_paragraph) skip_all(text, newline);

  const size_t length = measure_line(text, separator, limit < 0 ? SIZE_MAX : limit);
  const std::string_view bytes = text.queue.view().substr(0, length);
  if (bytes.empty()) return nullptr;
  const bool is_complete = !separator.empty() && bytes.ends_with(separator);
  if (is_complete || limit < 0 || std::ssize(bytes) < limit)
    last_line_number->value = Value::fixnum(++self.line_number);
  const size_t kept = is_complete && chomp ? chomped_length(bytes, separator, text.encoding) : bytes.size();
  String& line = String::make(bytes.substr(0, kept), text.encoding);
  text.queue.consume(bytes.size());
  if (is_paragraph) skip_all(text, newline);
  return &line;
}

void set_last_line_number(long number) { last_line_number->value = Value::integer(number); }

LineRequest parse_line_request(OptionalValue first, OptionalValue second) {
  LineRequest request{separators.input_record};
  if (second) {
    request.separator = first->is_nil() ? *first : to_string(*first);
    if (!second->is_nil()) request.limit = to_long(*second);
  } else if (first) {
    String* separator = try_to_string(*first);
    if (separator != nullptr || first->is_nil()) {
      request.separator = Value::or_nil(separator);
    } else {
      request.limit = to_long(*first);
    }
  }
  return request;
}

Array& read_lines(IO& io, const LineRequest& request, bool chomp) {
  if (request.limit == 0) raise_error(classes.ArgumentError, "invalid limit: 0 for readlines");
  Array& lines = Array::make();
  while (String* line = read_line(io, request.separator, request.limit, chomp)) lines.push(line);
  return lines;
}

void define_io_lines() {
  define_line_globals();
  define_argf();
  ClassBuilder io(classes.IO);
  io.method("gets", gets);
  io.method("readline", [](IO& self, OptionalValue first, OptionalValue second, Keywords keywords) {
    keywords.allow_only({"chomp"_sym});
    return or_end_of_file(gets(self, first, second, keywords));
  });

  io.method("readlines", [](IO& self, OptionalValue first, OptionalValue second, Keywords keywords) -> Array& {
    return read_lines(self, parse_line_request(first, second), option(keywords, "chomp"_sym).truthy());
  });

  define_primitive("io_read_line", read_line);
  define_primitive("set_last_line", [](Value line) {
    set_last_line(line);
    return line;
  });
  // [separator, limit] from the arguments of `gets`. A negative limit is none.
  define_primitive("line_request", [](Array& arguments) -> Array& {
    if (arguments.size() > 2) raise_argument_count(arguments.size(), 0, 2);
    const auto argument = [&](long index) {
      return index < arguments.size() ? OptionalValue(arguments[index]) : std::nullopt;
    };
    const LineRequest request = parse_line_request(argument(0), argument(1));
    return Array::of(request.separator, Value::integer(request.limit));
  });
}

}  // namespace rvm
