// The table of encodings, the process's defaults, and class Encoding.
#include <langinfo.h>
#include <strings.h>
#include <utf8proc.h>

#include <algorithm>
#include <clocale>
#include <unordered_map>

#include "runtime/core/encoding/encoding_area.h"
#include "runtime/core/encoding/text.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/module.h"

namespace rvm {

#define ENCODING(name, aliases, family) {name, aliases, EncodingFamily::family},
const EncodingInfo kEncodings[] = {
#include "runtime/core/encoding/encodings.def"
};
#undef ENCODING
const int kEncodingCount = std::size(kEncodings);

namespace {

struct EncodingObject : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Encoding";
  explicit EncodingObject(EncodingId id) : id(id) {}

  EncodingId id;
};

Value encoding_objects[std::size(kEncodings)];
std::optional<EncodingId> default_external;
std::optional<EncodingId> default_internal;

bool same_name(std::string_view left, std::string_view right) {
  return left.size() == right.size() && strncasecmp(left.data(), right.data(), left.size()) == 0;
}

template <class Visitor>
void each_name(EncodingId encoding, const Visitor& visit) {
  visit(encoding_name(encoding));
  for (std::string_view rest = kEncodings[static_cast<int>(encoding)].aliases; !rest.empty();) {
    const std::string_view alias = rest.substr(0, rest.find(' '));
    visit(alias);
    rest.remove_prefix(std::min(alias.size() + 1, rest.size()));
  }
}

std::string lowered(std::string_view name) {
  std::string result(name);
  for (char& byte : result) byte = is_letter(byte) ? static_cast<char>(byte | 0x20) : byte;
  return result;
}

const std::unordered_map<std::string, EncodingId>& encodings_by_lowered_name() {
  static auto& table = *new std::unordered_map<std::string, EncodingId>;
  if (!table.empty()) return table;
  for (int index = 0; index < kEncodingCount; ++index) {
    each_name(EncodingId(index), [&](std::string_view name) { table.emplace(lowered(name), EncodingId(index)); });
  }
  return table;
}

const std::string& locale_charmap() {
  static const std::string charmap = [] {
    const locale_t locale = newlocale(LC_CTYPE_MASK, "", nullptr);
    if (locale == nullptr) return std::string(nl_langinfo(CODESET));
    std::string name = nl_langinfo_l(CODESET, locale);
    freelocale(locale);
    return name;
  }();
  return charmap;
}

// "Shift_JIS" gives Shift_JIS and SHIFT_JIS.
void define_constants(std::string_view name, Value encoding) {
  if (is_digit(name[0])) return;
  std::string constant(name);
  std::ranges::replace_if(
      constant, [](char byte) { return !is_digit(byte) && !is_letter(byte); }, '_');
  constant[0] = static_cast<char>(toupper(constant[0]));
  define_constant(*classes.Encoding, constant, encoding);
  if (std::ranges::none_of(constant, islower)) return;
  std::ranges::transform(constant, constant.begin(), toupper);
  define_constant(*classes.Encoding, constant, encoding);
}

Array& names(EncodingObject& self) {
  Array& result = Array::make();
  const auto add = [&](std::string_view name) { result.push(interned_string(name, EncodingId::UsAscii)); };
  each_name(self.id, add);
  for (const char* role : {"locale", "external", "filesystem", "internal"}) {
    if (find_encoding(role) == self.id) add(role);
  }
  return result;
}

Value optional_encoding_object(std::optional<EncodingId> encoding) {
  return encoding ? encoding_object(*encoding) : Value::nil();
}

Value find(Value name) {
  if (name.is<EncodingObject>()) return name;
  String& text = to_string(name);
  if (same_name(text.view(), "internal")) return optional_encoding_object(default_internal);
  return encoding_object(to_encoding(text));
}

}  // namespace

std::string_view encoding_display_name(EncodingId encoding) {
  return encoding == EncodingId::Binary ? "BINARY (ASCII-8BIT)" : encoding_name(encoding);
}

bool is_unicode(EncodingId encoding) {
  const EncodingFamily family = family_of(encoding);
  using enum EncodingFamily;
  return family == Utf8 || family == Cesu8 || family == Utf16Be || family == Utf16Le || family == Utf32Be ||
         family == Utf32Le;
}

bool has_single_byte_letters(EncodingId encoding) {
  const auto is_prefix = [name = encoding_name(encoding)](const char* prefix) { return name.starts_with(prefix); };
  constexpr const char* kPrefixes[] = {"ISO-8859", "KOI8", "Windows", "TIS"};
  return family_of(encoding) == EncodingFamily::SingleByte && encoding_name(encoding) != "Windows-1258" &&
         std::ranges::any_of(kPrefixes, is_prefix);
}

int min_character_length(EncodingId encoding) {
  if (encoding == kUtf16Be || encoding == kUtf16Le) return 2;
  return encoding == kUtf32Be || encoding == kUtf32Le ? 4 : 1;
}

std::optional<EncodingId> find_encoding(std::string_view name) {
  // Most programs name only these, and never make the table.
  for (const EncodingId usual : {EncodingId::Utf8, EncodingId::UsAscii, EncodingId::Binary}) {
    if (same_name(name, encoding_name(usual))) return usual;
  }
  const auto& table = encodings_by_lowered_name();
  if (const auto found = table.find(lowered(name)); found != table.end()) return found->second;
  if (same_name(name, "locale")) return locale_encoding();
  if (same_name(name, "external") || same_name(name, "filesystem")) return default_external_encoding();
  return same_name(name, "internal") ? default_internal : std::nullopt;
}

