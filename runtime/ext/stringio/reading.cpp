// Reading bytes, characters and lines from a StringIO, and putting them back.
#include <algorithm>
#include <climits>

#include "runtime/core/encoding/transcoding.h"
#include "runtime/core/io/open_mode.h"
#include "runtime/ext/stringio/stringio.h"
#include "runtime/interp/activations.h"
#include "runtime/object/bignum.h"

namespace rvm::stringio {
namespace {

void unread(StringIO& self, std::string_view bytes) {
  Contents& contents = self.for_reading();
  if (contents.text() == nullptr) return;
  check_modifiable(*contents.text());
  const std::string copy(bytes);
  if (copy.empty()) return;
  if (const long lacking = std::ssize(copy) - contents.position; lacking > 0) {
    contents.text()->splice(0, 0, std::string(lacking, '\0'));
    contents.position += lacking;
  }
  contents.overwrite(contents.position - std::ssize(copy), copy);
  contents.position -= std::ssize(copy);
}

void ungetbyte(StringIO& self, Value byte) {
  self.for_reading();
  if (!byte.is_integer()) return unread(self, byte.is_nil() ? "" : to_string(byte).view());
  const auto low = static_cast<char>(integer_low_word(byte));
  unread(self, {&low, 1});
}

void ungetc(StringIO& self, Value character) {
  const EncodingId encoding = self.for_reading().encoding();
  if (character.is_nil()) return unread(self, "");
  String& text = character.is_integer() ? character_string(to_long(character), encoding) : to_string(character);
  String* converted = text.encoding() == encoding ? nullptr : try_transcode(text, encoding);
  unread(self, (converted != nullptr ? *converted : text).view());
}

String& deliver(std::string_view bytes, String* buffer) {
  if (buffer == nullptr) return String::make(bytes, EncodingId::Binary);
  check_writable(*buffer);
  buffer->splice(0, buffer->byte_count(), bytes);
  return *buffer;
}

String* output_buffer(OptionalValue buffer) { return buffer && !buffer->is_nil() ? &to_string(*buffer) : nullptr; }

String* read(StringIO& self, OptionalValue length, OptionalValue buffer) {
  Contents& contents = self.for_reading();
  String* target = output_buffer(buffer);
  if (target != nullptr) check_writable(*target);
  const bool whole = !length || length->is_nil();
  const long wanted = whole ? LONG_MAX : to_long(*length);
  if (wanted < 0) raise_error(classes.ArgumentError, "negative length {} given", wanted);
  const std::string_view part = contents.rest().substr(0, wanted);
  // Sharing a small part would make the next write copy much more than this read saves.
  const bool shares = whole && target == nullptr && std::ssize(part) > contents.size() / 2;
  String& bytes = shares ? substring_from(*contents.text(), contents.position) : deliver(part, target);
  contents.position += bytes.byte_count();
  if (whole) bytes.set_encoding(contents.encoding());
  return !whole && wanted > 0 && bytes.empty() ? nullptr : &bytes;
}

Value read_at(StringIO& self, long length, Value given_offset, OptionalValue buffer) {
  if (length < 0) raise_error(classes.ArgumentError, "negative string size (or size too big): {}", length);
  if (length == 0) return buffer && !buffer->is_nil() ? *buffer : deliver("", nullptr);
  const long offset = to_long(given_offset);
  if (offset < 0) raise_errno(EINVAL, fmt::format("pread: Invalid offset argument: {}", offset));
  String* target = output_buffer(buffer);
  const Contents& contents = self.for_reading();
  if (offset >= contents.size()) raise_end_of_file();
  return deliver(contents.text()->view().substr(offset, length), target);
}

// These go through the methods that a subclass may have replaced.
Value demand(Value self, Symbol reader, const Arguments& arguments) {
  const Value result = try_call(self, reader, {arguments.values, arguments.has_keywords});
  return result.is_nil() ? begin_raise(make_exception(classes.EOFError, "end of file reached")) : result;
}

Value read_nonblock(Value self, Value length, OptionalValue buffer, Keywords keywords) {
  const Value given[] = {length, buffer.value_or(Value::nil())};
  const Arguments arguments = {Values(given, buffer ? 2 : 1)};
  return keywords.get("exception"_sym).is_false() ? try_call(self, "read"_sym, arguments)
                                                  : demand(self, "read"_sym, arguments);
}

String* getc(StringIO& self) {
  Contents& contents = self.for_reading();
  if (contents.rest().empty()) return nullptr;
  return &contents.take(character_length(contents.rest(), contents.encoding()), contents.encoding());
}

std::optional<uint32_t> read_code_point(StringIO& self) {
  Contents& contents = self.for_reading();
  if (contents.rest().empty()) return std::nullopt;
  const Character character = decode_valid_character(contents.rest(), contents.encoding());
  contents.position += character.length;
  return character.code;
}

std::optional<uint8_t> getbyte(StringIO& self) {
  Contents& contents = self.for_reading();
  if (contents.rest().empty()) return std::nullopt;
  return contents.text()->view()[contents.position++];
}

// The rest of the text, cut at the first character boundary from the limit on.
std::string_view within_limit(const Contents& contents, long limit) {
  const std::string_view rest = contents.rest();
  if (limit < 0 || limit >= std::ssize(rest)) return rest;
  String& text = *contents.text();
  long end = 0;
  if (text.encoding() == contents.encoding()) {
    end = std::max(0L, character_start(text, contents.position + limit) - contents.position);
  }
  while (end < limit) end += character_length(rest.substr(end), contents.encoding());
  return rest.substr(0, end);
}

// The length of the text before the separator, and with it.
struct LineLengths {
  size_t bare;
  size_t whole;
};

LineLengths measure_paragraph(std::string_view text) {
  const auto starts_blank_line = [&](size_t at) {
    return text.substr(at).starts_with('\n') || text.substr(at).starts_with("\r\n");
  };
  size_t blank = text.find('\n');
  while (blank != std::string_view::npos && !starts_blank_line(blank + 1)) blank = text.find('\n', blank + 1);
  if (blank == std::string_view::npos) return {text.size(), text.size()};
  const bool after_return = blank > 0 && text[blank - 1] == '\r';
  return {blank - (after_return ? 1 : 0), std::min(text.find_first_not_of("\r\n", blank), text.size())};
}

LineLengths measure_line(std::string_view text, std::string_view separator) {
  if (separator.empty()) return measure_paragraph(text);
  const size_t found = text.find(separator);
  if (found == std::string_view::npos) return {text.size(), text.size()};
  const bool after_return = separator == "\n" && found > 0 && text[found - 1] == '\r';
  return {found - (after_return ? 1 : 0), found + separator.size()};
}

String* read_line(StringIO& self, Value given_separator, long limit, bool chomp) {
  Contents& contents = self.for_reading();
  if (limit == 0) return &String::make("", contents.encoding());
  String* separator = given_separator.try_as<String>();
  if (separator != nullptr && !is_ascii_compatible(contents.encoding())) separator = &encoded_for(contents, *separator);
  while (separator != nullptr && separator->empty() && contents.rest().starts_with('\n')) ++contents.position;
  const std::string_view text = within_limit(contents, limit);
  if (text.empty()) return nullptr;
  const LineLengths lengths =
      separator != nullptr ? measure_line(text, separator->view()) : LineLengths{text.size(), text.size()};
  contents.position += static_cast<long>(lengths.whole);
  ++contents.line_number;
  return &String::make(text.substr(0, chomp ? lengths.bare : lengths.whole), contents.encoding());
}

String* gets(StringIO& self, OptionalValue first, OptionalValue second, Keywords keywords) {
  self.for_reading();
  const LineRequest request = parse_line_request(first, second);
  String* line = read_line(self, request.separator, request.limit, option(keywords, "chomp"_sym).truthy());
  set_last_line(Value::or_nil(line));
  return line;
}

Array& readlines(StringIO& self, OptionalValue first, OptionalValue second, Keywords keywords) {
  self.for_reading();
  const LineRequest request = parse_line_request(first, second);
  if (request.limit == 0) raise_error(classes.ArgumentError, "invalid limit: 0 for readlines");
  const bool chomp = option(keywords, "chomp"_sym).truthy();
  Array& lines = Array::make();
  while (String* line = read_line(self, request.separator, request.limit, chomp)) lines.push(line);
  return lines;
}

}  // namespace

void define_reading(ClassBuilder& io) {
  io.method("read", read);
  io.method("pread", read_at);
  io.method("read_nonblock", read_nonblock);
  io.method("sysread", [](Value self, const Arguments& arguments) { return demand(self, "read"_sym, arguments); });
  io.alias("readpartial", "sysread");
  io.method("getbyte", getbyte);
  io.method("readbyte", [](Value self) { return demand(self, "getbyte"_sym, {}); });
  io.method("ungetbyte", ungetbyte);
  io.method("getc", getc);
  io.method("readchar", [](Value self) { return demand(self, "getc"_sym, {}); });
  io.method("ungetc", ungetc);
  io.method("gets", gets);
  io.method("readline", [](Value self, const Arguments& arguments) { return demand(self, "gets"_sym, arguments); });
  io.method("readlines", readlines);
  io.method("eof?", [](StringIO& self) { return self.for_reading().rest().empty(); });
  io.alias("eof", "eof?");

  define_primitive("stringio_read_byte", getbyte);
  define_primitive("stringio_read_character", getc);
  define_primitive("stringio_read_code_point", read_code_point);
  define_primitive("stringio_read_line", read_line);
}

}  // namespace rvm::stringio
