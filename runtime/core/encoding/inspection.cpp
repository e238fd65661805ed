// Writing Strings and Symbols as literals: inspect and dump.
#include <algorithm>

#include "runtime/core/encoding/encoding_area.h"
#include "runtime/core/encoding/text.h"

namespace rvm {
namespace {

// The letter that follows a backslash for this control character, or 0.
char escape_letter(uint32_t code) {
  if (code >= '\a' && code <= '\r') return "abtnvfr"[code - '\a'];
  return code == 0x1b ? 'e' : 0;
}

bool needs_backslash(uint32_t code, std::string_view rest, EncodingId encoding) {
  if (code != '#') return code == '"' || code == '\\';
  const uint32_t next = rest.empty() ? 0 : decode_character(rest, encoding).code;
  return next == '{' || next == '$' || next == '@';
}

std::string numeric_escape(uint32_t code, bool unicode) {
  if (unicode) return code > 0xffff ? fmt::format("\\u{{{:X}}}", code) : fmt::format("\\u{:04X}", code);
  return code > 0xff ? fmt::format("\\x{{{:X}}}", code) : fmt::format("\\x{:02X}", code);
}

enum class Style : uint8_t { Inspect, Escape, Dump };

void append_escaped(String& result, std::string_view text, EncodingId encoding, Style style) {
  const bool unicode = is_unicode(encoding);
  const bool has_ascii = unicode || is_ascii_compatible(encoding) || style == Style::Dump;
  const bool keeps_printable = style == Style::Inspect && encoding == result.encoding();
  while (!text.empty()) {
    if (is_ascii_compatible(encoding)) {
      const auto is_plain = [](char byte) {
        return byte >= ' ' && byte != 0x7f && byte != '"' && byte != '#' && byte != '\\';
      };
      const size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin();
      result.append(text.substr(0, plain));
      text.remove_prefix(plain);
      if (text.empty()) return;
    }
    const Character character = decode_character(text, encoding);
    const uint32_t code = character.code;
    const std::string_view bytes = text.substr(0, character.length);
    text.remove_prefix(character.length);
    if (!character.valid) {
      for (const char byte : bytes) result.append(numeric_escape(static_cast<uint8_t>(byte), false));
    } else if (escape_letter(code) != 0) {
      result.append(std::string{'\\', escape_letter(code)});
    } else if (has_ascii && code < 0x80 && is_printable(code, encoding)) {
      if (style != Style::Escape && needs_backslash(code, text, encoding)) result.append("\\");
      result.append(std::string(1, static_cast<char>(code)));
    } else if (keeps_printable && is_printable(code, encoding)) {
      result.append(bytes);
    } else {
      result.append(numeric_escape(code, unicode && (style != Style::Dump || code >= 0x80)));
    }
  }
}

bool is_name_byte(char byte) { return byte < 0 || byte == '_' || is_letter(byte) || is_digit(byte); }

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_name_byte);
}

bool is_global_name(std::string_view name) {
  if (name.size() == 1 && is_among(name[0], "~*$?!@/\\;,.=:<>\"&`'+0")) return true;
  if (name.size() == 2 && name[0] == '-') return is_name_byte(name[1]);
  return is_identifier(name) || (!name.empty() && name[0] != '0' && std::ranges::all_of(name, is_digit));
}

bool is_operator(std::string_view name) {
  constexpr std::string_view kOperators[] = {"+",  "-",  "*",  "/",   "%",  "**", "+@", "-@", "~",  "!",
                                             "!=", "!~", "==", "===", "=~", "<",  "<=", ">",  ">=", "<=>",
                                             "<<", ">>", "[]", "[]=", "&",  "|",  "^",  "`"};
  return std::ranges::find(kOperators, name) != std::end(kOperators);
}

bool is_showable(Symbol symbol) {
  const EncodingId encoding = encoding_of(symbol);
  if (encoding == EncodingId::UsAscii) return true;
  if (encoding != result_encoding()) return false;
  for (std::string_view rest = name_of(symbol); !rest.empty();) {
    const Character character = decode_character(rest, encoding);
    if (!character.valid || !is_printable(character.code, encoding)) return false;
    rest.remove_prefix(character.length);
  }
  return true;
}

}  // namespace

String& inspect_string(String& string) {
  String& result = String::with_capacity(string.byte_count() + 2, result_encoding());
  result.append("\"");
  append_escaped(result, string.view(), string.encoding(), Style::Inspect);
  result.append("\"");
  return result;
}

String& dump_string(String& string) {
  const EncodingId encoding = string.encoding();
  String& result = String::make("\"", is_ascii_compatible(encoding) ? encoding : EncodingId::Binary);
  append_escaped(result, string.view(), encoding == EncodingId::Utf8 ? encoding : EncodingId::Binary, Style::Dump);
  result.append("\"");
  if (!is_ascii_compatible(encoding))
    result.append(fmt::format(".dup.force_encoding(\"{}\")", encoding_name(encoding)));
  return result;
}

String& escape_string(String& string) {
  String& result = make_ascii_string("");
  append_escaped(result, string.view(), string.encoding(), Style::Escape);
  return result;
}

// In encodings such as Shift_JIS, the later bytes of a character can look like punctuation.
static std::string with_plain_trail_bytes(Symbol symbol) {
  std::string name(name_of(symbol));
  const EncodingId encoding = encoding_of(symbol);
  for (size_t index = 0; !is_basic(encoding) && index < name.size();) {
    const size_t end = index + character_length(std::string_view(name).substr(index), encoding);
    while (++index < end) name[index] = '_';
  }
  return name;
}

bool is_label_symbol(Symbol symbol) {
  const std::string spelling = with_plain_trail_bytes(symbol);
  std::string_view name = spelling;
  if (name.ends_with('?') || name.ends_with('!')) name.remove_suffix(1);
  return is_identifier(name) && is_showable(symbol);
}

bool is_plain_symbol(Symbol symbol) {
  const std::string spelling = with_plain_trail_bytes(symbol);
  std::string_view name = spelling;
  if (!is_showable(symbol)) return false;
  if (name.starts_with('$')) return is_global_name(name.substr(1));
  if (name.starts_with('@')) return is_identifier(name.substr(name.starts_with("@@") ? 2 : 1));
  if (is_operator(name)) return true;
  if (name.ends_with('?') || name.ends_with('!') || name.ends_with('=')) name.remove_suffix(1);
  return is_identifier(name);
}

String& inspect_symbol(Symbol symbol) {
  String& result = is_plain_symbol(symbol) ? symbol_to_string(symbol) : inspect_string(symbol_to_string(symbol));
  result.splice(0, 0, ":");
  return result;
}

void define_string_inspection(ClassBuilder& string) {
  string.method("inspect", inspect_string, Effects::Pure);
  string.method("dump", dump_string, Effects::Pure);
}

}  // namespace rvm
