// Reading lines from an IO, and the global variables that follow them.
#include "runtime/core/system/io_reading.h"
#include "runtime/core/system/system.h"
#include "runtime/core/text/separators.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/globals.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

using OptionalValue = std::optional<Value>;

GlobalCell* last_line_number;  // $.

Value argf() { return get_constant(*classes.Object, "ARGF"_sym); }

void skip_newlines(IO& io) {
  while (has_input(io) && io.buffered()[0] == '\n') io.consume(1);
}

// A limit does not cut a character in two.
size_t extend_to_character(IO& io, size_t limit) {
  String& head = String::make(io.buffered().substr(0, limit), io.read_encoding());
  size_t end = 0;
  while (end < static_cast<size_t>(head.byte_count())) end += buffered_character_length(io, end);
  return end;
}

// How many buffered bytes make up the line.
size_t measure_line(IO& io, std::string_view separator, size_t limit) {
  const size_t unit = min_character_length(io.read_encoding());
  size_t from = 0;
  while (true) {
    const std::string_view window = io.buffered().substr(0, limit);
    const size_t found = separator.empty() ? std::string_view::npos : window.find(separator, from);
    if (found != std::string_view::npos) {
      if (unit == 1 || found % unit == 0) return found + separator.size();
      from = found + 1;
      continue;
    }
    if (window.size() == limit) return extend_to_character(io, limit);
    from = window.size() - std::min(window.size(), separator.size());
    if (!io.fill()) return io.buffered().size();
  }
}

// In text mode a lone CR ends a line too. Makes the first one a LF, if no LF comes before it.
void replace_lone_return(IO& io) {
  size_t end = 0;
  for (size_t from = 0; (end = io.buffered().find_first_of("\r\n", from)) == std::string_view::npos;) {
    from = io.buffered().size();
    if (!io.fill()) return;
  }
  if (io.buffered()[end] == '\n' || (has_input(io, end + 2) && io.buffered()[end + 1] == '\n')) return;
  io.overwrite_buffered(end, '\n');
}

String* read_line(IO& self, Value given_separator, long limit, bool chomp) {
  const EncodingId encoding = for_reading_text(self).read_encoding();
  if (limit == 0) return &decoded(self, String::make("", encoding));
  String* separator = given_separator.try_as<String>();
  const bool paragraph = separator != nullptr && separator->empty();
  if (paragraph) {
    separator = &make_ascii_string("\n\n");
    skip_newlines(self);
  }
  if (separator != nullptr && separator->encoding() != encoding &&
      (!is_ascii_compatible(encoding) || (self.internal && !is_ascii_only(*separator)))) {
    separator = &call(*separator, "encode"_sym, encoding_object(encoding)).as<String>();
  }
  if (separator != nullptr && separator->view() == "\n" && unifies_newlines(self)) replace_lone_return(self);
  const size_t length = measure_line(self, separator != nullptr ? separator->view() : "", limit < 0 ? SIZE_MAX : limit);
  if (length == 0) return nullptr;
  String& line = take(self, length, encoding);
  const bool complete = separator != nullptr && line.view().ends_with(separator->view());
  if (complete || limit < 0 || line.byte_count() < limit) last_line_number->value = Value::fixnum(++self.line_number);
  if (complete && chomp) {
    const bool ends_in_crlf = separator->view() == "\n" && line.view().ends_with("\r\n");
    line.resize(line.byte_count() - (ends_in_crlf ? 2 : separator->byte_count()));
  }
  if (paragraph) skip_newlines(self);
  return &decoded(self, line);
}

String* gets(IO& self, OptionalValue first, OptionalValue second, Keywords keywords) {
  const LineRequest request = parse_line_request(first, second);
  const Value chomp = keywords.hash != nullptr ? keywords.get("chomp"_sym) : Value::unset();
  String* line = read_line(self, request.separator, request.limit, !chomp.is_unset() && chomp.truthy());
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

void define_io_lines() {
  define_line_globals();
  ClassBuilder io(classes.IO);
  io.method("gets", gets);
  io.method("readline", [](IO& self, OptionalValue first, OptionalValue second, Keywords keywords) {
    keywords.allow_only({"chomp"_sym});
    return or_end_of_file(gets(self, first, second, keywords));
  });

  define_primitive("io_read_line", read_line);
  define_primitive("set_line_number", [](Value number) { last_line_number->value = number; });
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