EncodingId encoding_named(std::string_view name) {
  if (name.empty()) return EncodingId::Utf8;
  const std::optional<EncodingId> encoding = find_encoding(name);
  if (!encoding) raise_error(classes.ArgumentError, "unknown encoding name - {}", name);
  return *encoding;
}

EncodingId to_encoding(Value encoding_or_name) {
  if (const auto* object = encoding_or_name.try_as<EncodingObject>()) return object->id;
  String& name = to_string(encoding_or_name);
  if (!is_ascii_compatible(name.encoding())) raise_error(classes.ArgumentError, "invalid encoding name (non ASCII)");
  if (name.view().find('\0') != std::string_view::npos) {
    raise_error(classes.ArgumentError, "invalid encoding name (NUL byte)");
  }
  if (name.empty()) raise_error(classes.ArgumentError, "unknown encoding name - ");
  return encoding_named(name.view());
}

Value encoding_object(EncodingId encoding) { return encoding_objects[static_cast<int>(encoding)]; }

EncodingId locale_encoding() {
  static const EncodingId encoding = find_encoding(locale_charmap()).value_or(EncodingId::UsAscii);
  return encoding;
}

EncodingId default_external_encoding() { return default_external ? *default_external : locale_encoding(); }
std::optional<EncodingId> default_internal_encoding() { return default_internal; }
void set_default_external_encoding(EncodingId encoding) { default_external = encoding; }
void set_default_internal_encoding(std::optional<EncodingId> encoding) { default_internal = encoding; }

EncodingId result_encoding() {
  const EncodingId encoding = default_internal.value_or(default_external_encoding());
  return is_ascii_compatible(encoding) ? encoding : EncodingId::UsAscii;
}

void raise_encoding_error(Symbol name, std::string_view message) {
  raise_error(&get_constant(*classes.Encoding, name).as<Module>(), "{}", message);
}

void raise_in_encoding(Module* klass, std::string_view message, EncodingId encoding) {
  const bool keeps_it = is_ascii_compatible(encoding) && !is_ascii_text(message);
  raise_exception(call(*klass, "new"_sym, String::make(message, keeps_it ? encoding : EncodingId::Utf8)));
}

void raise_incompatible(EncodingId left, EncodingId right) {
  raise_encoding_error("CompatibilityError"_sym,
                       fmt::format("incompatible character encodings: {} and {}", encoding_display_name(left),
                                   encoding_display_name(right)));
}

void check_ascii_compatible(String& string) {
  if (is_ascii_compatible(string.encoding())) return;
  raise_encoding_error("CompatibilityError"_sym,
                       fmt::format("ASCII incompatible encoding: {}", encoding_name(string.encoding())));
}

void check_not_dummy(String& string) {
  if (!is_dummy(string.encoding())) return;
  raise_encoding_error("CompatibilityError"_sym,
                       fmt::format("incompatible encoding with this operation: {}", encoding_name(string.encoding())));
}

void define_encoding() {
  locale_charmap();  // Its files are mapped only for a moment, so this is the time when they add least to the peak.
  ClassBuilder encoding(classes.Encoding);
  encoding.allocator(nullptr);
  encoding.singleton().undefine("new");
  encoding.method("clone", [](Value, Values) { return allocate_instance(*classes.Encoding); });
  for (int index = 0; index < kEncodingCount; ++index) {
    const Value object = encoding_objects[index] = make<EncodingObject>(*classes.Encoding, EncodingId(index));
    freeze(object);
    heap::pin(object);
    each_name(EncodingId(index), [&](std::string_view name) { define_constants(name, object); });
  }
  define_class(*classes.Encoding, "CompatibilityError", *classes.EncodingError);

  encoding.method("to_s", [](EncodingObject& self) -> String& {
    return interned_string(encoding_name(self.id), EncodingId::UsAscii);
  });
  encoding.alias("name", "to_s");
  encoding.method("names", names);
  encoding.method("inspect", [](EncodingObject& self) -> String& {
    return make_ascii_string(
        fmt::format("#<Encoding:{}{}>", encoding_display_name(self.id), is_dummy(self.id) ? " (dummy)" : ""));
  });
  encoding.method("dummy?", [](EncodingObject& self) { return is_dummy(self.id); });
  encoding.method("ascii_compatible?", [](EncodingObject& self) { return is_ascii_compatible(self.id); });

  encoding.singleton_function("find", find);
  encoding.singleton_function("list", []() -> Array& { return Array::from(encoding_objects); });
  encoding.singleton_function("locale_charmap", []() -> String& { return make_ascii_string(locale_charmap()); });
  encoding.singleton_function("default_external", [] { return encoding_object(default_external_encoding()); });
  encoding.singleton_function("default_internal", [] { return optional_encoding_object(default_internal); });
  encoding.singleton_function("default_external=", [](Value value) {
    warn_verbose("setting Encoding.default_external");
    if (value.is_nil()) raise_error(classes.ArgumentError, "default external can not be nil");
    default_external = to_encoding(value);
    return value;
  });
  encoding.singleton_function("default_internal=", [](Value value) {
    warn_verbose("setting Encoding.default_internal");
    default_internal = value.is_nil() ? std::nullopt : std::optional(to_encoding(value));
    return value;
  });
  define_primitive("unicode_version", [] { return &interned_string(utf8proc_unicode_version(), EncodingId::UsAscii); });
  define_primitive("compatible_encoding", [](String& left, String& right) {
    return optional_encoding_object(compatible_encoding(left, right));
  });
}

}  // namespace rvm
