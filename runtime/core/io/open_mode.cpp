#include "runtime/core/io/open_mode.h"

#include <strings.h>

#include <algorithm>

#include "runtime/core/io/system.h"
#include "runtime/core/library.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

bool starts_with_in_any_case(std::string_view text, std::string_view prefix) {
  return text.size() >= prefix.size() && strncasecmp(text.data(), prefix.data(), prefix.size()) == 0;
}

std::optional<EncodingId> find_or_warn(std::string_view name) {
  const std::optional<EncodingId> found = find_encoding(name);
  if (!found) warn(fmt::format("Unsupported encoding {} ignored", name));
  return found;
}

bool is_dash(Value name) {
  const String* text = try_to_string(name);
  return text != nullptr && text->view() == "-";
}

Value given_once(Value positional, Keywords options, Symbol name) {
  const Value named = option(options, name);
  if (named.is_nil()) return positional;
  if (!positional.is_nil()) raise_error(classes.ArgumentError, "{} specified twice", name_of(name));
  return named;
}

bool has_conversion_options(Keywords options) {
  return options.hash != nullptr &&
         std::ranges::any_of(std::initializer_list<Symbol>{"invalid"_sym, "undef"_sym, "replace"_sym, "fallback"_sym,
                                                           "xml"_sym, "newline"_sym, "universal_newline"_sym,
                                                           "crlf_newline"_sym, "cr_newline"_sym, "lf_newline"_sym},
                             [&](Symbol name) { return !options.get(name).is_unset(); });
}

}  // namespace

std::optional<EncodingId> find_encoding_or_warn(Value name) {
  if (is_kind_of(name, *classes.Encoding)) return to_encoding(name);
  String& text = to_string(name);
  if (!is_ascii_compatible(text.encoding())) raise_error(classes.ArgumentError, "invalid encoding name (non ASCII)");
  if (text.view().find('\0') != std::string_view::npos) {
    raise_error(classes.ArgumentError, "invalid encoding name (NUL byte)");
  }
  return find_or_warn(std::string(text.view()));
}

NamedEncodings NamedEncodings::parse(String& text) {
  if (!is_ascii_compatible(text.encoding())) raise_error(classes.ArgumentError, "invalid encoding name (non ASCII)");
  const std::string both(text.view());
  const size_t colon = both.rfind(':');
  std::string_view first = std::string_view(both).substr(0, colon);
  NamedEncodings named;
  if (starts_with_in_any_case(first, "bom|")) {
    first.remove_prefix(4);
    named.seeks_byte_order_mark = starts_with_in_any_case(first, "utf");
    if (!named.seeks_byte_order_mark) warn(fmt::format("BOM with non-UTF encoding {} is nonsense", first));
  }
  if (!both.empty()) named.external = find_or_warn(first);
  if (colon == std::string::npos) return named;
  const std::string_view second = std::string_view(both).substr(colon + 1);
  named.declines_internal = second == "-";
  if (!named.declines_internal) named.internal = find_or_warn(second);
  return named;
}

void NamedEncodings::settle(Coding& coding) const {
  const EncodingId actual = external.value_or(default_external_encoding());
  const std::optional<EncodingId> wanted = internal || declines_internal ? internal : default_internal_encoding();
  coding.external = external;
  coding.internal.reset();
  if (!wanted || actual == EncodingId::Binary) return;
  coding.external = actual;
  if (*wanted != actual) coding.internal = *wanted;
}

void apply_conversion_options(Coding& coding, Keywords options, bool text) {
  if (!has_conversion_options(options)) {
    coding.unifies_newlines |= text;
    return;
  }
  const Value helper = internal_module("StreamCoding"_sym);
  auto& outcome =
      call(helper, "examine"_sym, options.hash, Value::boolean(text), Value::boolean(coding.binary)).as<Array>();
  coding.options = outcome[0];
  coding.unifies_newlines = outcome[1].truthy();
  coding.decorates = outcome[2].truthy();
}

