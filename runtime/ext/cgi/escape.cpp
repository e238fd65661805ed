// Escaping and unescaping for URLs and HTML.
#include <algorithm>
#include <array>
#include <charconv>

#include "runtime/core/encoding/transcoding.h"
#include "runtime/ext/cgi/html.h"

namespace rvm {
namespace {

constexpr std::pair<char, std::string_view> kEntities[] = {{'&', "&amp;"},  {'<', "&lt;"},   {'>', "&gt;"},
                                                           {'"', "&quot;"}, {'\'', "&#39;"}, {'\'', "&apos;"}};

constexpr std::array<bool, 256> kHasEntity = [] {
  std::array<bool, 256> table{};
  for (const auto& entry : kEntities) table[entry.first] = true;
  return table;
}();

constexpr auto needs_entity = [](char byte) { return kHasEntity[static_cast<uint8_t>(byte)]; };

// Runs a byte-wise rewriting on text in an encoding such as UTF-16.
String& through_utf8(String& text, String& (*rewrite)(String&)) {
  String* unicode = try_transcode(text, EncodingId::Utf8);
  if (unicode == nullptr) raise_invalid_bytes(text.encoding());
  return *try_transcode(rewrite(*unicode), text.encoding());
}

// Appends what the numeric reference at the start of `rest` stands for. Gives its length, or 0.
size_t append_numeric_reference(String& result, std::string_view rest) {
  if (!rest.starts_with("&#")) return 0;
  const bool hexadecimal = rest.starts_with("&#x") || rest.starts_with("&#X");
  uint32_t code = 0;
  const auto [end, error] =
      std::from_chars(rest.begin() + (hexadecimal ? 3 : 2), rest.end(), code, hexadecimal ? 16 : 10);
  if (error != std::errc() || end == rest.end() || *end != ';') return 0;
  const EncodingId encoding = result.encoding();
  const bool is_unicode_prefix = encoding == EncodingId::Utf8 || encoding == kLatin1;
  const std::string bytes = code < 0x80 || is_unicode_prefix ? encode_code_point(code, encoding) : "";
  result.append(bytes);
  return bytes.empty() ? 0 : end + 1 - rest.begin();
}

size_t append_reference(String& result, std::string_view rest) {
  for (const auto& [byte, entity] : kEntities) {
    if (!rest.starts_with(entity)) continue;
    result.append({&byte, 1});
    return entity.size();
  }
  return append_numeric_reference(result, rest);
}

String& unescape_html(String& text) {
  if (!is_ascii_compatible(text.encoding())) return through_utf8(text, unescape_html);
  String& result = String::with_capacity(text.byte_count(), text.encoding());
  for (std::string_view rest = text.view(); !rest.empty();) {
    size_t length = append_reference(result, rest);
    if (length == 0) {
      length = std::min(rest.find('&', 1), rest.size());
      result.append(rest.substr(0, length));
    }
    rest.remove_prefix(length);
  }
  return result;
}

// In a form's data, a space is a plus sign.
String& escape_url(String& text, bool form) {
  std::string result(3 * text.byte_count(), '\0');
  char* end = result.data();
  for (const char byte : text.view()) {
    if (is_alphanumeric(byte) || byte == '-' || byte == '.' || byte == '_' || byte == '~') {
      *end++ = byte;
    } else if (form && byte == ' ') {
      *end++ = '+';
    } else {
      constexpr std::string_view kDigits = "0123456789ABCDEF";
      end = std::ranges::copy(std::array{'%', kDigits[byte >> 4 & 0xf], kDigits[byte & 0xf]}, end).out;
    }
  }
  return String::make({result.data(), end}, text.encoding());
}

String& unescape_url(String& text, Value encoding, bool form) {
  std::string bytes;
  for (std::string_view rest = text.view(); !rest.empty();) {
    const bool escaped =
        rest.size() >= 3 && rest[0] == '%' && hex_digit_value(rest[1]) >= 0 && hex_digit_value(rest[2]) >= 0;
    if (escaped) {
      bytes += static_cast<char>(hex_digit_value(rest[1]) << 4 | hex_digit_value(rest[2]));
    } else {
      bytes += form && rest[0] == '+' ? ' ' : rest[0];
    }
    rest.remove_prefix(escaped ? 3 : 1);
  }
  String& result = String::make(bytes, to_encoding(encoding));
  if (code_range(result) == CodeRange::Broken) result.set_encoding(text.encoding());
  return result;
}

}  // namespace

String& escape_html(String& text) {
  if (!is_ascii_compatible(text.encoding())) return through_utf8(text, escape_html);
  std::string_view rest = text.view();
  if (std::ranges::none_of(rest, needs_entity)) return text;
  String& result = String::with_capacity(text.byte_count() + 24, text.encoding());
  while (true) {
    const size_t plain = std::ranges::find_if(rest, needs_entity) - rest.begin();
    result.append(rest.substr(0, plain));
    if (plain == rest.size()) return result;
    result.append(std::ranges::find(kEntities, rest[plain], [](const auto& entry) { return entry.first; })->second);
    rest.remove_prefix(plain + 1);
  }
}

void define_cgi_escape() {
  define_primitive("escape_html", [](String& text) -> String& {
    String& result = escape_html(text);
    return &result == &text ? text.copy() : result;
  });
  define_primitive("unescape_html", unescape_html);
  define_primitive("escape_url", escape_url);
  define_primitive("unescape_url", unescape_url);
}

}  // namespace rvm
