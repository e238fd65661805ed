// Steps between UTF-8 and the other forms of Unicode.
#include <utf8proc.h>

#include "runtime/core/encoding/ages.h"
#include "runtime/core/encoding/conversion/step.h"

namespace rvm::conversion {
namespace {

constexpr uint32_t kByteOrderMark = 0xfeff;

// UTF-16 and UTF-32.
struct WideForm {
  explicit WideForm(EncodingId encoding)
      : width(encoding == kUtf16 || encoding == kUtf16Be || encoding == kUtf16Le ? 2 : 4),
        big_endian(encoding != kUtf16Le && encoding != kUtf32Le),
        lacks_mark(is_dummy(encoding)) {}

  int shift(int index) const { return 8 * (big_endian ? width - 1 - index : index); }

  uint32_t read(std::string_view bytes) const {
    uint32_t unit = 0;
    for (int index = 0; index < width; ++index) unit |= uint32_t{static_cast<uint8_t>(bytes[index])} << shift(index);
    return unit;
  }

  void write(uint32_t unit, std::string& output) const {
    for (int index = 0; index < width; ++index) output += static_cast<char>(unit >> shift(index));
  }

  int width;
  bool big_endian;
  bool lacks_mark;  // The text has yet to begin with a byte order mark.
};

class WideDecoder : public CharacterStep<WideDecoder> {
 public:
  explicit WideDecoder(EncodingId encoding) : form_(encoding) {}

  Reading convert(std::string_view input, std::string& output) {
    if (std::ssize(input) < form_.width) return kIncomplete;
    if (form_.lacks_mark) return read_mark(input);
    const uint32_t unit = form_.read(input);
    if (form_.width == 2 && is_high_surrogate(unit)) return read_pair(unit, input.substr(2), output);
    if (!is_scalar_value(unit)) return invalid(form_.width);
    append_utf8(output, unit);
    return {form_.width};
  }

 private:
  Reading read_mark(std::string_view input) {
    form_.big_endian = input[0] != '\xff';
    if (form_.read(input) != kByteOrderMark) return invalid(form_.width);
    form_.lacks_mark = false;
    return {form_.width};
  }

  Reading read_pair(uint32_t high, std::string_view rest, std::string& output) const {
    const int deciding = form_.big_endian ? 0 : 1;
    if (std::ssize(rest) > deciding && (rest[deciding] & 0xfc) != 0xdc) return invalid(2, deciding + 1);
    if (rest.size() < 2) return kIncomplete;
    append_utf8(output, join_surrogates(high, form_.read(rest)));
    return {4};
  }

  WideForm form_;
};

class WideEncoder : public CharacterStep<WideEncoder> {
 public:
  explicit WideEncoder(EncodingId encoding) : form_(encoding) {}

  Reading convert(std::string_view input, std::string& output) {
    const Character character = decode_character(input, EncodingId::Utf8);
    if (!character.valid) return read_character(input, EncodingId::Utf8);
    if (std::exchange(form_.lacks_mark, false)) form_.write(kByteOrderMark, output);
    const bool is_pair = form_.width == 2 && character.code > 0xffff;
    if (is_pair) form_.write(high_surrogate(character.code), output);
    form_.write(is_pair ? low_surrogate(character.code) : character.code, output);
    return {character.length};
  }

 private:
  WideForm form_;
};

class Recoder : public CharacterStep<Recoder, true> {
 public:
  Recoder(EncodingId from, EncodingId to) : from_(from), to_(to) {}

  Reading convert(std::string_view input, std::string& output) {
    const Character character = decode_multibyte(input, from_);
    if (!character.valid) return read_character(input, from_);
    output += encode_code_point(character.code, to_);
    return {character.length};
  }

 private:
  EncodingId from_;
  EncodingId to_;
};

// The Mac's file system decomposes by Unicode 3.2. It spares symbols, ideographs, and a few Greek letters.
bool is_decomposed_on_mac(uint32_t code) {
  constexpr std::u32string_view kGreek =
      U"\u0390\u03b0\u1f71\u1f73\u1f75\u1f77\u1f79\u1f7b\u1f7d\u1fbb\u1fc9\u1fcb\u1fdb\u1feb\u1fee\u1ff9\u1ffb";
  if ((code >= 0x2000 && code <= 0x2fff) || (code >= 0xf900 && code <= 0xfaff) || code > 0xffff) return false;
  return kGreek.find(code) == std::u32string_view::npos && is_assigned_by(code, 32);
}

class MacDecomposer : public CharacterStep<MacDecomposer, true> {
 public:
  Reading convert(std::string_view input, std::string& output) {
    const Character character = decode_multibyte(input, EncodingId::Utf8);
    if (!character.valid) return read_character(input, EncodingId::Utf8);
    int32_t parts[4] = {static_cast<int32_t>(character.code)};
    const long count = is_decomposed_on_mac(character.code)
                           ? utf8proc_decompose_char(parts[0], parts, std::size(parts), UTF8PROC_DECOMPOSE, nullptr)
                           : 1;
    for (const int32_t part : std::span(parts, count)) append_utf8(output, part);
    return {character.length};
  }
};

class MacComposer : public CharacterStep<MacComposer> {
 public:
  Reading convert(std::string_view input, std::string& output) {
    const Character character = decode_character(input, EncodingId::Utf8);
    if (!character.valid) {
      const Reading reading = read_character(input, EncodingId::Utf8);
      if (reading.problem == Problem::Invalid) flush(output);
      return reading;
    }
    int32_t pair[] = {held_, static_cast<int32_t>(character.code)};
    const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    const bool joins = held_ >= 0 && character.code >= 0x300 && utf8proc_normalize_utf32(pair, 2, options) == 1 &&
                       is_decomposed_on_mac(pair[0]);
    if (!joins) flush(output);
    held_ = joins ? pair[0] : static_cast<int32_t>(character.code);
    return {character.length};
  }

  void flush(std::string& output) override {
    if (held_ >= 0) append_utf8(output, std::exchange(held_, -1));
  }

 private:
  int32_t held_ = -1;
};

}  // namespace

std::unique_ptr<Step> unicode_step(EncodingId from, EncodingId to) {
  const auto is_wide = [](EncodingId encoding) { return encoding >= kUtf16Be && encoding <= kUtf32; };
  if (is_wide(from)) return std::make_unique<WideDecoder>(from);
  if (is_wide(to)) return std::make_unique<WideEncoder>(to);
  if (from == kUtf8Mac) return std::make_unique<MacComposer>();
  if (to == kUtf8Mac) return std::make_unique<MacDecomposer>();
  return from == kCesu8 || to == kCesu8 ? std::make_unique<Recoder>(from, to) : nullptr;
}

}  // namespace rvm::conversion
