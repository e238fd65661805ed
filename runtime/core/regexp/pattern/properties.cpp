#include "runtime/core/regexp/pattern/properties.h"

#include <algorithm>
#include <map>

#include "runtime/core/encoding/ages.h"
#include "runtime/core/encoding/conversion/charset.h"
#include "runtime/core/encoding/text.h"
#include "runtime/core/regexp/pattern/unicode_tables.h"

namespace rvm::pattern {
namespace {

struct Bracket {
  std::string_view name;
  std::string_view ascii;  // The first and last character of each range.
};

using namespace std::string_view_literals;
constexpr Bracket kBrackets[] = {
    {"alnum", "09AZaz"}, {"alpha", "AZaz"}, {"ascii", "\0\x7f"sv}, {"blank", "\t\t  "},  {"cntrl", "\0\x1f\x7f\x7f"sv},
    {"digit", "09"},     {"graph", "!~"},   {"lower", "az"},       {"print", " ~"},      {"punct", "!/:@[`{~"},
    {"space", "\t\r  "}, {"upper", "AZ"},   {"word", "09AZ__az"},  {"xdigit", "09AFaf"},
};
constexpr std::string_view kJapaneseScripts[] = {"hiragana", "katakana", "han", "latin", "greek", "cyrillic"};

std::optional<CodeSet> unicode_set(std::string_view name) {
  OnigEncoding utf8 = unicode_tables();
  auto* bytes = reinterpret_cast<OnigUChar*>(const_cast<char*>(name.data()));
  const int type = is_ascii_text(name) ? utf8->property_name_to_ctype(utf8, bytes, bytes + name.size()) : -1;
  OnigCodePoint unused = 0;
  const OnigCodePoint* table = nullptr;
  if (type < 0 || utf8->get_ctype_code_range(type, &unused, &table) != 0) return std::nullopt;
  CodeSet set;
  for (size_t index = 0; index < table[0]; ++index) set.add({table[2 * index + 1], table[2 * index + 2]});
  return set;
}

CodeSet unicode_bracket_set(std::string_view name) {
  CodeSet set = *unicode_set(name);
  if (name == "word") set.add(*unicode_set("joincontrol"));
  return set;
}

// The codes from `first` to `last` whose characters are among `unicode`.
CodeSet codes_among(const CodeSet& unicode, EncodingId encoding, uint32_t first, uint32_t last) {
  CodeSet set;
  conversion::Charset* charset = conversion::Charset::find(encoding);
  for (uint32_t code = first; charset != nullptr && code <= last; ++code) {
    if (!encode_code_point(code, encoding).empty() && unicode.contains(charset->decode(code))) set.add(code);
  }
  return set;
}

CodeSet make_bracket_set(const Bracket& bracket, EncodingId encoding) {
  const std::string_view name = bracket.name;
  CodeSet set = is_unicode(encoding) ? unicode_bracket_set(name) : CodeSet();
  for (std::string_view rest = bracket.ascii; !rest.empty(); rest.remove_prefix(2)) {
    set.add({static_cast<uint32_t>(rest[0]), static_cast<uint32_t>(rest[1])});
  }
  if (is_unicode(encoding)) return set;
  if (has_single_byte_letters(encoding)) {
    set.add(codes_among(unicode_bracket_set(name), encoding, 0x80, 0xff));
  } else if (!has_one_byte_characters(encoding) && (name == "word" || name == "graph" || name == "print")) {
    set.add({0x81, CodeSet::kLast});
  }
  return set;
}

}  // namespace

bool is_bracket_name(std::string_view name) { return std::ranges::count(kBrackets, name, &Bracket::name) > 0; }

const CodeSet& bracket_set(std::string_view name, EncodingId encoding) {
  static auto& sets = *new std::map<std::pair<const Bracket*, EncodingId>, CodeSet>;
  const std::pair key(std::ranges::find(kBrackets, name, &Bracket::name), encoding);
  const auto known = sets.find(key);
  return known != sets.end() ? known->second : sets[key] = make_bracket_set(*key.first, encoding);
}

std::optional<CodeSet> property_set(std::string_view name, EncodingId encoding) {
  std::string plain;
  for (const char byte : name) {
    if (!is_unicode(encoding) || !is_among(byte, " -_"))
      plain += is_letter(byte) ? static_cast<char>(byte | 0x20) : byte;
  }
  if (is_bracket_name(plain) && !(plain == "punct" && is_unicode(encoding))) return bracket_set(plain, encoding);
  if (!is_unicode(encoding)) {
    const EncodingFamily family = family_of(encoding);
    const bool japanese = family == EncodingFamily::EucJp || family == EncodingFamily::ShiftJis;
    if (!japanese || std::ranges::count(kJapaneseScripts, plain) == 0) return std::nullopt;
    return codes_among(*unicode_set(plain), family == EncodingFamily::EucJp ? kEucJp : kShiftJis, 0, 0xffff);
  }
  if (plain == "xposixpunct") return bracket_set("punct", encoding);
  if (!plain.starts_with("age=")) return unicode_set(plain);
  CodeSet set;
  for (const auto& [first, last] : characters_of_age(std::string_view(plain).substr(4))) set.add({first, last});
  return set.empty() ? std::nullopt : std::optional(set);
}

CodeSet boundary_set(EncodingId encoding) {
  CodeSet set = bracket_set("word", encoding);
  // The superscripts and fractions of Latin-1.
  if (is_unicode(encoding) || encoding == kLatin1) set.add(CodeSet{{0xb2, 0xb3}, {0xb9, 0xb9}, {0xbc, 0xbe}});
  return set;
}

}  // namespace rvm::pattern
