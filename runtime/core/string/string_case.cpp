// Changing and ignoring the case of letters.
#include <utf8proc.h>

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <memory>
#include <vector>

#include "runtime/core/encoding/transcoding.h"
#include "runtime/core/encoding/unicode.h"
#include "runtime/core/encoding/variants.h"
#include "runtime/core/string/string_area.h"

namespace rvm {
namespace {

enum class Case : uint8_t { Upper, Lower, Title, Swapped, Folded };
constexpr int kCaseCount = static_cast<int>(Case::Folded) + 1;
constexpr uint32_t kRememberedCharacters = 0x800;
using Codes = boost::container::static_vector<int32_t, 4>;

struct CaseOptions {
  bool ascii = false;
  bool turkic = false;
  bool fold = false;
};

CaseOptions parse_options(Values options, bool may_fold) {
  if (options.empty()) return {};
  if (options.size() > 2) raise_error(classes.ArgumentError, "too many options");
  if (!options[0].is_symbol()) raise_wrong_type(options[0], "Symbol");
  const auto has = [&](Symbol name) { return std::ranges::find(options, Value(name)) != options.end(); };
  if (options[0] == "turkic"_sym || options[0] == "lithuanian"_sym) {
    if (options.size() == 2 && !(has("turkic"_sym) && has("lithuanian"_sym))) {
      raise_error(classes.ArgumentError, "invalid second option: {}", stringify(options[1]).view());
    }
    return {.turkic = has("turkic"_sym)};
  }
  if (options.size() > 1) raise_error(classes.ArgumentError, "no option after {} expected", inspect(options[0]));
  if (has("ascii"_sym)) return {.ascii = true};
  if (!has("fold"_sym)) raise_error(classes.ArgumentError, "invalid option: {}", stringify(options[0]).view());
  if (!may_fold) raise_error(classes.ArgumentError, "option :fold only allowed for downcasing");
  return {.fold = true};
}

char map_ascii(char byte, Case target) {
  if (!is_letter(static_cast<uint8_t>(byte))) return byte;
  if (target == Case::Swapped) return static_cast<char>(byte ^ 0x20);
  return static_cast<char>(target == Case::Upper || target == Case::Title ? byte & ~0x20 : byte | 0x20);
}

Codes fold(int32_t code) {
  Codes codes(4);
  int boundary = 0;
  codes.resize(utf8proc_decompose_char(code, codes.data(), 4, UTF8PROC_CASEFOLD, &boundary));
  return codes;
}

// Letters such as ß and ﬁ have no capital of their own; what they fold to has.
Codes capitals(int32_t code, bool title) {
  constexpr int32_t kIota = 0x3b9;
  constexpr int32_t kIotaBelow = 0x345;
  const int32_t simple = title ? utf8proc_totitle(code) : utf8proc_toupper(code);
  const bool is_georgian = (code >= 0x10d0 && code <= 0x10ff) || (code >= 0x1c90 && code <= 0x1cbf);
  if (title && is_georgian) return {utf8proc_tolower(code)};  // Its capitals are only for whole words.
  Codes codes = fold(code);
  const bool is_title = title && utf8proc_category(simple) == UTF8PROC_CATEGORY_LT;
  if (codes.size() == 1 || is_title || utf8proc_category(code) == UTF8PROC_CATEGORY_LU) return {simple};
  if (title && codes.back() == kIota) codes.back() = kIotaBelow;
  for (int32_t& part : codes) {
    const int32_t small = std::exchange(part, utf8proc_toupper(part));
    if (title && part != small) break;
  }
  return codes;
}

// A title-case letter such as ǅ has a capital part and a small one.
Codes swapped_parts(int32_t code) {
  constexpr int32_t kFirstGreek = 0x1f00;
  constexpr int32_t kCapitalIota = 0x399;
  Codes parts(4);
  if (code >= kFirstGreek) return {fold(code)[0], kCapitalIota};
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT);
  parts.resize(utf8proc_decompose_char(code, parts.data(), 4, options, nullptr));
  parts.resize(utf8proc_normalize_utf32(parts.data(), std::ssize(parts), UTF8PROC_COMPOSE));
  return {utf8proc_tolower(parts[0]), utf8proc_toupper(parts[1])};
}

Codes map_unicode(int32_t code, Case target, bool turkic) {
  constexpr int32_t kDottedCapitalI = 0x130;
  constexpr int32_t kDotlessSmallI = 0x131;
  if (target == Case::Swapped && utf8proc_category(code) == UTF8PROC_CATEGORY_LT) return swapped_parts(code);
  if (target == Case::Swapped) target = utf8proc_tolower(code) != code ? Case::Lower : Case::Upper;
  if (target == Case::Folded) return fold(code);
  if (target != Case::Lower) {
    return turkic && code == 'i' ? Codes{kDottedCapitalI} : capitals(code, target == Case::Title);
  }
  if (code == kDottedCapitalI) return turkic ? Codes{'i'} : fold(code);
  return {turkic && code == 'I' ? kDotlessSmallI : utf8proc_tolower(code)};
}

// What the first few thousand characters become is remembered, since finding it out takes several look-ups.
std::string_view mapped_utf8(uint32_t code, Case target) {
  static auto& tables = *new std::array<std::vector<std::string>, kCaseCount>;
  std::vector<std::string>& table = tables[static_cast<int>(target)];
  if (code >= table.size()) table.resize(code + 1);
  if (table[code].empty()) {
    for (const int32_t part : map_unicode(static_cast<int32_t>(code), target, false)) append_utf8(table[code], part);
  }
  return table[code];
}

// Takes the ASCII characters at the start of `text`, and gives their number.
size_t append_mapped_ascii(String& result, std::string_view text, Case target) {
  const size_t count = ascii_prefix(text);
  result.append(text.substr(0, count));
  for (char& byte : std::span(result.writable_bytes(), result.byte_count()).last(count)) byte = map_ascii(byte, target);
  return count;
}

String& map_characters(String& self, Case target, CaseOptions options) {
  const EncodingId encoding = self.encoding();
  String& result = String::with_capacity(self.byte_count(), encoding);
  for (std::string_view rest = self.view(); !rest.empty();) {
    if (target != Case::Title && !options.turkic && is_ascii_compatible(encoding)) {
      rest.remove_prefix(append_mapped_ascii(result, rest, target));
      if (rest.empty()) break;
    }
    const Character character = decode_character(rest, encoding);
    const std::string_view bytes = rest.substr(0, character.length);
    if (!character.valid && !options.ascii) raise_error(classes.ArgumentError, "input string invalid");
    if (character.valid && character.code < 0x80 && !options.turkic) {
      const char mapped = map_ascii(static_cast<char>(character.code), target);
      append_ascii(result, {&mapped, 1});
    } else if (options.ascii || !is_unicode(encoding)) {
      result.append(bytes);
    } else if (encoding == EncodingId::Utf8 && !options.turkic && character.code < kRememberedCharacters) {
      result.append(mapped_utf8(character.code, target));
    } else {
      for (const int32_t code : map_unicode(static_cast<int32_t>(character.code), target, options.turkic)) {
        result.append(encode_code_point(code, encoding));
      }
    }
    rest.remove_prefix(character.length);
    if (target == Case::Title) target = Case::Lower;
  }
  return result;
}

// Letters whose counterpart the encoding lacks stay as they are.
String& map_through_unicode(String& self, Case target, CaseOptions options) {
  String& result = String::with_capacity(self.byte_count(), self.encoding());
  const auto mapped = [&](long offset, Case letter_case) -> String& {
    String& letter = self.slice(offset, 1);
    String* unicode = try_transcode(letter, EncodingId::Utf8);
    String* other =
        unicode != nullptr ? try_transcode(map_characters(*unicode, letter_case, options), self.encoding()) : nullptr;
    return other != nullptr ? *other : letter;
  };
  long offset = 0;
  if (target == Case::Title && !self.empty()) result.append(mapped(offset++, target).view());
  if (target == Case::Title) target = Case::Lower;
  std::array<String*, 256> known{};
  for (; offset < self.byte_count(); ++offset) {
    String*& letter = known[static_cast<uint8_t>(self.view()[offset])];
    if (letter == nullptr) letter = &mapped(offset, target);
    result.append(letter->view());
  }
  return result;
}

bool has_only_ascii_letters(EncodingId encoding) {
  return has_one_byte_characters(encoding) && !has_single_byte_letters(encoding);
}

String& map_case(String& self, Case target, CaseOptions options) {
  check_not_dummy(self);
  options.turkic &= is_unicode(self.encoding()) || family_of(self.encoding()) == EncodingFamily::SingleByte;
  if ((options.turkic || !is_ascii_only(self)) && !has_only_ascii_letters(self.encoding())) {
    const bool narrow = family_of(self.encoding()) == EncodingFamily::SingleByte;
    return narrow && !options.ascii ? map_through_unicode(self, target, options)
                                    : map_characters(self, target, options);
  }
  String& result = String::make(self.view(), self.encoding());
  const std::span bytes(result.writable_bytes(), result.byte_count());
  const Case rest = target == Case::Title ? Case::Lower : target;
  for (char& byte : bytes) byte = map_ascii(byte, rest);
  if (target == Case::Title && !bytes.empty()) bytes[0] = map_ascii(bytes[0], target);
  result.cache_code_range(self.cached_code_range());
  return result;
}

template <Case kTarget>
String* changed_case(String& self, Values arguments) {
  const CaseOptions options = parse_options(arguments, kTarget == Case::Lower);
  String& result = map_case(self, options.fold ? Case::Folded : kTarget, options);
  return same_bytes(result.view(), self.view()) ? nullptr : &result;
}

String* comparable_string(String& self, Value other) {
  String* string = try_to_string(other);
  return string != nullptr && compatible_encoding(self, *string) ? string : nullptr;
}

int compare_ignoring_case(std::string_view left, std::string_view right) {
  const auto lowered = [](char byte) { return static_cast<uint8_t>(map_ascii(byte, Case::Lower)); };
  const auto [first, second] = std::ranges::mismatch(left, right, {}, lowered, lowered);
  if (first == left.end()) return second == right.end() ? 0 : -1;
  return second == right.end() || lowered(*first) > lowered(*second) ? 1 : -1;
}

std::optional<int> casecmp(String& self, Value other) {
  String* string = comparable_string(self, other);
  if (string == nullptr) return std::nullopt;
  if (is_single_byte(self) && is_single_byte(*string)) return compare_ignoring_case(self.view(), string->view());
  const auto lowered = [](String& text) {
    return is_dummy(text.encoding()) ? text.view() : map_case(text, Case::Lower, {.ascii = true}).view();
  };
  return std::clamp(lowered(self).compare(lowered(*string)), -1, 1);
}

std::optional<bool> equal_when_folded(String& self, Value other) {
  String* string = comparable_string(self, other);
  if (string == nullptr) return std::nullopt;
  if (is_ascii_only(self) && is_ascii_only(*string)) return compare_ignoring_case(self.view(), string->view()) == 0;
  return strings_equal(map_case(self, Case::Folded, {}), map_case(*string, Case::Folded, {}));
}

// The text is in UTF-8.
String& normalise(String& text, bool composed, bool compatibility) {
  const int options =
      UTF8PROC_STABLE | (composed ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE) | (compatibility ? UTF8PROC_COMPAT : 0);
  utf8proc_uint8_t* bytes = nullptr;
  const long length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.view().data()), text.byte_count(),
                                   &bytes, static_cast<utf8proc_option_t>(options));
  if (length < 0) raise_invalid_bytes(EncodingId::Utf8);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&free)> owner(bytes, free);
  return String::make({reinterpret_cast<char*>(bytes), static_cast<size_t>(length)});
}

}  // namespace

void define_string_case(ClassBuilder& string) {
  define_rewriting<changed_case<Case::Upper>, Values>(string, "upcase");
  define_rewriting<changed_case<Case::Lower>, Values>(string, "downcase");
  define_rewriting<changed_case<Case::Title>, Values>(string, "capitalize");
  define_rewriting<changed_case<Case::Swapped>, Values>(string, "swapcase");
  string.method("casecmp", casecmp, Effects::Pure);
  string.method("casecmp?", equal_when_folded, Effects::Pure);
  define_primitive("unicode_normalize", normalise);
}

}  // namespace rvm
