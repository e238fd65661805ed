// The dialects differ in that Oniguruma's \w, \d and \s match beyond ASCII, it has no \u{...}, and it spells the
// options (?a), (?d) and (?u) differently.
#include "runtime/core/text/pattern.h"

#include <strings.h>
#include <vector>

#include "runtime/core/text/ages.h"
#include "runtime/core/text/text.h"

namespace rvm {
namespace {

class Translator {
 public:
  Translator(std::string_view source, EncodingId encoding, PatternSettings settings)
      : rest_(source),
        encoding_(encoding),
        settings_(settings),
        groups_{{settings.extended, settings.ignores_case, false, false}} {}

  Pattern run() {
    while (!rest_.empty() && pattern_.error.empty()) step();
    if (has_property_ && !pattern_.needed_encoding) pattern_.needed_encoding = encoding_;
    return std::move(pattern_);
  }

 private:
  struct Options {
    bool extended;
    bool ignores_case;
    bool unicode;
    bool wrapped;
  };

  int fail(const char* message) {
    if (pattern_.error.empty()) pattern_.error = message;
    return 0;
  }
  void copy(size_t count) {
    pattern_.text += rest_.substr(0, count);
    skip(count);
  }
  void skip(size_t count) { rest_.remove_prefix(std::min(count, rest_.size())); }
  bool accept(std::string_view text) {
    const bool found = rest_.starts_with(text);
    if (found) skip(text.size());
    return found;
  }
  void need(EncodingId encoding, const char* conflict) {
    if (pattern_.needed_encoding.value_or(encoding) != encoding) fail(conflict);
    pattern_.needed_encoding = encoding;
  }

  void step() {
    const char next = rest_[0];
    if (next < 0 || !is_ascii_compatible(encoding_)) return copy_multibyte();
    if (next == '\\') return translate_escape();
    if (next == '[') return open_class();
    if (class_depth_ > 0) {
      if (next == ']') --class_depth_;
      return copy(1);
    }
    if (next == '#' && groups_.back().extended) return skip(rest_.find('\n'));
    if (next == '(') return open_group();
    if (next == '^' || next == '$') return copy_assertion(1);
    if (next == ')') close_group();
    copy(1);
  }

  void copy_assertion(size_t length) {
    if (settings_.wraps_assertions) pattern_.text += "(?>";
    copy(length);
    if (settings_.wraps_assertions) pattern_.text += ")";
  }

  void close_group() {
    if (groups_.size() == 1) return;
    if (groups_.back().wrapped) pattern_.text += ")";
    groups_.pop_back();
  }

  void copy_multibyte() {
    const int length = valid_character_length(rest_, encoding_);
    if (length <= 0) fail("invalid multibyte character");
    need(encoding_, "non ASCII character in UTF-8 regexp");
    copy(length);
  }

  void open_class() {
    // Oniguruma counts these nine as symbols, and not as punctuation too.
    if (class_depth_ > 0 && !settings_.for_ascii &&
        (rest_.starts_with("[:punct:]") || rest_.starts_with("[:^punct:]"))) {
      pattern_.text += fmt::format("[{}[:punct:]$+<=>^`|~]", rest_[2] == '^' ? "^" : "");
      return skip(rest_.find(']') + 1);
    }
    ++class_depth_;
    copy(rest_.starts_with("[^") ? 2 : 1);
    if (rest_.starts_with(']')) copy(1);
  }

