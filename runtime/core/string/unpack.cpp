// String#unpack and String#unpack1.
#include <algorithm>
#include <array>
#include <bit>
#include <climits>

#include "runtime/core/encoding/text.h"
#include "runtime/core/string/pack_template.h"
#include "runtime/core/string/string_area.h"
#include "runtime/object/bignum.h"

namespace rvm {
namespace {

// Gathers six bits at a time into bytes.
struct SextetDecoder {
  void add(size_t sextet) {
    bits = bits << 6 | (sextet & 0x3f);
    if ((count += 6) >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }

  std::string bytes;
  size_t bits = 0;
  int count = 0;
};

constexpr std::array<int8_t, 256> kBase64Values = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t index = 0; index < kBase64Digits.size(); ++index) {
    values[kBase64Digits[index]] = static_cast<int8_t>(index);
  }
  return values;
}();

int base64_value(char digit) { return kBase64Values[static_cast<uint8_t>(digit)]; }

// Decodes the leading groups of four digits, and gives how many digits that was.
size_t decode_whole_groups(std::string_view text, std::string& bytes) {
  size_t used = 0;
  char block[96];
  char* end = block;
  for (; used + 4 <= text.size(); used += 4) {
    const int group = base64_value(text[used]) << 18 | base64_value(text[used + 1]) << 12 |
                      base64_value(text[used + 2]) << 6 | base64_value(text[used + 3]);
    if (group < 0) break;
    if (end == std::end(block)) bytes.append(block, std::exchange(end, block) - block);
    *end++ = static_cast<char>(group >> 16);
    *end++ = static_cast<char>(group >> 8);
    *end++ = static_cast<char>(group);
  }
  bytes.append(block, end - block);
  return used;
}

std::string decode_base64(std::string_view text, bool strict) {
  SextetDecoder decoder;
  decoder.bytes.reserve(text.size() / 4 * 3);
  size_t used = 0;
  for (; used < text.size(); ++used) {
    if (decoder.count == 0) used += decode_whole_groups(text.substr(used), decoder.bytes);
    if (used == text.size()) break;
    const int value = base64_value(text[used]);
    if (value < 0 && (strict || (text[used] == '=' && (decoder.count == 4 || decoder.count == 2)))) break;
    if (value >= 0) decoder.add(value);
  }
  const bool complete = decoder.count < 6 && (decoder.bits & ((1U << decoder.count) - 1)) == 0;
  if (strict && !(complete && text.substr(used) == std::string(decoder.count / 2, '='))) {
    raise_error(classes.ArgumentError, "invalid base64");
  }
  return std::move(decoder.bytes);
}

std::string decode_uuencoded(std::string_view text) {
  const size_t most = text.size() * 3 / 4;
  std::string bytes;
  while (!text.empty() && text[0] > ' ' && text[0] < 'a') {
    const std::string_view line = text.substr(0, text.find('\n'));
    SextetDecoder decoder;
    for (const char digit : line.substr(1)) {
      if (digit < ' ' || digit >= 'a') break;
      decoder.add(digit - ' ');
    }
    decoder.add(0);
    // A line that is cut short is filled out, but only as far as the text could have reached.
    decoder.bytes.resize(std::min<size_t>((line[0] - ' ') & 0x3f, most - std::min(most, bytes.size())));
    bytes += decoder.bytes;
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return bytes;
}

std::string decode_quoted_printable(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    size_t length = 1;
    if (text[0] != '=') {
      bytes += text[0];
    } else if (text.starts_with("=\n") || text.starts_with("=\r\n")) {
      length = text.find('\n') + 1;
    } else if (text.size() >= 3 && hex_digit_value(text[1]) >= 0 && hex_digit_value(text[2]) >= 0) {
      bytes += static_cast<char>(hex_digit_value(text[1]) << 4 | hex_digit_value(text[2]));
      length = 3;
    } else {
      break;
    }
    text.remove_prefix(length);
  }
  return bytes.append(text);
}

class Unpacker {
 public:
  Unpacker(String& source, long offset) : source_(source), start_(offset), position_(offset) {}

