// Array#pack.
#include <algorithm>
#include <bit>

#include "runtime/core/encoding/text.h"
#include "runtime/core/string/pack_template.h"
#include "runtime/core/string/string_area.h"
#include "runtime/object/bignum.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

constexpr std::string_view kUuencodeDigits = R"(`!"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_)";

void append_sextets(String& output, std::string_view bytes, bool uuencode) {
  const char* digits = (uuencode ? kUuencodeDigits : kBase64Digits).data();
  const auto byte_at = [&](size_t index) { return index < bytes.size() ? bytes[index] & 0xffU : 0; };
  const long start = output.byte_count();
  output.resize(start + (std::ssize(bytes) + 2) / 3 * 4);
  char* end = output.writable_bytes() + start;
  for (size_t index = 0; index < bytes.size(); index += 3) {
    const uint32_t group = byte_at(index) << 16 | byte_at(index + 1) << 8 | byte_at(index + 2);
    *end++ = digits[group >> 18];
    *end++ = digits[group >> 12 & 0x3f];
    *end++ = digits[group >> 6 & 0x3f];
    *end++ = digits[group & 0x3f];
  }
  const size_t padding = uuencode ? 0 : (3 - bytes.size() % 3) % 3;
  std::fill(end - padding, end, '=');
}

std::string encode_quoted_printable(std::string_view bytes, long line_length) {
  std::string text;
  long column = 0;
  for (const char byte : bytes) {
    if (byte == '\n') {
      text += column > 0 && (text.back() == ' ' || text.back() == '\t') ? "=\n\n" : "\n";
      column = 0;
    } else if (byte == '=' || byte == 0x7f || (byte < ' ' && byte != '\t')) {
      text += fmt::format("={:02X}", static_cast<uint8_t>(byte));
      column += 3;
    } else {
      text += byte;
      ++column;
    }
    if (column > line_length) {
      text += "=\n";
      column = 0;
    }
  }
  return column > 0 ? text + "=\n" : text;
}

// UTF-8 as first designed, which has room for 31 bits and allows surrogates.
std::string encode_wide_utf8(long code) {
  if (code < 0 || code > INT32_MAX) raise_error(classes.RangeError, "pack(U): value out of range");
  if (code < 0x80) return {static_cast<char>(code)};
  std::string bytes;
  for (; code > (0x3f >> bytes.size()); code >>= 6) bytes.insert(0, 1, static_cast<char>(0x80 | (code & 0x3f)));
  return static_cast<char>((0xff80 >> bytes.size()) | code) + bytes;
}

std::string encode_ber(Value integer) {
  if (integer_sign(integer) < 0) raise_error(classes.ArgumentError, "can't compress negative numbers");
  std::string bytes;
  unsigned pending = 0;
  int count = 0;
  for (const char byte : integer_to_bytes(integer)) {
    pending |= static_cast<uint8_t>(byte) << count;
    for (count += 8; count >= 7; count -= 7, pending >>= 7) bytes += static_cast<char>(pending | 0x80);
  }
  bytes += static_cast<char>(pending | 0x80);
  while (bytes.size() > 1 && bytes.back() == '\x80') bytes.pop_back();
  bytes[0] &= 0x7f;
  return {bytes.rbegin(), bytes.rend()};
}

class Packer {
 public:
  Packer(Array& items, String& output) : items_(items), output_(output) {}

  // False if there is no such directive.
  bool pack(const PackDirective& directive) {
    const long count = directive.count.value_or(1);
    switch (directive.type) {
      case 'a':
      case 'A':
      case 'Z': pack_text(directive); break;
      case 'b':
      case 'B': pack_digits(directive, 1); break;
      case 'h':
      case 'H': pack_digits(directive, 4); break;
      case 'm':
      case 'u': pack_lines(directive); break;
      case 'M': output_.append(encode_quoted_printable(stringify(next()).view(), count > 1 ? count : 72)); break;
      case 'x': pad(directive.star ? 0 : count, '\0'); break;
      case 'X': move_to(output_.byte_count() - (directive.star ? 0 : count)); break;
      case '@': move_to(directive.star ? 0 : count); break;
      case 'P': pack_pointer(directive); break;
      default:
        if (directive.size == 0 && directive.type != 'U' && directive.type != 'w' && directive.type != 'p') {
          return false;
        }
        for (long left = directive.star ? items_.size() - index_ : count; left > 0; --left) pack_item(directive);
    }
    return true;
  }

 private:
  Value next() {
    if (index_ >= items_.size()) raise_error(classes.ArgumentError, "too few arguments");
    return items_[index_++];
  }

  std::string_view next_text() {
    const Value item = next();
    return item.is_nil() ? "" : to_string(item).view();
  }

  void pad(long count, char filler) { append_repeated(output_, filler, count); }

  void move_to(long position) {
    if (position < 0) raise_error(classes.ArgumentError, "X outside of string");
    position > output_.byte_count() ? pad(position - output_.byte_count(), '\0') : output_.resize(position);
  }

  void pack_text(const PackDirective& directive) {
    const std::string_view text = next_text();
    const long width =
        directive.star ? std::ssize(text) + (directive.type == 'Z' ? 1 : 0) : directive.count.value_or(1);
    output_.append(text.substr(0, width));
    pad(std::max(0L, width - std::ssize(text)), directive.type == 'A' ? ' ' : '\0');
  }

