// Reading bytes and characters from an IO.
#include "runtime/core/system/io_reading.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>

#include "runtime/core/concurrency/scheduler.h"
#include "runtime/core/system/system.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

using OptionalValue = std::optional<Value>;

// Appends at most `count` bytes straight from the descriptor. The String is not one that the program has.
long read_directly(IO& io, String& target, long count, std::optional<long> offset = {}) {
  const long start = target.byte_count();
  return io.retry(POLLIN, offset ? "rb_io_pread" : "io_fread", [&](int file) {
    target.resize(start + count);
    char* end = target.writable_bytes() + start;
    const long received = offset ? pread(file, end, count, *offset) : ::read(file, end, count);
    target.resize(start + std::max(received, 0L));
    return received;
  });
}

// The size of a read that is likely to get all that remains.
long expected_size(IO& io) {
  constexpr long kUnknown = 65536;
  struct stat status {};
  if (fstat(io.descriptor, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size == 0) return kUnknown;
  return std::max(status.st_size - lseek(io.descriptor, 0, SEEK_CUR), 0L) + 1;
}

// Reads no further than it has to, since another process may be meant to get the rest.
String& read_up_to(IO& io, long wanted) {
  constexpr long kShortRead = 4096;
  String& result = take(io, wanted, EncodingId::Binary);
  while (result.byte_count() < wanted) {
    const long missing = wanted - result.byte_count();
    if (read_directly(io, result, missing <= kShortRead ? missing : std::min(missing, expected_size(io))) == 0) break;
  }
  return result;
}

String& read_all(IO& io) {
  String& text = read_up_to(io, LONG_MAX);
  text.set_encoding(io.read_encoding());
  return decoded(io, text);
}

String* output_buffer(OptionalValue buffer) {
  if (!buffer || buffer->is_nil()) return nullptr;
  String& string = to_string(*buffer);
  check_writable(string);
  return &string;
}

// A buffer that the caller gave keeps its encoding.
String& deliver(String& bytes, String* buffer) {
  if (buffer == nullptr) return bytes;
  bytes.set_encoding(buffer->encoding());
  check_writable(*buffer);
  buffer->replace(bytes);
  return *buffer;
}

long checked_length(long length) {
  if (length < 0) raise_error(classes.ArgumentError, "negative length {} given", length);
  return length;
}

String* read(IO& self, OptionalValue length, OptionalValue buffer) {
  const bool whole = !length || length->is_nil();
  const long wanted = whole ? 0 : checked_length(to_long(*length));
  String* target = output_buffer(buffer);
  if (whole) {
    String& text = read_all(for_reading_text(self));
    if (target != nullptr) target->replace(text);
    return target != nullptr ? target : &text;
  }
  String& bytes = deliver(read_up_to(self.for_reading(), wanted), target);
  return bytes.empty() && wanted > 0 ? nullptr : &bytes;
}

String& read_some(IO& self, long length, String* target, std::optional<long> offset = {}) {
  constexpr long kLongestRead = 1L << 24;
  String& bytes = take(self.for_reading(), offset ? 0 : length, EncodingId::Binary);
  if (bytes.empty() && length > 0) read_directly(self, bytes, offset ? length : std::min(length, kLongestRead), offset);
  String& result = deliver(bytes, target);
  if (result.empty() && length > 0) raise_end_of_file();
  return result;
}

String& readpartial(IO& self, long length, OptionalValue buffer) {
  return read_some(self, checked_length(length), output_buffer(buffer));
}

String& sysread(IO& self, long length, OptionalValue buffer) {
  if (length < 0) raise_error(classes.ArgumentError, "negative length");
  String* target = output_buffer(buffer);
  if (length == 0) return target != nullptr ? *target : String::make("", EncodingId::Binary);
  if (!self.for_reading().buffered().empty()) raise_error(classes.IOError, "sysread for buffered IO");
  return read_some(self, length, target);
}

String& read_at(IO& self, long length, long offset, OptionalValue buffer) {
  if (length < 0) raise_error(classes.ArgumentError, "negative string size (or size too big)");
  String* target = output_buffer(buffer);
  if (length == 0) return target != nullptr ? *target : String::make("", EncodingId::Binary);
  return read_some(self, length, target, offset);
}

// Whether a read would return at once. The descriptor is left non-blocking.
bool is_ready_for_nonblocking_read(IO& self) {
  if (!self.for_reading().buffered().empty()) return true;
  fcntl(self.descriptor, F_SETFL, fcntl(self.descriptor, F_GETFL) | O_NONBLOCK);
  pollfd ready{self.descriptor, POLLIN, 0};
  return ::poll(&ready, 1, 0) > 0;
}

std::optional<uint8_t> getbyte(IO& self) {
  if (!has_input(self.for_reading())) return std::nullopt;
  const uint8_t byte = self.buffered()[0];
  self.consume(1);
  return byte;
}

String* getc(IO& self) {
  if (!has_input(for_reading_text(self))) return nullptr;
  size_t length = buffered_character_length(self, 0);
  if (unifies_newlines(self) && self.buffered().starts_with('\r') && has_input(self, 2) && self.buffered()[1] == '\n') {
    length = 2;
  }
  return &decoded(self, take(self, length, self.read_encoding()));
}

}  // namespace