  void open_group() {
    if (accept("(?#")) {
      while (!rest_.empty() && rest_[0] != ')') skip(rest_[0] == '\\' ? 2 : 1);
      pattern_.text += accept(")") ? "(?#)" : "(?#";
      return;
    }
    const auto opens_with = [&](std::string_view opening) { return rest_.starts_with(opening); };
    const bool looks_around = opens_with("(?=") || opens_with("(?!") || opens_with("(?<=") || opens_with("(?<!");
    groups_.push_back(groups_.back());
    groups_.back().wrapped = looks_around && settings_.wraps_assertions;
    if (groups_.back().wrapped) pattern_.text += "(?>";
    if (opens_with("(?(") && rest_.size() > 3 && is_letter(rest_[3])) fail("invalid conditional pattern");
    const size_t end = rest_.starts_with("(?") ? rest_.find_first_not_of("imxadu-", 2) : 0;
    if (end == std::string_view::npos || end == 0) return copy(1);
    if (end == 2 && is_among(rest_[end], "WDSPCILy")) fail("undefined group option");
    if (end == 2 || (rest_[end] != ':' && rest_[end] != ')')) return copy(1);
    translate_options(rest_.substr(2, end - 2));
    if (rest_[end] == ')') {
      groups_.back().wrapped = groups_.end()[-2].wrapped;
      groups_.erase(groups_.end() - 2);
    }
    skip(end);
    copy(1);
  }

  void translate_options(std::string_view letters) {
    std::string on;
    std::string off;
    bool negative = false;
    for (const char letter : letters) {
      if (letter == '-') {
        negative = true;
      } else if (letter == 'a' || letter == 'd' || letter == 'u') {
        if (negative) fail("undefined group option");
        groups_.back().unicode = letter == 'u';
        (letter == 'a' ? on : off) += 'P';
      } else {
        if (letter == 'x') groups_.back().extended = !negative;
        if (letter == 'i') groups_.back().ignores_case = !negative;
        (negative ? off : on) += letter;
      }
    }
    pattern_.text += "(?" + on + "-" + off;
  }

  void translate_escape() {
    if (rest_.size() == 1) return static_cast<void>(fail("too short escape sequence"));
    const char letter = rest_[1];
    if (accept("\\u")) return translate_unicode();
    const bool high_octal =
        rest_.size() > 3 && (letter == '2' || letter == '3') && is_octal(rest_[2]) && is_octal(rest_[3]);
    if (high_octal || is_among(letter, "0xcCM")) return translate_bytes();
    if (letter == 'p' || letter == 'P') has_property_ = true;
    if (translate_age(letter) || translate_shorthand(letter)) return;
    if (class_depth_ == 0 && is_among(letter, "AzZbBGK")) return copy_assertion(2);
    // These mean nothing special in Ruby.
    if (letter < 0 || letter == 'y' || letter == 'Y' || letter == 'N' || letter == 'O' || letter == 'o') return skip(1);
    copy(2);
  }

  bool translate_age(char letter) {
    if ((letter != 'p' && letter != 'P') || encoding_ != EncodingId::Utf8 || !rest_.substr(2).starts_with('{')) {
      return false;
    }
    const size_t end = rest_.find('}');
    std::string_view name = rest_.substr(3, end - 3);
    const bool has_caret = name.starts_with('^');
    name.remove_prefix(has_caret ? 1 : 0);
    constexpr std::string_view kKey = "age=";
    if (end == rest_.npos || name.size() < kKey.size() || strncasecmp(name.data(), kKey.data(), kKey.size()) != 0) {
      return false;
    }
    const std::string members = characters_of_age(name.substr(kKey.size()), has_caret != (letter == 'P'));
    if (members.empty()) return false;
    pattern_.text += fmt::format("[{}]", members);
    skip(end + 1);
    return true;
  }

  static const char* members_of(char shorthand) {
    if (shorthand == 'w') return "0-9A-Z_a-z";
    if (shorthand == 'd') return "0-9";
    return shorthand == 's' ? "\\t-\\r\\x20" : nullptr;
  }

  bool translate_shorthand(char letter) {
    const char lower = static_cast<char>(letter | 0x20);
    const char* members = members_of(lower);
    if (members == nullptr) return false;
    if (settings_.for_ascii || groups_.back().unicode) {
      copy(2);
    } else if (class_depth_ == 0) {
      pattern_.text += fmt::format("(?-i:[{}{}])", letter == lower ? "" : "^", members);
      skip(2);
    } else {
      // With case ignored, a set that had the long s or the Kelvin sign would take in s and k.
      const bool would_fold = letter == 'W' && groups_.back().ignores_case && encoding_ == EncodingId::Utf8;
      pattern_.text += fmt::format("[{}{}{}]", letter == lower ? "" : "^", members, would_fold ? "\u017F\u212A" : "");
      skip(2);
    }
    if (class_depth_ > 0 && accept("-")) pattern_.text += "\\-";
    return true;
  }

