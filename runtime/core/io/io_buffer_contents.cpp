// Reading and changing the bytes of an IO::Buffer, and moving them to and from an IO.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "runtime/core/io/io_buffer.h"
#include "runtime/object/bignum.h"

namespace rvm::io_buffer {
namespace {

String& get_string(IOBuffer& self, OptionalValue offset, OptionalValue length, OptionalValue given_encoding) {
  const EncodingId encoding = is_given(given_encoding) ? to_encoding(*given_encoding) : EncodingId::Binary;
  const Part part = self.part(offset, length);
  return String::make(self.readable().substr(part.offset, part.length), encoding);
}

size_t copy_bytes(IOBuffer& self, std::string_view source, OptionalValue offset, OptionalValue given_length,
                  OptionalValue source_offset) {
  const size_t skipped = is_given(source_offset) ? to_size(*source_offset, "Offset") : 0;
  if (skipped > source.size()) {
    raise_error(classes.ArgumentError, "The given source offset is bigger than the source itself!");
  }
  source.remove_prefix(skipped);
  const Part part = {is_given(offset) ? to_size(*offset, "Offset") : 0,
                     is_given(given_length) ? to_size(*given_length, "Length") : source.size()};
  const std::span<char> target = self.writable();
  self.check_range(part);
  if (part.length > source.size()) {
    raise_error(classes.ArgumentError, "Specified source offset+length is bigger than the source size!");
  }
  std::memmove(target.data() + part.offset, source.data(), part.length);
  return part.length;
}

IOBuffer& clear(IOBuffer& self, std::optional<long> byte, OptionalValue offset, OptionalValue length) {
  const Part part = self.part(offset, length);
  std::ranges::fill(self.writable().subspan(part.offset, part.length), static_cast<char>(byte.value_or(0)));
  return self;
}

int compare(IOBuffer& self, IOBuffer& other) {
  const auto order = self.size != other.size ? self.size <=> other.size : self.readable() <=> other.readable();
  return order < 0 ? -1 : order > 0;
}

template <class Operation>
IOBuffer& apply_mask(IOBuffer& self, IOBuffer& mask) {
  if (mask.size == 0) raise_buffer_error("MaskError"_sym, "Zero-length mask given!");
  if (self.storage.get() == mask.storage.get() && mask.start < self.start + self.size &&
      self.start < mask.start + mask.size) {
    raise_buffer_error("MaskError"_sym, "Mask overlaps source buffer!");
  }
  const std::span<char> bytes = self.writable();
  const std::string_view pattern = mask.readable();
  size_t next = 0;
  for (char& byte : bytes) {
    byte = Operation()(byte, pattern[next]);
    if (++next == pattern.size()) next = 0;
  }
  return self;
}

template <class Operation>
IOBuffer& masked(IOBuffer& self, IOBuffer& mask) {
  return apply_mask<Operation>(copy_of(self), mask);
}

IOBuffer& invert(IOBuffer& self) {
  for (char& byte : self.writable()) byte = static_cast<char>(~byte);
  return self;
}

std::string dump_rows(std::string_view bytes, size_t offset, size_t width) {
  std::string text;
  for (size_t start = 0; start < bytes.size(); start += width) {
    const std::string_view row = bytes.substr(start, width);
    text += fmt::format("{}0x{:08x} ", start > 0 ? "\n" : "", offset + start);
    for (const char byte : row) text += fmt::format(" {:02x}", static_cast<uint8_t>(byte));
    text.append(3 * (width - row.size()) + 1, ' ');
    for (const char byte : row) text += byte >= ' ' && byte <= '~' ? byte : '.';
  }
  return text;
}

constexpr size_t kUsualWidth = 16;

std::optional<std::string> hexdump(IOBuffer& self, OptionalValue given_offset, OptionalValue length,
                                   OptionalValue given_width) {
  constexpr size_t kWidest = 1024;
  const size_t width = given_width ? to_size(*given_width, "Width") : kUsualWidth;
  if (width < 1) raise_error(classes.ArgumentError, "Width must be at least 1!");
  if (width > kWidest) raise_error(classes.ArgumentError, "Width must be at most {}!", kWidest);
  const size_t offset = self.part(given_offset, {}).offset;
  if (self.is_null() || !self.is_valid()) return std::nullopt;
  return dump_rows(self.readable().substr(offset, is_given(length) ? to_size(*length, "Length") : SIZE_MAX), offset,
                   width);
}

std::string describe_with_bytes(IOBuffer& self) {
  constexpr size_t kMostShown = 512;
  std::string text(stringify(self).view());
  if (self.size == 0 || !self.is_valid()) return text;
  text += "\n" + dump_rows(self.readable().substr(0, kMostShown), 0, kUsualWidth);
  if (self.size > kMostShown) text += fmt::format("\n(and {} more bytes not printed)", self.size - kMostShown);
  return text;
}

// One call, for the bytes of the buffer from this offset on.
long move_once(IOBuffer& self, IO& io, int direction, size_t offset, std::optional<long> position) {
  self.check_range({offset, 0});
  const int descriptor = io.open_descriptor();
  if (direction == POLLIN) {
    const std::span<char> room = self.writable().subspan(offset);
    return position ? pread(descriptor, room.data(), room.size(), *position)
                    : read_promptly(descriptor, io.medium, room);
  }
  const std::string_view bytes = self.readable().substr(offset);
  const iovec part = {const_cast<char*>(bytes.data()), bytes.size()};
  return position ? pwrite(descriptor, bytes.data(), bytes.size(), *position)
                  : write_promptly(descriptor, io.medium, {&part, 1});
}

// Moves at least so many bytes, and gives the count or a negated errno. It waits only for a blocking descriptor.
long move_bytes(IOBuffer& self, IO& io, int direction, Part least, std::optional<long> position) {
  for (long done = 0;;) {
    const long count =
        move_once(self, io, direction, least.offset + done, position ? std::optional(*position + done) : position);
    const int error = count < 0 ? errno : 0;
    if (error == EINTR || (error == EAGAIN && (fcntl(io.descriptor, F_GETFL) & O_NONBLOCK) == 0)) {
      wait_for_descriptor(io.descriptor, direction, {}, io);
      continue;
    }
    if (count <= 0) return done > 0 ? done : -error;
    if (static_cast<size_t>(done += count) >= least.length) return done;
  }
}

template <int kDirection>
Value move_at(IOBuffer& self, Value stream, std::optional<long> position, OptionalValue length, OptionalValue offset) {
  constexpr bool kReads = kDirection == POLLIN;
  IO& io = kReads ? to_io(stream) : to_io(stream).write_side();
  const Part least = self.part(offset, length);
  const Symbol at_position = kReads ? "io_pread"_sym : "io_pwrite"_sym;
  const Symbol in_turn = kReads ? "io_read"_sym : "io_write"_sym;
  if (!scheduler_has_hook(position ? at_position : in_turn)) {
    return Value::integer(move_bytes(self, io, kDirection, least, position));
  }
  const Value count = integer_from_unsigned(least.length);
  const Value start = integer_from_unsigned(least.offset);
  if (!position) return call(current_fiber_scheduler(), in_turn, io, self, count, start);
  return call(current_fiber_scheduler(), at_position, io, self, Value::integer(*position), count, start);
}

template <int kDirection>
void define_moves(ClassBuilder& buffer, const char* in_turn, const char* at_position) {
  buffer.method(in_turn, [](IOBuffer& self, Value stream, OptionalValue length, OptionalValue offset) {
    return move_at<kDirection>(self, stream, std::nullopt, length, offset);
  });
  buffer.method(at_position,
                [](IOBuffer& self, Value stream, long position, OptionalValue length, OptionalValue offset) {
                  return move_at<kDirection>(self, stream, position, length, offset);
                });
}

}  // namespace

void define_contents(ClassBuilder& buffer) {
  buffer.method("get_string", get_string);
  buffer.method("set_string",
                [](IOBuffer& self, String& source, OptionalValue offset, OptionalValue length, OptionalValue skipped) {
                  return copy_bytes(self, source.view(), offset, length, skipped);
                });
  buffer.method(
      "copy", [](IOBuffer& self, IOBuffer& source, OptionalValue offset, OptionalValue length, OptionalValue skipped) {
        return copy_bytes(self, source.readable(), offset, length, skipped);
      });
  buffer.method("clear", clear);
  buffer.method("<=>", compare);
  buffer.method("&", masked<std::bit_and<char>>);
  buffer.method("|", masked<std::bit_or<char>>);
  buffer.method("^", masked<std::bit_xor<char>>);
  buffer.method("~", [](IOBuffer& self) -> IOBuffer& { return invert(copy_of(self)); });
  buffer.method("and!", apply_mask<std::bit_and<char>>);
  buffer.method("or!", apply_mask<std::bit_or<char>>);
  buffer.method("xor!", apply_mask<std::bit_xor<char>>);
  buffer.method("not!", invert);
  buffer.method("hexdump", hexdump);
  buffer.method("inspect", describe_with_bytes);
  define_moves<POLLIN>(buffer, "read", "pread");
  define_moves<POLLOUT>(buffer, "write", "pwrite");
}

}  // namespace rvm::io_buffer