void raise_end_of_file() { raise_error(classes.EOFError, "end of file reached"); }

bool has_input(IO& io, size_t count) {
  while (io.buffered().size() < count) {
    if (!io.fill()) return false;
  }
  return true;
}

String& take(IO& io, size_t count, EncodingId encoding) {
  String& bytes = String::make(io.buffered().substr(0, count), encoding);
  io.consume(bytes.byte_count());
  return bytes;
}

IO& for_reading_text(IO& io) {
  if (!io.for_reading().awaits_byte_order() || !io.internal) return io;
  const auto [big, little] = io.external == kUtf16 ? std::pair(kUtf16Be, kUtf16Le) : std::pair(kUtf32Be, kUtf32Le);
  if (!has_input(io, min_character_length(big))) return io;
  io.byte_order = io.buffered().starts_with("\xff\xfe") ? little : big;
  const std::string mark = encode_code_point(0xfeff, *io.byte_order);
  if (io.buffered().starts_with(mark)) io.consume(mark.size());
  return io;
}

bool unifies_newlines(IO& io) {
  return !io.conversion.is_nil() && !io.conversion.as<Array>()[0].as<Hash>().find("universal_newline"_sym).is_unset();
}

String& decoded(IO& io, String& text) {
  if (!io.internal && io.conversion.is_nil()) return text;
  Hash& options = io.conversion.is_nil() ? Hash::make() : io.conversion.as<Array>()[0].as<Hash>().copy();
  const Value arguments[] = {encoding_object(io.internal.value_or(text.encoding())), options};
  return checked(try_call(text, "encode"_sym, {Values(arguments, options.empty() ? 1 : 2), !options.empty()}))
      .as<String>();
}

size_t buffered_character_length(IO& io, size_t offset) {
  const auto rest = [&] { return io.buffered().substr(std::min(offset, io.buffered().size())); };
  while (!rest().empty() && valid_character_length(rest(), io.read_encoding()) == kIncompleteCharacter && io.fill()) {
    continue;
  }
  return rest().empty() ? 1 : character_length(rest(), io.read_encoding());
}

void define_io_reading() {
  ClassBuilder io(classes.IO);
  io.method("read", read);
  io.method("readpartial", readpartial);
  io.method("sysread", sysread);
  io.method("pread", read_at);
  io.method("getbyte", getbyte);
  io.method("readbyte", [](IO& self) { return or_end_of_file(getbyte(self)); });
  io.method("getc", getc);
  io.method("readchar", [](IO& self) { return or_end_of_file(getc(self)); });
  io.method("eof?", [](IO& self) { return !has_input(self.for_reading()); });
  io.alias("eof", "eof?");

  define_primitive("io_read_character", getc);
  define_primitive("io_read_byte", getbyte);
  define_primitive("io_unread", [](IO& self, String& bytes) { self.for_reading().unread(bytes.view()); });
  define_primitive("io_ready_for_nonblocking_read?", is_ready_for_nonblocking_read);
}

}  // namespace rvm
