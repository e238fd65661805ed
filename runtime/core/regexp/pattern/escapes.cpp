#include "runtime/core/regexp/pattern/escapes.h"

#include "runtime/core/encoding/text.h"

namespace rvm::pattern {
namespace {

// It follows classes, groups and options only to know what is a comment, in which a backslash means nothing.
class Normaliser {
 public:
  Normaliser(std::string_view source, EncodingId encoding, bool extended)
      : rest_(source), encoding_(encoding), extended_(1, extended) {
    result_.text.reserve(source.size());
  }

  Normalised run() {
    while (!rest_.empty()) step();
    if (has_property_ && !result_.needed_encoding) result_.needed_encoding = encoding_;
    return std::move(result_);
  }

 private:
  [[noreturn]] static void fail(const char* message) { throw Malformed{message}; }
  void copy(size_t count) {
    result_.text += rest_.substr(0, count);
    skip(count);
  }
  void skip(size_t count) { rest_.remove_prefix(std::min(count, rest_.size())); }
  bool accept(std::string_view text) {
    const bool found = rest_.starts_with(text);
    if (found) skip(text.size());
    return found;
  }
  void need(EncodingId encoding, const char* conflict) {
    if (result_.needed_encoding.value_or(encoding) != encoding) fail(conflict);
    result_.needed_encoding = encoding;
  }

  void step() {
    const char next = rest_[0];
    if (next < 0 || !is_ascii_compatible(encoding_)) return copy_character();
    if (next == '\\') return read_escape();
    if (next == '[') return open_class();
    if (class_depth_ > 0) {
      if (next == ']') --class_depth_;
      return copy(1);
    }
    if (next == '#' && extended_.back()) return copy_comment('\n');
    if (rest_.starts_with("(?#")) return copy_comment(')');
    if (next == '(') return open_group();
    if (next == ')' && extended_.size() > 1) extended_.pop_back();
    copy(1);
  }

  void copy_character() {
    if (rest_[0] >= 0 && is_ascii_compatible(encoding_)) return copy(1);
    const int length = valid_character_length(rest_, encoding_);
    if (length <= 0) fail("invalid multibyte character");
    need(encoding_, "non ASCII character in UTF-8 regexp");
    copy(length);
  }

  void copy_comment(char closing) {
    while (!rest_.empty() && rest_[0] != closing) {
      if (closing == ')' && rest_[0] == '\\' && rest_.size() > 1) copy(1);
      copy_character();
    }
    copy(1);
  }

  void open_class() {
    ++class_depth_;
    copy(rest_.starts_with("[^") ? 2 : 1);
    if (rest_.starts_with(']')) copy(1);
  }

  void open_group() {
    const size_t end = rest_.starts_with("(?") ? rest_.find_first_not_of("imxadu-", 2) : std::string_view::npos;
    const bool has_options = end != std::string_view::npos && (rest_[end] == ':' || rest_[end] == ')');
    const std::string_view opening = rest_.substr(0, has_options ? end + 1 : 1);
    if (!opening.ends_with(')')) extended_.push_back(extended_.back());
    if (is_among('x', opening)) extended_.back() = opening.rfind('x') < opening.find('-');
    copy(opening.size());
  }

  void read_escape() {
    if (rest_.size() == 1) fail("too short escape sequence");
    const char letter = rest_[1];
    if (accept("\\u")) return read_unicode();
    const bool high_octal =
        rest_.size() > 3 && letter >= '2' && is_octal(letter) && is_octal(rest_[2]) && is_octal(rest_[3]);
    if (high_octal || is_among(letter, "0xcCM")) return read_bytes();
    if (letter == 'p' || letter == 'P') has_property_ = true;
    copy(letter < 0 ? 1 : 2);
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

  // What follows \M- or \C-.
  long read_modified_byte(const char* missing, bool has_meta, bool has_control) {
    if (rest_.empty() || rest_[0] < 0) fail(missing);
    if (rest_[0] == '\\') return read_escaped_byte(has_meta, has_control);
    const char byte = rest_[0];
    skip(1);
    return byte;
  }

  long read_escaped_byte(bool has_meta = false, bool has_control = false) {
    if (!accept("\\")) fail("too short escaped multibyte character");
    if (rest_.empty()) fail("too short escape sequence");
    if (is_octal(rest_[0])) {
      const long byte = read_number(8, 1, 3);
      if (byte > 0xff) fail("invalid escape code");
      return byte;
    }
    if (accept("x")) {
      const long byte = read_number(16, 1, 2);
      if (byte < 0) fail("invalid hex escape");
      return byte;
    }
    if (accept("M")) {
      if (has_meta) fail("duplicate meta prefix escape");
      if (!accept("-")) fail("too short meta escape");
      return read_modified_byte("too short meta escape", true, has_control) | 0x80;
    }
    if (rest_[0] == 'C' || rest_[0] == 'c') {
      if (!accept("c") && !accept("C-")) fail("too short control escape");
      if (has_control) fail("duplicate ctrl prefix escape");
      const long byte = read_modified_byte("too short control escape", has_meta, true);
      return byte == '?' ? 0x7f : byte & 0x9f;
    }
    const size_t simple = std::string_view("\\abtnvfre").find(rest_[0]);
    if (simple == std::string_view::npos) fail("unexpected escape sequence");
    skip(1);
    return "\\\a\b\t\n\v\f\r\x1b"[simple];
  }

  void read_bytes() {
    std::string bytes(1, static_cast<char>(read_escaped_byte()));
    if (bytes[0] >= 0) return append_ascii_escape(bytes[0]);
    const EncodingId encoding = encoding_ == EncodingId::UsAscii ? EncodingId::Binary : encoding_;
    while (valid_character_length(bytes, encoding) == kIncompleteCharacter) {
      bytes += static_cast<char>(read_escaped_byte());
    }
    if (valid_character_length(bytes, encoding) <= 0) fail("invalid multibyte escape");
    need(encoding, "escaped non ASCII character in UTF-8 regexp");
    result_.text += bytes;
  }

  void append_ascii_escape(long code) { result_.text += fmt::format("\\x{:02X}", code); }

  void append_unicode(long code, const char* malformed) {
    if (code < 0) fail(malformed);
    if (code < 0x80) return append_ascii_escape(code);
    const std::string bytes = code > UINT32_MAX ? "" : encode_code_point(static_cast<uint32_t>(code), EncodingId::Utf8);
    if (bytes.empty()) fail("invalid Unicode range");
    need(EncodingId::Utf8, "UTF-8 character in non UTF-8 regexp");
    result_.text += bytes;
  }

  void read_unicode() {
    if (rest_.empty()) fail("too short escape sequence");
    if (!accept("{")) return append_unicode(read_number(16, 4, 4), "invalid Unicode escape");
    const auto skip_spaces = [&] { skip(rest_.find_first_not_of(" \t\n\v\f\r")); };
    skip_spaces();
    do {
      append_unicode(read_number(16, 1, 12), "invalid Unicode list");
      skip_spaces();
    } while (!accept("}"));
  }

  std::string_view rest_;
  EncodingId encoding_;
  std::vector<bool> extended_;  // For each open group.
  int class_depth_ = 0;
  bool has_property_ = false;
  Normalised result_;
};

}  // namespace

Normalised normalise_escapes(std::string_view source, EncodingId encoding, int options) {
  return Normaliser(source, encoding, (options & kExtended) != 0).run();
}

}  // namespace rvm::pattern