void check_coding(const Coding& coding, bool readable) {
  if (readable && !coding.binary && !coding.internal && !is_ascii_compatible(coding.external_or_default())) {
    raise_error(classes.ArgumentError, "ASCII incompatible encoding needs binmode");
  }
}

OpenMode::OpenMode(Value mode, Value given_permissions, Keywords options, int default_flags) : flags(default_flags) {
  mode = given_once(mode, options, "mode"_sym);
  given_permissions = given_once(given_permissions, options, "perm"_sym);
  if (!mode.is_nil()) parse(mode);
  if (!given_permissions.is_nil()) permissions = to_int32(given_permissions);
  if (options.hash != nullptr) {
    if (const Value more = option(options, "flags"_sym); !more.is_nil()) flags |= to_int32(more);
    apply_kind(options);
    apply_encodings(options);
  }
  if (coding.binary && !named.external && !named.internal) named.external = EncodingId::Binary;
  named.settle(coding);
  apply_conversion_options(coding, options, text_);
}

void OpenMode::parse(Value mode) {
  const Value number = mode.is<String>() ? Value::nil() : try_convert(mode, *classes.Integer, "to_int"_sym);
  if (!number.is_nil()) {
    flags = to_int32(number);
    return;
  }
  String& string = to_string(mode);
  check_ascii_compatible(string);
  const std::string_view text = string.view();
  if (text.find('\0') != std::string_view::npos) raise_error(classes.ArgumentError, "string contains null byte");
  const std::string_view letters = text.substr(0, text.find(':'));
  const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
  const char kind = letters.empty() ? '\0' : letters[0];
  coding.binary = has('b');
  text_ = has('t');
  if (!is_among(kind, "rwa") || letters.find_first_not_of(kind == 'w' ? "bt+x" : "bt+", 1) != std::string_view::npos ||
      (coding.binary && text_)) {
    raise_error(classes.ArgumentError, "invalid access mode {}", text);
  }
  flags = kind == 'r' ? O_RDONLY : O_WRONLY | O_CREAT | (kind == 'w' ? O_TRUNC : O_APPEND);
  if (has('x')) flags |= O_EXCL;
  if (has('+')) flags = (flags & ~O_ACCMODE) | O_RDWR;
  if (letters.size() < text.size()) named = NamedEncodings::parse(substring_from(string, std::ssize(letters) + 1));
}

void OpenMode::apply_kind(Keywords options) {
  const Value text = option(options, "textmode"_sym);
  const Value binary = option(options, "binmode"_sym);
  if (text_ && !text.is_nil()) raise_error(classes.ArgumentError, "textmode specified twice");
  if (coding.binary && !binary.is_nil()) raise_error(classes.ArgumentError, "binmode specified twice");
  if ((coding.binary && !text.is_nil()) || (text_ && !binary.is_nil()) || (text.truthy() && binary.truthy())) {
    raise_error(classes.ArgumentError, "both textmode and binmode specified");
  }
  text_ |= text.truthy();
  coding.binary |= binary.truthy();
}

void OpenMode::apply_encodings(Keywords options) {
  const Value both = option(options, "encoding"_sym);
  const Value external = option(options, "external_encoding"_sym);
  const Value internal = options.get("internal_encoding"_sym);
  const bool is_separate = !external.is_nil() || !internal.is_unset();
  if (!is_separate && both.is_nil()) return;
  if (named.external || named.internal) raise_error(classes.ArgumentError, "encoding specified twice");
  if (!is_separate) {
    String* text = is_kind_of(both, *classes.Encoding) ? nullptr : &to_string(both);
    named = text != nullptr ? NamedEncodings::parse(*text) : NamedEncodings{to_encoding(both), {}};
    return;
  }
  if (!both.is_nil()) {
    warn(fmt::format("Ignoring encoding parameter '{}': {}_encoding is used", stringify(both).view(),
                     external.is_nil() ? "internal" : "external"));
  }
  if (!external.is_nil()) named.external = to_encoding(external);
  if (internal.is_unset()) return;
  named.declines_internal = internal.is_nil() || is_dash(internal);
  if (!named.declines_internal) named.internal = to_encoding(internal);
}

}  // namespace rvm