  void pack_digits(const PackDirective& directive, int bits) {
    const std::string_view text = next_text();
    const long wanted = directive.star ? std::ssize(text) : directive.count.value_or(1);
    const long count = std::min(wanted, std::ssize(text));
    std::string bytes((count * bits + 7) / 8, '\0');
    for (long index = 0; index < count; ++index) {
      const int digit = (text[index] + (bits == 4 && is_letter(text[index]) ? 9 : 0)) & ((1 << bits) - 1);
      const long place = index * bits % 8;
      bytes[index * bits / 8] |= static_cast<char>(digit << (directive.type >= 'a' ? place : 8 - bits - place));
    }
    output_.append(bytes);
    pad(bits == 1 ? (wanted - count + 1) / 2 : (wanted + 1) / 2 - (count + 1) / 2, '\0');
  }

  void pack_lines(const PackDirective& directive) {
    const std::string text(to_string(next()).view());
    const bool uuencode = directive.type == 'u';
    const long count = directive.count.value_or(1);
    if (count == 0 && !uuencode) return append_sextets(output_, text, false);
    const long longest = uuencode ? 63 : count;
    const size_t width = count <= 2 ? 45 : std::min(count, longest) / 3 * 3;
    for (size_t start = 0; start < text.size(); start += width) {
      const std::string_view line = std::string_view(text).substr(start, width);
      if (uuencode) output_.append(std::string(1, static_cast<char>(' ' + line.size())));
      append_sextets(output_, line, uuencode);
      output_.append("\n");
    }
  }

  void append_word(uint64_t bits, int size, bool big_endian) {
    if (big_endian) bits = __builtin_bswap64(bits << (64 - 8 * size));
    output_.append({reinterpret_cast<const char*>(&bits), static_cast<size_t>(size)});
  }

  // The packed String remembers what it points at, which keeps that alive and lets `unpack` refuse other addresses.
  void pack_pointer(const PackDirective& directive) {
    const Value item = next();
    if (item.is_nil()) return append_word(0, sizeof(void*), false);
    String& target = String::make(to_string(item).view(), EncodingId::Binary);
    const long least = directive.star ? 0 : directive.count.value_or(1);
    if (directive.type == 'P' && target.byte_count() < least) {
      raise_error(classes.ArgumentError, "too short buffer for P({} for {})", target.byte_count(), least);
    }
    if (get_ivar(output_, "@__pointees"_sym).is_nil()) set_ivar(output_, "@__pointees"_sym, Array::make());
    get_ivar(output_, "@__pointees"_sym).as<Array>().push(target);
    append_word(reinterpret_cast<uintptr_t>(target.view().data()), sizeof(void*), false);
  }

  void pack_item(const PackDirective& directive) {
    if (directive.type == 'p') return pack_pointer(directive);
    const Value item = next();
    if (directive.is_float) {
      if (!is_kind_of(item, *classes.Numeric)) {
        raise_error(classes.TypeError, "can't convert {} into Float",
                    item.is_heap() ? class_name_of(item) : inspect(item));
      }
      const double number = to_double(item);
      const uint64_t bits =
          directive.size == 8 ? std::bit_cast<uint64_t>(number) : std::bit_cast<uint32_t>(static_cast<float>(number));
      return append_word(bits, directive.size, directive.big_endian);
    }
    const Value integer = item.is_fixnum() ? item : to_integer(item);
    if (directive.type == 'U') return output_.append(encode_wide_utf8(to_long(integer)));
    if (directive.type == 'w') return output_.append(encode_ber(integer));
    append_word(integer.is_fixnum() ? integer.as_fixnum() : integer_low_word(integer), directive.size,
                directive.big_endian);
  }

  Array& items_;
  String& output_;
  long index_ = 0;
};

String& pack(Array& self, String& layout, Keywords keywords) {
  keywords.allow_only({"buffer"_sym});
  const Value buffer = keywords.get("buffer"_sym);
  const bool has_buffer = !buffer.is_unset() && !buffer.is_nil();
  if (has_buffer && !buffer.is<String>()) {
    raise_error(classes.TypeError, "buffer must be String, not {}", class_name_of(buffer));
  }
  String& output = has_buffer ? buffer.as<String>() : String::with_capacity(self.size() + 16, EncodingId::Binary);
  check_writable(output);
  check_ascii_compatible(layout);
  const long layout_size = layout.byte_count();
  Packer packer(self, output);
  PackTemplate directives(layout.view(), "pack");
  EncodingId encoding = EncodingId::UsAscii;
  while (const std::optional<PackDirective> directive = directives.next()) {
    if (layout.byte_count() != layout_size) raise_error(classes.RuntimeError, "format string modified");
    const char type = directive->type;
    if (encoding != EncodingId::Binary && type != 'm' && type != 'M' && type != 'u') {
      encoding = type == 'U' ? EncodingId::Utf8 : EncodingId::Binary;
    }
    if (!packer.pack(*directive)) directives.raise_unknown(type);
  }
  if (encoding != EncodingId::Binary) output.set_encoding(encoding);
  return output;
}

}  // namespace

void define_pack() { ClassBuilder(classes.Array).method("pack", pack); }

}  // namespace rvm
