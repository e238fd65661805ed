// Steps between the Japanese encodings, which arrange the same rows and cells of JIS X 0208 in different ways.
#include <utf8proc.h>

#include "runtime/core/encoding/conversion/charset.h"
#include "runtime/core/encoding/conversion/step.h"

namespace rvm::conversion {
namespace {

constexpr char kEscape = '\x1b';
constexpr char kShiftOut = '\x0e';
constexpr char kShiftIn = '\x0f';
constexpr char kKanaLead = '\x8e';  // In EUC-JP, before a half-width katakana.
// In stateless-ISO-2022-JP, before a character from the 1978 or the 1983 edition.
constexpr char kOldKanjiLead = '\x90';
constexpr char kKanjiLead = '\x92';

bool is_shift(char byte) { return byte == kEscape || byte == kShiftOut || byte == kShiftIn; }
bool is_graphic(char byte) { return byte > ' ' && byte < 0x7f; }
bool is_high_graphic(char byte) { return byte < 0 && is_graphic(static_cast<char>(byte & 0x7f)); }
bool is_half_width_kana(char byte) { return byte >= '\xa1' && byte <= '\xdf'; }

class EucToShiftJis : public CharacterStep<EucToShiftJis, true> {
 public:
  Reading convert(std::string_view input, std::string& output) {
    const Reading reading = read_character(input, kEucJp);
    if (reading.problem != Problem::None) return reading;
    if (input[0] == kKanaLead && is_half_width_kana(input[1])) {
      output += input[1];
      return reading;
    }
    if (!is_high_graphic(input[0])) return undefined(reading.length);
    const int row = (input[0] & 0x7f) - 0x21;
    const int cell = (input[1] & 0x7f) - 0x21 + row % 2 * 94;
    output += static_cast<char>(row / 2 + (row < 62 ? 0x81 : 0xc1));
    output += static_cast<char>(cell + (cell < 63 ? 0x40 : 0x41));
    return reading;
  }
};

class ShiftJisToEuc : public CharacterStep<ShiftJisToEuc, true> {
 public:
  Reading convert(std::string_view input, std::string& output) {
    const Reading reading = read_character(input, kShiftJis);
    if (reading.problem != Problem::None) return reading;
    if (reading.length == 1) {
      output += {kKanaLead, input[0]};
      return reading;
    }
    const auto lead = static_cast<uint8_t>(input[0]);
    const auto trail = static_cast<uint8_t>(input[1]);
    if (lead >= 0xf0) return undefined(2);
    const int cell = trail - (trail < 0x80 ? 0x40 : 0x41);
    output += static_cast<char>(0xa1 + 2 * (lead - (lead < 0xe0 ? 0x81 : 0xc1)) + cell / 94);
    output += static_cast<char>(0xa1 + cell % 94);
    return reading;
  }
};

class EucToStateless : public CharacterStep<EucToStateless> {
 public:
  Reading convert(std::string_view input, std::string& output) {
    const Reading reading = read_character(input, kEucJp);
    if (reading.problem != Problem::None) return reading;
    if (reading.length == 1 ? is_shift(input[0]) : !is_high_graphic(input[0])) return undefined(reading.length);
    if (reading.length == 2) output += kKanjiLead;
    output += input.substr(0, reading.length);
    return reading;
  }
};

Reading read_stateless(std::string_view input) {
  if (input[0] >= 0) return is_shift(input[0]) ? invalid(1) : Reading{1};
  if (input[0] != kOldKanjiLead && input[0] != kKanjiLead) return invalid(1);
  for (int index = 1; index < 3; ++index) {
    if (index == std::ssize(input)) return kIncomplete;
    if (!is_high_graphic(input[index])) return invalid(index, 1);
  }
  return {3};
}

class StatelessToEuc : public CharacterStep<StatelessToEuc> {
 public:
  Reading convert(std::string_view input, std::string& output) {
    const Reading reading = read_stateless(input);
    if (reading.problem == Problem::None) output += reading.length == 1 ? input.substr(0, 1) : input.substr(1, 2);
    return reading;
  }
};

// The sets of characters between which ISO-2022-JP switches, and the escape sequences that choose them.
enum class Set : uint8_t { Ascii, OldKanji, Kanji, Kana };
constexpr std::pair<std::string_view, Set> kEscapes[] = {{"\x1b(B", Set::Ascii},
                                                         {"\x1b$@", Set::OldKanji},
                                                         {"\x1b$B", Set::Kanji},
                                                         {"\x1b(I", Set::Kana},
                                                         {"\x1b(J", Set::Ascii}};

// From ISO-2022-JP to its stateless form, or from Microsoft's variants, which also have kana, to CP51932.
class EscapeReader : public CharacterStep<EscapeReader> {
 public:
  explicit EscapeReader(bool microsoft) : microsoft_(microsoft) {}

  Reading convert(std::string_view input, std::string& output) {
    const char byte = input[0];
    if (byte == kEscape) return read_escape(input);
    if (microsoft_ && is_shift(byte)) {
      set_ = byte == kShiftOut ? Set::Kana : Set::Ascii;
      return {1};
    }
    if (set_ == Set::Kanji || set_ == Set::OldKanji) return read_kanji(input, output);
    if (microsoft_ && (set_ == Set::Kana || byte < 0)) {
      const auto kana = static_cast<char>(byte | 0x80);
      if (!is_half_width_kana(kana)) return invalid(1);
      output += {kKanaLead, kana};
      return {1};
    }
    if (byte < 0 || is_shift(byte)) return invalid(1);
    output += byte;
    return {1};
  }

