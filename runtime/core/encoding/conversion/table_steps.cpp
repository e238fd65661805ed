// Steps between UTF-8 and the encodings that have a table.
#include <bit>

#include "runtime/core/encoding/conversion/charset.h"
#include "runtime/core/encoding/conversion/step.h"

namespace rvm::conversion {
namespace {

// Conversions draw a few lines differently from String#valid_encoding?.
inline Reading read_code(std::string_view input, EncodingId encoding) {
  const auto lead = static_cast<uint8_t>(input[0]);
  const EncodingFamily family = family_of(encoding);
  if (family == EncodingFamily::SingleByte) return {1};
  const bool is_high_pair = input.size() > 1 && static_cast<uint8_t>(input[1]) - 0xa1U <= 0xfc - 0xa1;
  const bool leads_pair = family == EncodingFamily::ShiftJis ? lead > 0x80 && lead < 0xa0 : lead > 0xa0 && lead < 0xff;
  if (is_high_pair && leads_pair && family != EncodingFamily::Ascii) return {2};
  if ((family == EncodingFamily::Cp949 && lead == 0x80) || (encoding == kCp51932 && lead == 0x8f)) return invalid(1);
  if (family != EncodingFamily::Big5 || lead == 0x80 || lead > 0xa0) return read_character(input, encoding);
  return read_character(std::string("\xa1").append(input.substr(1, 1)), encoding);
}

class TableDecoder : public CharacterStep<TableDecoder, true> {
 public:
  // Without a Charset there is only ASCII.
  TableDecoder(EncodingId encoding, Charset* charset) : encoding_(encoding), charset_(charset) {}

  Reading convert(std::string_view input, std::string& output) {
    const Reading reading = read_code(input, encoding_);
    if (reading.problem != Problem::None) return reading;
    uint32_t code = 0;
    for (const char byte : input.substr(0, reading.length)) code = code << 8 | static_cast<uint8_t>(byte);
    const uint32_t unicode = charset_ != nullptr ? charset_->decode(code) : Charset::kUndefined;
    if (unicode == Charset::kUndefined) return undefined(reading.length);
    append_utf8(output, unicode);
    return reading;
  }

 private:
  EncodingId encoding_;
  Charset* charset_;
};

class TableEncoder : public CharacterStep<TableEncoder, true> {
 public:
  explicit TableEncoder(Charset* charset) : charset_(charset) {}

  Reading convert(std::string_view input, std::string& output) {
    const Character character = decode_multibyte(input, EncodingId::Utf8);
    if (!character.valid) return read_character(input, EncodingId::Utf8);
    const uint32_t code = charset_ != nullptr ? charset_->encode(character.code) : Charset::kUndefined;
    if (code == Charset::kUndefined) return undefined(character.length);
    for (int shift = (static_cast<int>(std::bit_width(code | 1)) - 1) & ~7; shift >= 0; shift -= 8) {
      output += static_cast<char>(code >> shift);
    }
    return {character.length};
  }

 private:
  Charset* charset_;
};

// IBM037 has the characters of ISO-8859-1 in another order.
class Ebcdic : public CharacterStep<Ebcdic> {
 public:
  Ebcdic(Charset& charset, bool decodes) : charset_(charset), decodes_(decodes) {}

  Reading convert(std::string_view input, std::string& output) {
    const auto byte = static_cast<uint8_t>(input[0]);
    output += static_cast<char>(decodes_ ? charset_.decode(byte) : charset_.encode(byte));
    return {1};
  }

 private:
  Charset& charset_;
  bool decodes_;
};

}  // namespace

Reading read_character(std::string_view input, EncodingId encoding) {
  const int length = valid_character_length(input, encoding);
  if (length > 0) return {length};
  if (length == kIncompleteCharacter) return kIncomplete;
  int begun = 0;
  while (valid_character_length(input.substr(0, begun + 1), encoding) == kIncompleteCharacter) ++begun;
  return begun == 0 ? invalid(1) : invalid(begun, 1);
}

std::unique_ptr<Step> table_step(EncodingId from, EncodingId to) {
  if (from == kIbm037 || to == kIbm037) {
    Charset* charset = Charset::find(kIbm037);
    return charset != nullptr ? std::make_unique<Ebcdic>(*charset, from == kIbm037) : nullptr;
  }
  const EncodingId encoding = to == EncodingId::Utf8 ? from : to;
  Charset* charset = Charset::find(encoding);
  if (charset == nullptr && encoding != EncodingId::Binary && encoding != EncodingId::UsAscii) return nullptr;
  if (to == EncodingId::Utf8) return std::make_unique<TableDecoder>(from, charset);
  return std::make_unique<TableEncoder>(charset);
}

}  // namespace rvm::conversion
