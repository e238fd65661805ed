// Structures as bytes, with numbers of variable length.
//
// One function `transfer(stream, structure)`, found beside the structure, serves both directions. A stream derives from
// one of these classes and may add kinds of field. The bytes come from this same build, and have passed a checksum.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace rvm::jit {

template <class T>
concept WholeNumber = std::is_integral_v<T> || std::is_enum_v<T>;

constexpr unsigned kMoreBytesBit = 0x80;

template <class Stream>
class ByteWriter {
 public:
  // They are only read: `transfer` takes mutable references for the reader's sake.
  template <class... Fields>
  void fields(const Fields&... values) {
    (write(const_cast<Fields&>(values)), ...);
  }

  std::string take() { return std::exchange(bytes_, {}); }

 private:
  void write_number(uint64_t number) {
    for (; number >= kMoreBytesBit; number >>= 7) bytes_ += static_cast<char>(number | kMoreBytesBit);
    bytes_ += static_cast<char>(number);
  }

  template <class T>
  void write(std::vector<T>& items) {
    write_number(items.size());
    for (T& item : items) write(item);
  }

  template <class T>
  void write(T& value) {
    if constexpr (WholeNumber<T>) {
      write_number(static_cast<uint64_t>(value));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      write_number(value.size());
      bytes_ += value;
    } else {
      transfer(static_cast<Stream&>(*this), value);
    }
  }

  std::string bytes_;
};

template <class Stream>
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : next_(bytes.data()), end_(next_ + bytes.size()) {}

  void fields(auto&... values) { (read(values), ...); }
  bool is_at_end() const { return next_ == end_; }

 private:
  uint64_t read_number() {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      const uint64_t byte = static_cast<unsigned char>(*next_++);
      number |= (byte % kMoreBytesBit) << shift;
      if (byte < kMoreBytesBit) return number;
    }
  }

  template <class T>
  void read(std::vector<T>& items) {
    items.resize(read_number());
    for (T& item : items) read(item);
  }

  template <class T>
  void read(T& value) {
    if constexpr (WholeNumber<T>) {
      value = static_cast<T>(read_number());
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      const size_t size = read_number();
      value = std::string_view(std::exchange(next_, next_ + size), size);
    } else {
      transfer(static_cast<Stream&>(*this), value);
    }
  }

  const char* next_;
  const char* end_;
};

struct PlainWriter : ByteWriter<PlainWriter> {};

struct PlainReader : ByteReader<PlainReader> {
  using ByteReader::ByteReader;
};

template <class... Fields>
std::string to_bytes(const Fields&... fields) {
  PlainWriter writer;
  writer.fields(fields...);
  return writer.take();
}

}  // namespace rvm::jit