 private:
  Reading read_escape(std::string_view input) {
    if (input.size() > 1 && input[1] != '(' && input[1] != '$') return invalid(1, 1);
    if (input.size() < 3) return kIncomplete;
    for (const auto& [escape, set] : kEscapes) {
      if (!input.starts_with(escape) || (set == Set::Kana && !microsoft_)) continue;
      set_ = set;
      return {3};
    }
    return invalid(2, 1);
  }

  Reading read_kanji(std::string_view input, std::string& output) const {
    if (!is_graphic(input[0]) || (microsoft_ && is_among(input[0], ")*+,./uvwx}~"))) return invalid(1);
    if (input.size() < 2) return kIncomplete;
    if (!is_graphic(input[1])) return invalid(1, 1);
    if (!microsoft_) output += set_ == Set::Kanji ? kKanjiLead : kOldKanjiLead;
    output += {static_cast<char>(input[0] | 0x80), static_cast<char>(input[1] | 0x80)};
    return {2};
  }

  bool microsoft_;
  Set set_ = Set::Ascii;
};

// The reverse. CP50220 has no half-width katakana, and writes full-width ones for them.
class EscapeWriter : public CharacterStep<EscapeWriter> {
 public:
  explicit EscapeWriter(EncodingId encoding) : encoding_(encoding) {}

  Reading convert(std::string_view input, std::string& output) {
    const Reading reading = encoding_ == kIso2022Jp ? read_stateless(input) : read_character(input, kCp51932);
    if (reading.problem != Problem::None) return reading;
    if (encoding_ != kIso2022Jp && reading.length == 3) return invalid(1);
    if (is_shift(input[0])) return undefined(1);
    if (encoding_ == kCp50220 && input[0] == kKanaLead && is_half_width_kana(input[1])) {
      widen(input[1], output);
      return reading;
    }
    flush(output);
    if (reading.length == 1) {
      write(Set::Ascii, input.substr(0, 1), output);
    } else if (input[0] == kKanaLead) {
      write(Set::Kana, input.substr(1, 1), output);
    } else {
      write(input[0] == kOldKanjiLead ? Set::OldKanji : Set::Kanji, input.substr(reading.length - 2, 2), output);
    }
    return reading;
  }

  void flush(std::string& output) override {
    if (held_ == 0) return;
    const uint32_t code = Charset::find(kCp51932)->encode(std::exchange(held_, 0));
    write(Set::Kanji, std::string{static_cast<char>(code >> 8), static_cast<char>(code)}, output);
  }

  void finish(std::string& output) override {
    flush(output);
    write(Set::Ascii, "", output);
  }

 private:
  void write(Set set, std::string_view bytes, std::string& output) {
    if (std::exchange(set_, set) != set) output += kEscapes[static_cast<int>(set)].first;
    for (const char byte : bytes) output += static_cast<char>(byte & 0x7f);
  }

  // A voicing mark joins the kana before it, from カ to ホ.
  void widen(char kana, std::string& output) {
    constexpr int32_t kFirstHalfWidth = 0xff61;
    constexpr int32_t kFirstCombiningMark = 0x3099;
    int32_t pair[] = {held_, 0};
    const auto options = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT);
    utf8proc_decompose_char(kFirstHalfWidth + (kana - '\xa1'), &pair[1], 1, options, nullptr);
    const int32_t wide = pair[1];
    const bool is_mark = wide == kFirstCombiningMark || wide == kFirstCombiningMark + 1;
    const bool takes_mark = held_ >= int32_t{U'カ'} && held_ <= int32_t{U'ホ'};
    if (is_mark && takes_mark && utf8proc_normalize_utf32(pair, 2, UTF8PROC_COMPOSE) == 1) {
      held_ = pair[0];
      return flush(output);
    }
    flush(output);
    held_ = is_mark ? wide + 2 : wide;
  }

  EncodingId encoding_;
  Set set_ = Set::Ascii;
  int32_t held_ = 0;  // In Unicode.
};

}  // namespace

std::unique_ptr<Step> japanese_step(EncodingId from, EncodingId to) {
  const auto has_escapes = [](EncodingId encoding) {
    return encoding == kIso2022Jp || ((encoding == kCp50220 || encoding == kCp50221) && Charset::find(kCp51932));
  };
  if (has_escapes(from)) return std::make_unique<EscapeReader>(from != kIso2022Jp);
  if (has_escapes(to)) return std::make_unique<EscapeWriter>(to);
  if (from == kEucJp && to == kShiftJis) return std::make_unique<EucToShiftJis>();
  if (from == kShiftJis && to == kEucJp) return std::make_unique<ShiftJisToEuc>();
  if (to == kStatelessIso2022Jp) return std::make_unique<EucToStateless>();
  return from == kStatelessIso2022Jp ? std::make_unique<StatelessToEuc>() : nullptr;
}

}  // namespace rvm::conversion