  // False if there is no such directive.
  bool unpack(const PackDirective& directive, long most) {
    const long count = directive.star ? std::ssize(rest()) : directive.count.value_or(directive.type == '@' ? 0 : 1);
    switch (directive.type) {
      case 'a':
      case 'A':
      case 'Z': unpack_text(directive, count); break;
      case 'b':
      case 'B': unpack_digits(directive, 1); break;
      case 'h':
      case 'H': unpack_digits(directive, 4); break;
      case 'm': add_bytes(decode_base64(take(LONG_MAX), directive.count == 0)); break;
      case 'u': add_bytes(decode_uuencoded(take(LONG_MAX))); break;
      case 'M': add_bytes(decode_quoted_printable(take(LONG_MAX))); break;
      case 'x': move(position_, count, 'x'); break;
      case 'X': move(position_, -count, 'X'); break;
      case '@': move(start_, count, '@'); break;
      case 'P': unpack_pointer(directive.star ? LONG_MAX : count); break;
      default:
        if (directive.size == 0 && directive.type != 'U' && directive.type != 'w' && directive.type != 'p') {
          return false;
        }
        unpack_items(directive, std::min(count, most));
    }
    return true;
  }

  Array& results = Array::make();
  bool fills_with_nil = true;  // For numbers beyond the end.

 private:
  std::string_view rest() const { return source_.view().substr(position_); }
  std::string_view take(long count) {
    const std::string_view bytes = rest().substr(0, count);
    position_ += std::ssize(bytes);
    return bytes;
  }
  void add_bytes(std::string_view bytes) { results.push(String::make(bytes, EncodingId::Binary)); }

  void move(long from, long distance, char type) {
    if (distance < -from || distance > source_.byte_count() - from) {
      raise_error(classes.ArgumentError, "{} outside of string", type);
    }
    position_ = from + distance;
  }

  void unpack_text(const PackDirective& directive, long count) {
    const size_t terminator = directive.type == 'Z' ? rest().find('\0') : std::string_view::npos;
    std::string_view text =
        take(directive.star && terminator != std::string_view::npos ? static_cast<long>(terminator) + 1 : count);
    if (directive.type == 'A') text = text.substr(0, text.find_last_not_of(std::string_view(" \0", 2)) + 1);
    add_bytes(text.substr(0, terminator));
  }

  void unpack_digits(const PackDirective& directive, int bits) {
    const long available = std::ssize(rest()) * 8 / bits;
    const long count = directive.star ? available : std::min(directive.count.value_or(1), available);
    const std::string_view bytes = take((count * bits + 7) / 8);
    String& digits = String::with_capacity(std::ssize(bytes) * 8 / bits, EncodingId::UsAscii);
    digits.resize(count);
    const std::span<char> output(digits.writable_bytes(), count);
    const size_t flip = directive.type >= 'a' ? 0 : 8 - bits;  // A capital letter puts the high bits first.
    for (size_t index = 0, place = 0; index < output.size(); ++index, place += bits) {
      output[index] = "0123456789abcdef"[bytes[place / 8] >> ((place % 8) ^ flip) & ((1 << bits) - 1)];
    }
    results.push(digits);
  }

  uint64_t take_word(int size, bool big_endian) {
    uint64_t bits = 0;
    take(size).copy(reinterpret_cast<char*>(&bits), size);
    return big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
  }

  Value take_number(const PackDirective& directive) {
    const uint64_t bits = take_word(directive.size, directive.big_endian);
    if (directive.is_float) {
      return Value::real(directive.size == 8 ? std::bit_cast<double>(bits)
                                             : std::bit_cast<float>(static_cast<uint32_t>(bits)));
    }
    const int unused = 64 - 8 * directive.size;
    if (directive.is_signed) return Value::integer(static_cast<long>(bits << unused) >> unused);
    return unused > 0 ? Value::fixnum(static_cast<long>(bits)) : integer_from_unsigned(bits);
  }

