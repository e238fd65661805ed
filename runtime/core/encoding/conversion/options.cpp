#include "runtime/core/encoding/conversion/options.h"

#include <bit>

#include "runtime/interp/warnings.h"
#include "runtime/object/hash.h"

namespace rvm::conversion {
namespace {

constexpr uint32_t kNewlines = kUniversalNewline | kCrlfNewline | kCrNewline | kLfNewline;

constexpr std::pair<Flag, std::string_view> kDecorators[] = {
    {kXmlText, "xml_text_escape"},
    {kXmlAttributeContent, "xml_attr_content_escape"},
    {kXmlAttributeQuote, "xml_attr_quote"},
    {kCrlfNewline, "crlf_newline"},
    {kCrNewline, "cr_newline"},
    {kLfNewline, "lf_newline"},
    {kUniversalNewline, "universal_newline"},
};

Value option(Keywords keywords, Symbol name) {
  const Value value = keywords.get(name);
  return value.is_unset() ? Value::nil() : value;
}

[[noreturn]] void raise_unexpected(const char* name, Value choice) {
  if (!choice.is_symbol()) raise_error(classes.ArgumentError, "unexpected value for {} option", name);
  raise_error(classes.ArgumentError, "unexpected value for {} option: {}", name, name_of(choice.as_symbol()));
}

uint32_t replacing(Value choice, Flag flag, const char* subject) {
  if (choice.is_nil()) return 0;
  if (choice != "replace"_sym) raise_error(classes.ArgumentError, "unknown value for {}", subject);
  return flag;
}

uint32_t xml_flags(Value choice) {
  if (choice.is_nil()) return 0;
  if (choice == "text"_sym) return kXmlText | kUndefinedReference;
  if (choice != "attr"_sym) raise_unexpected("xml", choice);
  return kXmlAttributeContent | kXmlAttributeQuote | kUndefinedReference;
}

uint32_t newline_flags(Keywords keywords) {
  const struct {
    Flag flag;
    Symbol choice;
    Symbol keyword;
  } newlines[] = {{kUniversalNewline, "universal"_sym, "universal_newline"_sym},
                  {kCrlfNewline, "crlf"_sym, "crlf_newline"_sym},
                  {kCrNewline, "cr"_sym, "cr_newline"_sym},
                  {kLfNewline, "lf"_sym, "lf_newline"_sym}};
  const Value choice = option(keywords, "newline"_sym);
  uint32_t chosen = 0;
  uint32_t switched_on = 0;
  for (const auto& newline : newlines) {
    if (choice == newline.choice) chosen = newline.flag;
    if (option(keywords, newline.keyword).truthy()) switched_on |= newline.flag;
  }
  if (choice.is_nil()) return switched_on;
  if (chosen == 0) raise_unexpected("newline", choice);
  if (switched_on != 0) warn_verbose(":newline option precedes others");
  return chosen;
}

}  // namespace

String& checked_replacement(Value given) {
  String& text = to_string(given);
  if (code_range(text) != CodeRange::Broken) return text;
  raise_error(classes.ArgumentError, "replacement string is broken: {} as {}", dump_string(text).view(),
              encoding_name(text.encoding()));
}

Options Options::from(Keywords keywords) {
  Options options;
  if (keywords.hash == nullptr) return options;
  options.flags = replacing(option(keywords, "invalid"_sym), kInvalidReplace, "invalid byte sequence") |
                  replacing(option(keywords, "undef"_sym), kUndefinedReplace, "undefined character");
  if (const Value replacement = option(keywords, "replace"_sym); !replacement.is_nil()) {
    if ((options.flags & kInvalidReplace) == 0) options.flags |= kUndefinedReplace;
    options.replacement = &checked_replacement(replacement).copy();
  }
  options.flags |= xml_flags(option(keywords, "xml"_sym)) | newline_flags(keywords);
  if (const Value fallback = option(keywords, "fallback"_sym); !fallback.is_nil()) {
    const Hash* table = try_to_hash(fallback);
    if (table != nullptr || responds_to(fallback, "[]"_sym))
      options.fallback = table != nullptr ? Value(table) : fallback;
  }
  return options;
}

std::vector<std::string_view> Options::decorators() const {
  std::vector<std::string_view> names;
  for (const auto& [flag, name] : kDecorators) {
    if ((flags & flag) != 0) names.push_back(name);
  }
  return names;
}

bool Options::has_conflict() const {
  return std::popcount(flags & kNewlines) > 1 || std::popcount(flags & (kXmlText | kXmlAttributeContent)) > 1;
}

}  // namespace rvm::conversion