  static bool is_octal(char digit) { return digit >= '0' && digit <= '7'; }

  // -1 unless there are at least `least` digits.
  long read_number(int base, int least, int most) {
    long number = 0;
    int count = 0;
    for (; count < most && !rest_.empty(); ++count, skip(1)) {
      const int digit = hex_digit_value(rest_[0]);
      if (digit < 0 || digit >= base) break;
      number = number * base + digit;
    }
    return count < least ? -1 : number;
  }

  int read_escaped_byte() {
    if (!accept("\\") || rest_.empty()) return fail("too short escaped multibyte character");
    if (is_octal(rest_[0])) return static_cast<int>(read_number(8, 1, 3));
    if (accept("x")) {
      const long byte = read_number(16, 1, 2);
      return byte < 0 ? fail("invalid hex escape") : static_cast<int>(byte);
    }
    const bool meta = accept("M-");
    if (meta || accept("C-") || accept("c")) {
      if (rest_.empty() || rest_[0] < 0) return fail(meta ? "too short meta escape" : "too short escape sequence");
      int byte = rest_[0];
      if (byte == '\\') {
        byte = read_escaped_byte();
      } else {
        skip(1);
      }
      if (meta) return byte | 0x80;
      return byte == '?' ? 0x7f : byte & 0x9f;
    }
    const size_t simple = std::string_view("\\abtnvfre").find(rest_[0]);
    if (simple == std::string_view::npos) {
      return fail(rest_[0] == 'M' || rest_[0] == 'C' ? "too short escape sequence" : "unexpected escape sequence");
    }
    skip(1);
    return "\\\a\b\t\n\v\f\r\x1b"[simple];
  }

  void translate_bytes() {
    std::string bytes(1, static_cast<char>(read_escaped_byte()));
    if (bytes[0] >= 0) return append_ascii_escape(bytes[0]);
    const EncodingId encoding = encoding_ == EncodingId::UsAscii ? EncodingId::Binary : encoding_;
    while (valid_character_length(bytes, encoding) == kIncompleteCharacter && pattern_.error.empty()) {
      bytes += static_cast<char>(read_escaped_byte());
    }
    if (valid_character_length(bytes, encoding) <= 0) fail("invalid multibyte escape");
    need(encoding, "escaped non ASCII character in UTF-8 regexp");
    pattern_.text += bytes;
  }

  void append_ascii_escape(long code) { pattern_.text += fmt::format("\\x{:02X}", code); }

  void append_unicode(long code, const char* malformed) {
    if (code < 0) return static_cast<void>(fail(malformed));
    if (code < 0x80) return append_ascii_escape(code);
    const std::string bytes = code > UINT32_MAX ? "" : encode_code_point(static_cast<uint32_t>(code), EncodingId::Utf8);
    if (bytes.empty()) fail("invalid Unicode range");
    need(EncodingId::Utf8, "UTF-8 character in non UTF-8 regexp");
    pattern_.text += bytes;
  }

  void translate_unicode() {
    if (!accept("{")) return append_unicode(read_number(16, 4, 4), "invalid Unicode escape");
    const auto skip_spaces = [&] { skip(rest_.find_first_not_of(" \t\n\v\f\r")); };
    skip_spaces();
    do {
      append_unicode(read_number(16, 1, 12), "invalid Unicode list");
      skip_spaces();
    } while (!accept("}") && pattern_.error.empty());
  }

  std::string_view rest_;
  EncodingId encoding_;
  PatternSettings settings_;
  std::vector<Options> groups_;
  int class_depth_ = 0;
  bool has_property_ = false;
  Pattern pattern_;
};

}  // namespace

Pattern translate_pattern(std::string_view source, EncodingId encoding, PatternSettings settings) {
  return Translator(source, encoding, settings).run();
}

}  // namespace rvm