  Value take_utf8() {
    const auto lead = static_cast<uint8_t>(rest()[0]);
    const int length = std::countl_one(lead);
    if (length == 0) return Value::fixnum(take(1)[0]);
    if (length == 1 || length > 6) raise_error(classes.ArgumentError, "malformed UTF-8 character");
    if (length > std::ssize(rest())) {
      raise_error(classes.ArgumentError, "malformed UTF-8 character (expected {} bytes, given {} bytes)", length,
                  rest().size());
    }
    long code = lead & (0x7f >> length);
    for (const char byte : take(length).substr(1)) {
      if ((byte & 0xc0) != 0x80) raise_error(classes.ArgumentError, "malformed UTF-8 character");
      code = code << 6 | (byte & 0x3f);
    }
    if (code < (length == 2 ? 0x80 : 1L << (5 * length - 4))) {
      raise_error(classes.ArgumentError, "redundant UTF-8 sequence");
    }
    return Value::fixnum(code);
  }

  void unpack_ber() {
    const size_t last = std::ranges::find_if(rest(), [](char byte) { return byte >= 0; }) - rest().begin();
    const std::string_view digits = take(static_cast<long>(last) + 1);
    if (digits.back() < 0) return;
    std::string bytes;
    unsigned pending = 0;
    int count = 0;
    for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
      pending |= (*digit & 0x7f) << count;
      for (count += 7; count >= 8; count -= 8, pending >>= 8) bytes += static_cast<char>(pending);
    }
    results.push(integer_from_bytes(bytes + static_cast<char>(pending)));
  }

  // A negative count reads up to a NUL.
  void unpack_pointer(long count) {
    if (rest().size() < sizeof(void*)) return static_cast<void>(take(LONG_MAX));
    const uint64_t address = take_word(sizeof(void*), false);
    if (address == 0) return results.push(Value::nil());
    auto* pointees = get_ivar(source_, "@__pointees"_sym).try_as<Array>();
    if (pointees == nullptr) raise_error(classes.ArgumentError, "no associated pointer");
    for (const Value pointee : pointees->values()) {
      const std::string_view bytes = pointee.as<String>().view();
      if (reinterpret_cast<uintptr_t>(bytes.data()) == address) {
        return add_bytes(bytes.substr(0, count < 0 ? bytes.find('\0') : count));
      }
    }
    raise_error(classes.ArgumentError, "non associated pointer");
  }

  void unpack_items(const PackDirective& directive, long count) {
    if (directive.size > 0 && count > 1) {
      results.reserve(results.size() + std::min(count, std::ssize(rest()) / directive.size));
    }
    for (; count > 0 && std::ssize(rest()) >= std::max(directive.size, 1); --count) {
      if (directive.size > 0) {
        results.push(take_number(directive));
      } else if (directive.type == 'U') {
        results.push(take_utf8());
      } else {
        directive.type == 'w' ? unpack_ber() : unpack_pointer(-1);
      }
    }
    if (directive.size > 0 && !directive.star && fills_with_nil)
      results.resize(results.size() + std::min(count, Array::kMaxLength));
  }

  String& source_;
  long start_;
  long position_;
};

Array& unpack_some(String& self, String& layout, Keywords keywords, long most, bool fills_with_nil) {
  check_ascii_compatible(layout);
  long offset = 0;
  if (keywords.hash != nullptr) {
    keywords.allow_only({"offset"_sym});
    offset = to_long(keywords.get("offset"_sym));
  }
  if (offset < 0) raise_error(classes.ArgumentError, "offset can't be negative");
  if (offset > self.byte_count()) raise_error(classes.ArgumentError, "offset outside of string");
  Unpacker unpacker(self, offset);
  unpacker.fills_with_nil = fills_with_nil;
  PackTemplate directives(layout.view(), "unpack");
  while (unpacker.results.size() < most) {
    const std::optional<PackDirective> directive = directives.next();
    if (!directive) break;
    if (!unpacker.unpack(*directive, most)) directives.raise_unknown(directive->type);
  }
  return unpacker.results;
}

Value unpack(String& self, String& layout, Keywords keywords, Block block) {
  Array& results = unpack_some(self, layout, keywords, LONG_MAX, !block);
  if (!block) return results;
  for (long index = 0; index < results.size(); ++index) block(results[index]);
  return Value::nil();
}

}  // namespace

void define_unpack() {
  ClassBuilder string(classes.String);
  string.method("unpack", unpack, Effects::Pure);
  string.method(
      "unpack1",
      [](String& self, String& layout, Keywords keywords) {
        return unpack_some(self, layout, keywords, 1, true).at(0);
      },
      Effects::Pure);
}

}  // namespace rvm
