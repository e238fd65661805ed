// Reads a gzip file from anything with `readpartial` or `read`, expanding only as much as is asked for.
//
// The footer is checked once all the data has been handed over, by the next read or by closing.
#include <climits>

#include "runtime/core/io/open_mode.h"
#include "runtime/core/io/system.h"
#include "runtime/ext/zlib/gzip_file.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/bignum.h"
#include "runtime/object/hash.h"

namespace rvm::zlib {
namespace {

using OptionalValue = std::optional<Value>;

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kLongestCharacter = 4;

bool read_packed(GzipFile& self) {
  constexpr long kReadSize = 2048;
  if (self.io.get().is_nil()) return false;
  const Symbol reader = responds_to(self.io, "readpartial"_sym) ? "readpartial"_sym : "read"_sym;
  const Value chunk = try_call(self.io, reader, {{{Value::fixnum(kReadSize)}}});
  const bool has_raised = chunk.is_unwind() && pending_unwind.reason == Unwind::Reason::Raise;
  if (chunk.is_nil() || (has_raised && is_kind_of(pending_unwind.value, *classes.EOFError))) return false;
  const std::string_view bytes = to_string(checked(chunk)).view();
  self.ready().packed.append(bytes);
  self.bytes_read += std::ssize(bytes);
  return true;
}

bool has_packed(GzipFile& self, size_t count) {
  while (self.packed.size() < count) {
    if (!read_packed(self)) return false;
  }
  return true;
}

[[noreturn]] void refuse_header(GzipFile& self) {
  raise_gzip_error("not in gzip format", "Error"_sym, self.packed.view());
}

// Little-endian.
uint32_t take_number(GzipFile& self, size_t width) {
  if (!has_packed(self, width)) refuse_header(self);
  uint32_t number = 0;
  for (size_t index = width; index-- > 0;) number = number << 8 | static_cast<uint8_t>(self.packed.view()[index]);
  self.packed.consume(width);
  return number;
}

String& take_header_text(GzipFile& self) {
  size_t length = kNone;
  for (size_t from = 0; (length = self.packed.view().find('\0', from)) == kNone;) {
    from = self.packed.size();
    if (!read_packed(self)) refuse_header(self);
  }
  String& text = String::make(self.packed.view().substr(0, length), EncodingId::Binary);
  self.packed.consume(length + 1);
  return text;
}

void read_header(GzipFile& self) {
  if (!has_packed(self, kHeaderSize) || !self.packed.view().starts_with(kGzipMagic)) refuse_header(self);
  self.packed.consume(kGzipMagic.size());
  if (take_number(self, 1) != Z_DEFLATED) raise_gzip_error("unsupported compression method");
  const uint32_t flags = take_number(self, 1);
  if (flags >= kHasComment << 1) raise_gzip_error(fmt::format("unknown flags 0x{:02x}", flags));
  self.modified = take_number(self, 4);
  const uint32_t level = take_number(self, 1);
  if ((level & (kSlowest | kFastest)) != 0) self.level = (level & kFastest) != 0 ? Z_BEST_SPEED : Z_BEST_COMPRESSION;
  self.system = take_number(self, 1);
  const size_t extra = (flags & kHasExtra) != 0 ? take_number(self, 2) : 0;
  if (!has_packed(self, extra)) refuse_header(self);
  self.packed.consume(extra);
  if ((flags & kHasName) != 0) self.name.set(self, take_header_text(self));
  if ((flags & kHasComment) != 0) self.comment.set(self, take_header_text(self));
  if ((flags & kHasHeaderSum) != 0) take_number(self, 2);
}

void check_footer(GzipFile& self) {
  if (std::exchange(self.has_footer, true)) return;
  if (!has_packed(self, kFooterSize)) raise_gzip_error("footer is not found", "NoFooter"_sym, self.packed.view());
  const uint32_t sum = take_number(self, 4);
  const uint32_t length = take_number(self, 4);
  if (sum != self.sum) raise_gzip_error("invalid compressed data -- crc error", "CRCError"_sym);
  if (length != static_cast<uint32_t>(self.engine.state.total_out)) {
    raise_gzip_error("invalid compressed data -- length error", "LengthError"_sym);
  }
}

// Expands until so many bytes are waiting. False if the data ends sooner.
bool fill(GzipFile& self, size_t count) {
  constexpr size_t kStep = 16384;
  while (self.ready().unpacked.size() < count && !self.engine.finished) {
    const std::span<char> room(self.unpacked.room(kStep), kStep);
    const Engine::Progress progress = self.engine.step(self.packed.view(), room, Z_SYNC_FLUSH);
    self.packed.consume(progress.taken);
    self.unpacked.extend(progress.produced);
    self.add_to_sum({room.data(), progress.produced});
    if (progress.status != Z_STREAM_END && progress.status != Z_BUF_ERROR) self.engine.check(progress.status);
    if (progress.status == Z_BUF_ERROR && !read_packed(self)) raise_gzip_error("unexpected end of file");
    if (self.unpacked.size() > static_cast<size_t>(String::kMaxLength)) raise_no_memory();
    if (progress.produced == kStep) poll();
  }
  return self.unpacked.size() >= count;
}

// Whether there is anything to hand over.
bool prepare(GzipFile& self, size_t count) {
  fill(self, count);
  if (self.unpacked.empty()) check_footer(self);
  return !self.unpacked.empty();
}

String& take(GzipFile& self, size_t count) {
  String& bytes = String::make(self.unpacked.view().substr(0, count), EncodingId::Binary);
  self.unpacked.consume(bytes.byte_count());
  return bytes;
}

String& as_text(GzipFile& self, String& bytes) {
  bytes.set_encoding(self.coding.external_or_default());
  if (!self.coding.internal) return bytes;
  const Value arguments[] = {encoding_object(*self.coding.internal), self.coding.options};
  const bool has_options = !self.coding.options.is_nil();
  return to_string(checked(try_call(bytes, "encode"_sym, {Values(arguments, has_options ? 2 : 1), has_options})));
}

String& deliver(String& bytes, OptionalValue buffer) {
  if (!buffer || buffer->is_nil()) return bytes;
  String& target = to_string(*buffer);
  check_writable(target);
  target.replace(bytes);
  return target;
}

size_t checked_length(long length) {
  if (length < 0) raise_error(classes.ArgumentError, "negative length {} given", length);
  return length;
}

String* read(GzipFile& self, OptionalValue length, OptionalValue buffer) {
  if (!length || length->is_nil()) {
    prepare(self, SIZE_MAX);
    return &deliver(as_text(self, take(self, SIZE_MAX)), buffer);
  }
  const size_t wanted = checked_length(to_long(*length));
  const bool has_ended = wanted > 0 && !prepare(self, wanted);
  String& bytes = deliver(take(self.ready(), wanted), buffer);
  return has_ended ? nullptr : &bytes;
}

String& readpartial(GzipFile& self, long length, OptionalValue buffer) {
  const bool has_ended = checked_length(length) > 0 && !prepare(self, 1);
  String& bytes = deliver(take(self.ready(), length), buffer);
  if (has_ended) raise_end_of_file();
  return bytes;
}

std::optional<uint8_t> getbyte(GzipFile& self) {
  if (!prepare(self, 1)) return std::nullopt;
  const uint8_t byte = self.unpacked.view()[0];
  self.unpacked.consume(1);
  return byte;
}

// The first boundary between characters at or after the offset.
size_t boundary_from(GzipFile& self, size_t offset) {
  fill(self, offset + kLongestCharacter - 1);
  const std::string_view text = self.unpacked.view();
  size_t end = 0;
  while (end < std::min(offset, text.size()))
    end += character_length(text.substr(end), self.coding.external_or_default());
  return end;
}

String* getc(GzipFile& self) { return prepare(self, 1) ? &as_text(self, take(self, boundary_from(self, 1))) : nullptr; }

void ungetbyte(GzipFile& self, Value byte) {
  const bool is_text = byte.is<String>() && !byte.as<String>().empty();
  const char low = is_text ? byte.as<String>().view()[0] : static_cast<char>(to_long(byte));
  self.ready().unpacked.prepend({&low, 1});
}

void ungetc(GzipFile& self, Value character) {
  if (character.is_fixnum()) return ungetbyte(self, character);
  String& text = to_string(character);
  self.ready().unpacked.prepend(text.view());
}

void skip_newlines(GzipFile& self) {
  while (fill(self, 1) && self.unpacked.view()[0] == '\n') self.unpacked.consume(1);
}

size_t measure_line(GzipFile& self, std::string_view separator, size_t limit) {
  for (size_t from = 0;;) {
    const std::string_view window = self.unpacked.view().substr(0, limit);
    const size_t found = separator.empty() ? kNone : window.find(separator, from);
    if (found != kNone) return found + separator.size();
    if (window.size() == limit) return boundary_from(self, limit);
    from = window.size() - std::min(window.size(), separator.size());
    if (!fill(self, window.size() + 1)) return self.unpacked.size();
  }
}

String* read_line(GzipFile& self, Value given_separator, long limit, bool chomp) {
  if (limit == 0) return &as_text(self, take(self.ready(), 0));
  std::string separator(given_separator.is_nil() ? "" : given_separator.as<String>().view());
  const bool is_paragraph = separator.empty() && !given_separator.is_nil();
  if (is_paragraph) {
    separator = "\n\n";
    skip_newlines(self);
  }
  if (!prepare(self, 1)) return nullptr;
  String& line = take(self, measure_line(self, separator, limit < 0 ? SIZE_MAX : limit));
  if (is_paragraph) skip_newlines(self);
  ++self.line_number;
  if (chomp && line.view().ends_with(separator)) {
    const bool has_return = separator == "\n" && line.view().ends_with("\r\n");
    line.resize(line.byte_count() - std::ssize(separator) - (has_return ? 1 : 0));
  }
  return &as_text(self, line);
}

String* gets(GzipFile& self, OptionalValue first, OptionalValue second, Keywords keywords) {
  const LineRequest request = parse_line_request(first, second);
  String* line = read_line(self, request.separator, request.limit, option(keywords, "chomp"_sym).truthy());
  if (line != nullptr) set_last_line(line);
  return line;
}

Array& readlines(GzipFile& self, OptionalValue first, OptionalValue second, Keywords keywords) {
  const LineRequest request = parse_line_request(first, second);
  if (request.limit == 0) raise_error(classes.ArgumentError, "invalid limit: 0 for readlines");
  const bool chomp = option(keywords, "chomp"_sym).truthy();
  Array& lines = Array::make();
  while (String* line = read_line(self, request.separator, request.limit, chomp)) lines.push(line);
  return lines;
}

String* unused(GzipFile& self) {
  if (!self.engine.is_ready() || !self.engine.finished || !self.unpacked.empty()) return nullptr;
  check_footer(self);
  return self.packed.empty() ? nullptr : &String::make(self.packed.view(), EncodingId::Binary);
}

int rewind(GzipFile& self) {
  call(self.ready().io, "seek"_sym, Value::integer(-self.bytes_read), Value::fixnum(SEEK_CUR));
  self.ready().engine.reset();
  self.packed.clear();
  self.unpacked.clear();
  self.bytes_read = self.line_number = self.sum = 0;
  self.has_footer = false;
  read_header(self);
  return 0;
}

void initialise(GzipFile& self, Value io, OptionalValue options) {
  self.engine.start_inflating(-MAX_WBITS);
  self.attach(io, {options && !options->is_nil() ? &to_hash(*options) : nullptr});
  read_header(self);
}

Value unpack_whole(String& bytes) {
  auto& file = make_internal<GzipFile>();
  file.engine.start_inflating(-MAX_WBITS);
  file.packed.append(bytes.view());
  const Value result = protect([&] {
    read_header(file);
    fill(file, SIZE_MAX);
    if (!file.packed.empty() && file.packed.size() < kFooterSize) raise_gzip_error("unexpected end of string");
    check_footer(file);
    return Value(take(file, SIZE_MAX));
  });
  file.engine.end();
  return result;
}

}  // namespace

void finish_reading(GzipFile& file) {
  if (file.engine.finished && file.unpacked.empty()) check_footer(file);
}

void define_gzip_reader(ClassBuilder reader, ClassBuilder zlib) {
  reader.include(classes.Enumerable);
  reader.private_method("initialize", initialise);
  reader.method("rewind", rewind);
  reader.method("unused", unused);
  reader.method("pos", [](GzipFile& self) {
    return static_cast<long>(self.ready().engine.state.total_out) - std::ssize(self.unpacked);
  });
  reader.alias("tell", "pos");
  reader.method("lineno", [](GzipFile& self) { return self.ready().line_number; });
  reader.method("lineno=", [](GzipFile& self, long number) { return self.ready().line_number = number; });
  reader.method("eof?", [](GzipFile& self) { return !fill(self, 1); });
  reader.alias("eof", "eof?");
  reader.method("read", read);
  reader.method("readpartial", readpartial);
  reader.method("getbyte", getbyte);
  reader.method("readbyte", [](GzipFile& self) { return or_end_of_file(getbyte(self)); });
  reader.method("ungetbyte", ungetbyte);
  reader.method("getc", getc);
  reader.method("readchar", [](GzipFile& self) { return or_end_of_file(getc(self)); });
  reader.method("ungetc", ungetc);
  reader.method("gets", gets);
  reader.method("readline", [](GzipFile& self, OptionalValue first, OptionalValue second, Keywords keywords) {
    return or_end_of_file(gets(self, first, second, keywords));
  });
  reader.method("readlines", readlines);
  zlib.singleton_function("gunzip", unpack_whole);

  define_primitive("gzip_read_byte", getbyte);
  define_primitive("gzip_read_character", getc);
  define_primitive("gzip_read_line", read_line);
}

}  // namespace rvm::zlib
