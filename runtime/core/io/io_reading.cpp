// Reading bytes and characters from an IO.
#include <sys/stat.h>
#include <unistd.h>

#include <climits>

#include "runtime/core/encoding/string_lock.h"
#include "runtime/core/io/io_area.h"
#include "runtime/core/io/system.h"
#include "runtime/core/io/text_input.h"
#include "runtime/object/bignum.h"

namespace rvm {
namespace {

using OptionalValue = std::optional<Value>;

constexpr long kLongestRead = 1L << 24;

// The size of a read that is likely to get all that remains. 0 if there is no telling.
long expected_size(IO& io) {
  struct stat status = {};
  if (io.medium != Medium::Unknown && io.medium != Medium::Storage) return 0;
  if (fstat(io.descriptor, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size == 0) return 0;
  io.medium = Medium::Storage;
  return std::max(status.st_size - lseek(io.descriptor, 0, SEEK_CUR), 0L) + 1;
}

// The String that a read fills. A buffer that the caller gave keeps its encoding, and its old contents until there are
// new ones.
class Filling {
 public:
  Filling(IO& io, String* buffer)
      : io_(io), string_(buffer != nullptr ? *buffer : String::with_capacity(0, EncodingId::Binary)) {}

  long size() const { return is_stale_ ? 0 : string_.byte_count(); }
  String& result() {
    if (std::exchange(is_stale_, false)) string_.resize(0);
    return string_;
  }

  bool take_buffered(long most) {
    const std::string_view bytes = io_.input.view().substr(0, most);
    if (bytes.empty()) return false;
    result().append(bytes);
    io_.input.consume(bytes.size());
    return true;
  }

  // A String is not given more room than it needs, unless the read is a long one.
  bool read_more(long most, const char* operation) {
    if (size() >= static_cast<long>(kLongestShortRead) && rvm_machine.polls != 0) {
      const StringLock lock(&string_);
      poll();
    }
    if (most > static_cast<long>(kLongestShortRead)) return io_.read_into(result(), most, operation) > 0;
    const std::string_view bytes = io_.read_some(most, operation, &string_);
    result().append(bytes);
    return !bytes.empty();
  }

 private:
  IO& io_;
  String& string_;
  bool is_stale_ = true;
};

// Reads no further than it has to, since another process may be meant to get the rest.
String& read_up_to(IO& io, String* buffer, long wanted) {
  constexpr auto kShort = static_cast<long>(kLongestShortRead);
  Filling target(io, buffer);
  target.take_buffered(wanted);
  long expected = wanted - target.size() > kShort ? expected_size(io) : 0;
  const Value result = protect([&] {
    for (long missing = 0; (missing = wanted - target.size()) > 0; expected = 0) {
      if (!target.read_more(std::min(missing, std::max(expected, kShort)), "io_fread")) break;
    }
    return Value::nil();
  });
  // The next read gets what an interrupted one had collected.
  if (result.is_unwind() && io.descriptor >= 0 && target.size() > 0) io.input.prepend(target.result().view());
  checked(result);
  return target.result();
}

String* output_buffer(OptionalValue buffer) {
  if (!buffer || buffer->is_nil()) return nullptr;
  String& string = to_string(*buffer);
  check_writable(string);
  return &string;
}

String& emptied(String* buffer) {
  if (buffer == nullptr) return String::with_capacity(0, EncodingId::Binary);
  buffer->resize(0);
  return *buffer;
}

long checked_length(long length) {
  if (length < 0) raise_error(classes.ArgumentError, "negative length {} given", length);
  return length;
}

String& read_all(IO& io, String* buffer) {
  TextInput text(io);
  if (!io.coding().decodes()) {
    String& result = read_up_to(io, buffer, LONG_MAX);
    result.set_encoding(text.encoding);
    return result;
  }
  while (text.fill(TextInput::Step::Everything)) continue;
  if (buffer == nullptr) return text.take(text.queue.size());
  check_writable(*buffer);
  buffer->replace(text.take(text.queue.size()));
  return *buffer;
}

String& read_partial(IO& self, long length, String* buffer, const char* operation) {
  Filling target(self, buffer);
  if (length == 0 || target.take_buffered(length)) return target.result();
  const long most = length > static_cast<long>(kLongestShortRead) && buffer == nullptr
                        ? std::min(length, std::max<long>(expected_size(self), kLongestShortRead * 4))
                        : length;
  if (!target.read_more(std::min(most, kLongestRead), operation)) raise_end_of_file();
  return target.result();
}

String& readpartial(IO& self, long length, OptionalValue buffer) {
  checked_length(length);
  String* target = output_buffer(buffer);
  return read_partial(self.for_reading_bytes(), length, target, "io_getpartial");
}

String& sysread(IO& self, long length, OptionalValue buffer) {
  if (length < 0) raise_error(classes.ArgumentError, "negative length");
  String* target = output_buffer(buffer);
  if (length == 0) return target != nullptr ? *target : emptied(nullptr);
  if (!self.for_reading_bytes().input.empty()) raise_error(classes.IOError, "sysread for buffered IO");
  return read_partial(self, length, target, "rb_io_sysread");
}

String& read_at(IO& self, long length, long offset, OptionalValue buffer) {
  if (length < 0) raise_error(classes.ArgumentError, "negative string size (or size too big)");
  String* target = output_buffer(buffer);
  if (length == 0) return target != nullptr ? *target : emptied(nullptr);
  String& bytes = emptied(nullptr);
  self.for_reading_bytes().read_into(bytes, length, "rb_io_pread", offset);
  if (target != nullptr) {
    check_writable(*target);
    bytes.set_encoding(target->encoding());
    target->replace(bytes);
  }
  if (bytes.empty()) raise_end_of_file();
  return target != nullptr ? *target : bytes;
}

Value read_nonblock(IO& self, long length, OptionalValue buffer, Keywords keywords) {
  const bool raises = wants_exception(keywords);
  checked_length(length);
  String* target = output_buffer(buffer);
  if (length > 0 && self.for_reading_bytes().input.empty()) {
    make_nonblocking(self);
    const std::span<char> room = short_read_room().first(std::min<size_t>(length, kLongestShortRead));
    const long count = read_promptly(self.descriptor, self.medium, room);
    if (count < 0 && errno != EAGAIN && errno != EINTR) self.fail(errno, "io_read_nonblock");
    if (count < 0) return refuse_to_wait(POLLIN, raises, "read");
    String& result = emptied(target);
    if (count == 0 && raises) raise_end_of_file();
    result.append({room.data(), static_cast<size_t>(count)});
    return count > 0 ? result : Value::nil();
  }
  return read_partial(self.for_reading_bytes(), length, target, "io_read_nonblock");
}

std::optional<uint8_t> getbyte(IO& self) {
  if (self.for_reading_bytes().input.empty() && !self.fill()) return std::nullopt;
  const uint8_t byte = self.input.view()[0];
  self.input.consume(1);
  return byte;
}

String* getc(IO& self) {
  TextInput text(self);
  if (!text.has(1)) return nullptr;
  const bool is_ascii = static_cast<uint8_t>(text.queue.view()[0]) < 0x80 && is_ascii_compatible(text.encoding);
  return &text.take(is_ascii ? 1 : text.character_length_at(0));
}

std::optional<uint32_t> read_code_point(IO& self) {
  TextInput text(self);
  if (!text.has(1)) return std::nullopt;
  text.character_length_at(0);
  const Character character = decode_valid_character(text.queue.view(), text.encoding);
  text.queue.consume(character.length);
  return character.code;
}

void ungetbyte(IO& self, Value byte) {
  self.for_reading_bytes();
  if (byte.is_nil()) return;
  const char low = byte.is_integer() ? static_cast<char>(integer_low_word(byte)) : '\0';
  self.input.prepend(byte.is_integer() ? std::string_view(&low, 1) : to_string(byte).view());
}

void ungetc(IO& self, Value character) {
  const TextInput text(self);
  String& bytes = character.is_integer() ? character_string(to_long(character), text.encoding) : to_string(character);
  text.queue.prepend(bytes.view());
}

bool is_at_end(IO& self) { return !self.for_reading().has_input() && !self.fill(); }

}  // namespace

void raise_end_of_file() { raise_error(classes.EOFError, "end of file reached"); }

String* read_stream(IO& self, OptionalValue length, OptionalValue buffer) {
  if (!length || length->is_nil()) return &read_all(self, output_buffer(buffer));
  const long wanted = checked_length(to_long(*length));
  String* target = output_buffer(buffer);
  String& bytes = read_up_to(self.for_reading_bytes(), target, wanted);
  return bytes.empty() && wanted > 0 ? nullptr : &bytes;
}

void define_io_reading() {
  ClassBuilder io(classes.IO);
  io.method("read", read_stream);
  io.method("readpartial", readpartial);
  io.method("sysread", sysread);
  io.method("pread", read_at);
  io.method("read_nonblock", read_nonblock);
  io.method("getbyte", getbyte);
  io.method("readbyte", [](IO& self) { return or_end_of_file(getbyte(self)); });
  io.method("getc", getc);
  io.method("readchar", [](IO& self) { return or_end_of_file(getc(self)); });
  io.method("ungetbyte", ungetbyte);
  io.method("ungetc", ungetc);
  io.method("eof?", is_at_end);
  io.alias("eof", "eof?");

  define_primitive("io_read_character", getc);
  define_primitive("io_read_code_point", read_code_point);
  define_primitive("io_read_byte", getbyte);
}

}  // namespace rvm
