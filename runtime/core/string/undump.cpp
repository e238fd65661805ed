// String#undump, which reads what String#dump writes.
#include "runtime/core/encoding/text.h"
#include "runtime/core/string/string_area.h"

namespace rvm {
namespace {

class Undumper {
 public:
  explicit Undumper(String& dumped) : rest_(dumped.view()), result_(empty_like(dumped)) {}

  String& run() {
    if (rest_.size() < 2 || !accept("\"")) fail_on_form();
    while (!accept("\"")) {
      if (rest_.empty()) fail("unterminated dumped string");
      if (accept("\\")) {
        read_escape();
      } else {
        result_.append(take(1));
      }
    }
    if (!rest_.empty()) read_encoding();
    return result_;
  }

 private:
  [[noreturn]] static void fail(std::string_view message) { raise_error(classes.RuntimeError, "{}", message); }
  [[noreturn]] static void fail_on_form() {
    fail(R"(invalid dumped string; not wrapped with '"' nor '"...".force_encoding("...")' form)");
  }

  bool accept(std::string_view text) {
    const bool found = rest_.starts_with(text);
    if (found) take(text.size());
    return found;
  }

  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  uint32_t read_hex(int least, int most, const char* malformed) {
    uint32_t number = 0;
    int count = 0;
    for (; count < most && !rest_.empty() && hex_digit_value(rest_[0]) >= 0; ++count) {
      number = number << 4 | hex_digit_value(take(1)[0]);
    }
    if (count < least) fail(malformed);
    return number;
  }

  void read_escape() {
    if (rest_.empty()) fail("invalid escape");
    const size_t simple = std::string_view("\\\"#abtnvfre").find(rest_[0]);
    if (simple != std::string_view::npos) {
      take(1);
      result_.append(std::string_view("\\\"#\a\b\t\n\v\f\r\x1b").substr(simple, 1));
    } else if (accept("x")) {
      const auto byte = static_cast<char>(read_hex(2, 2, "invalid hex escape"));
      has_bytes_ |= byte < 0;
      result_.append({&byte, 1});
    } else if (accept("u")) {
      read_unicode();
    } else {
      result_.append("\\");
    }
    if (has_bytes_ && has_unicode_) fail("hex escape and Unicode escape are mixed");
  }

  void append_unicode(uint32_t code) {
    const std::string bytes = encode_code_point(code, EncodingId::Utf8);
    if (bytes.empty()) fail(code > 0x10ffff ? "invalid Unicode codepoint (too large)" : "invalid Unicode codepoint");
    result_.append(bytes);
  }

  void read_unicode() {
    has_unicode_ = true;
    result_.set_encoding(EncodingId::Utf8);
    if (!accept("{")) return append_unicode(read_hex(4, 4, "invalid Unicode escape"));
    while (!accept("}")) {
      if (rest_.empty()) fail("unterminated Unicode escape");
      if (!accept(" ")) append_unicode(read_hex(1, 7, "invalid Unicode escape"));
    }
  }

  void read_encoding() {
    accept(".dup");
    if (!accept(".force_encoding(\"")) fail_on_form();
    if (has_unicode_) fail("dumped string contained Unicode escape but used force_encoding");
    const std::string_view name = take(rest_.find('"'));
    if (rest_ != "\")") fail_on_form();
    const std::optional<EncodingId> encoding = find_encoding(name);
    if (!encoding) fail("dumped string has unknown encoding name");
    result_.set_encoding(*encoding);
  }

  std::string_view rest_;
  String& result_;
  bool has_bytes_ = false;
  bool has_unicode_ = false;
};

String& undump(String& self) {
  check_ascii_compatible(self);
  if (!is_ascii_only(self)) raise_error(classes.RuntimeError, "non-ASCII character detected");
  if (self.view().find('\0') != std::string_view::npos) raise_error(classes.RuntimeError, "string contains null byte");
  return Undumper(self).run();
}

}  // namespace

void define_string_undump(ClassBuilder& string) { string.method("undump", undump, Effects::Pure); }

}  // namespace rvm
