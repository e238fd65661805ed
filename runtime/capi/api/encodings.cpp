// Finding encodings, the encodings of objects, and characters.
#include <cstring>

#include "runtime/capi/api/api.h"
#include "runtime/capi/mirror/string_mirror.h"
#include "runtime/core/io/io.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/interp/semantics.h"

namespace rvm::capi {
namespace {

using Bytes = const char*;

std::string_view between(Bytes start, Bytes end) { return {start, static_cast<size_t>(std::max(end - start, 0L))}; }
int index_of(std::optional<EncodingId> encoding) { return encoding ? static_cast<int>(*encoding) : -1; }
const CEncoding* or_null(std::optional<EncodingId> encoding) { return encoding ? c_encoding(*encoding) : nullptr; }
Value object_or_nil(const CEncoding* encoding) {
  return encoding != nullptr ? encoding_object(encoding_id(encoding)) : Value::nil();
}
bool is_encoding(Value value) { return &real_class_of(value) == classes.Encoding; }

std::optional<EncodingId> encoding_of_object(Value object) {
  if (const auto* string = object.try_as<String>()) return string->encoding();
  if (object.is_symbol()) return encoding_of(object.as_symbol());
  if (const auto* regexp = object.try_as<Regexp>()) return regexp->encoding;
  if (const auto* io = object.try_as<IO>()) return io->coding().read_encoding();
  return is_encoding(object) ? std::optional(to_encoding(object)) : std::nullopt;
}

EncodingId encoding_at(int index) {
  if (index < 0 || index >= kEncodingCount)
    raise_error(classes.EncodingError, "encoding index out of bound: {}", index);
  return EncodingId(index);
}

void set_encoding_of(Value object, EncodingId encoding) {
  if (!object.is<String>() && !object.is<Regexp>()) {
    check_not_frozen(object);
    raise_error(classes.ArgumentError, "cannot set encoding on non-encoding capable object");
  }
  if (encoding_of_object(object) == encoding) return;
  check_not_frozen(object);
  if (auto* string = object.try_as<String>()) return string->set_encoding(encoding);
  object.as<Regexp>().encoding = encoding;
}

std::optional<EncodingId> compatible(Value left, Value right) {
  if (left.is<String>() && right.is<String>()) return compatible_encoding(left.as<String>(), right.as<String>());
  const Value found = call(classes.Encoding, "compatible?"_sym, left, right);
  return found.is_nil() ? std::nullopt : std::optional(to_encoding(found));
}

}  // namespace

RVM_API const CEncoding* rb_ascii8bit_encoding() { return c_encoding(EncodingId::Binary); }
RVM_API const CEncoding* rb_utf8_encoding() { return c_encoding(EncodingId::Utf8); }
RVM_API const CEncoding* rb_usascii_encoding() { return c_encoding(EncodingId::UsAscii); }
RVM_API const CEncoding* rb_locale_encoding() { return c_encoding(locale_encoding()); }
RVM_API const CEncoding* rb_default_external_encoding() { return c_encoding(default_external_encoding()); }
RVM_API const CEncoding* rb_default_internal_encoding() { return or_null(default_internal_encoding()); }
RVM_ALIAS(rb_filesystem_encoding, rb_default_external_encoding);
RVM_API int rb_ascii8bit_encindex() { return index_of(EncodingId::Binary); }
RVM_API int rb_utf8_encindex() { return index_of(EncodingId::Utf8); }
RVM_API int rb_usascii_encindex() { return index_of(EncodingId::UsAscii); }
RVM_API int rb_locale_encindex() { return index_of(locale_encoding()); }
RVM_API int rb_filesystem_encindex() { return index_of(default_external_encoding()); }

RVM_API int rb_enc_to_index(const CEncoding* encoding) { return index_of(encoding_id(encoding)); }
RVM_API int rb_enc_dummy_p(const CEncoding* encoding) { return is_dummy(encoding_id(encoding)); }
RVM_API int rb_enc_unicode_p(const CEncoding* encoding) { return is_unicode(encoding_id(encoding)); }
RVM_API int rb_enc_find_index(const char* name) { return index_of(find_encoding(name)); }
RVM_API const CEncoding* rb_enc_find(const char* name) {
  return c_encoding(find_encoding(name).value_or(EncodingId::Binary));
}

RVM_API const CEncoding* rb_enc_from_index(int index) {
  return index >= 0 && index < kEncodingCount ? c_encoding(EncodingId(index)) : nullptr;
}

RVM_API VALUE rb_enc_from_encoding(const CEncoding* encoding) {
  return quietly([&] { return object_or_nil(encoding); });
}

RVM_API const CEncoding* rb_to_encoding(VALUE encoding) {
  return quietly([&] { return c_encoding(to_encoding(encoding)); });
}

RVM_API int rb_to_encoding_index(VALUE encoding) {
  return quietly([&] {
    if (is_encoding(encoding)) return index_of(to_encoding(encoding));
    const String* name = try_to_string(encoding);
    return name != nullptr ? index_of(find_encoding(name->view())) : -1;
  });
}

RVM_API const CEncoding* rb_find_encoding(VALUE encoding) {
  return quietly([&] {
    return or_null(is_encoding(encoding) ? to_encoding(encoding) : find_encoding(to_string(encoding).view()));
  });
}

RVM_API int rb_enc_get_index(VALUE object) {
  return quietly([&] { return index_of(encoding_of_object(object)); });
}

RVM_API const CEncoding* rb_enc_get(VALUE object) { return rb_enc_from_index(rb_enc_get_index(object)); }
RVM_API int rb_enc_capable(VALUE object) { return rb_enc_get_index(object) >= 0; }

RVM_API VALUE rb_enc_associate_index(VALUE object, int index) {
  quietly([&] { set_encoding_of(object, encoding_at(index)); });
  return object;
}

RVM_ALIAS(rb_enc_set_index, rb_enc_associate_index);
RVM_API VALUE rb_enc_associate(VALUE object, const CEncoding* encoding) {
  return rb_enc_associate_index(object, rb_enc_to_index(encoding));
}

RVM_API void rb_enc_copy(VALUE target, VALUE source) {
  quietly([&] {
    const std::optional<EncodingId> encoding = encoding_of_object(source);
    if (!encoding) raise_error(classes.ArgumentError, "unknown encoding");
    set_encoding_of(target, *encoding);
  });
}

RVM_API const CEncoding* rb_enc_compatible(VALUE left, VALUE right) {
  return quietly([&] { return or_null(compatible(left, right)); });
}

RVM_API const CEncoding* rb_enc_check(VALUE left, VALUE right) {
  return quietly([&] {
    const std::optional<EncodingId> found = compatible(left, right);
    if (found) return c_encoding(*found);
    raise_incompatible(encoding_of_object(left).value_or(EncodingId::Binary),
                       encoding_of_object(right).value_or(EncodingId::Binary));
  });
}

RVM_API int rb_enc_str_coderange(VALUE string) {
  return quietly([&] {
    code_range(string_of(string));
    auto& mirror = static_cast<StringMirror&>(Mirror::at(string));
    mirror.publish_text_flags();
    return static_cast<int>(mirror.basic.flags & kCodeRangeMask);
  });
}

RVM_API int rb_enc_str_asciionly_p(VALUE string) {
  return quietly([&] { return is_ascii_only(string_of(string)); });
}

RVM_API void rb_must_asciicompat(VALUE string) {
  quietly([&] { check_ascii_compatible(string_of(string)); });
}

RVM_API VALUE rb_str_encode(VALUE string, VALUE target, int flags, VALUE options) {
  return guarded([&] { return in_ruby("encode"_sym, string, target, integer(flags), options); });
}

RVM_API VALUE rb_str_conv_enc_opts(VALUE string, const CEncoding* source, const CEncoding* target, int flags,
                                   VALUE options) {
  if (target == nullptr || (source != nullptr ? source : rb_enc_get(string)) == target) return string;
  return guarded([&] {
    return in_ruby("convert"_sym, string, object_or_nil(source), object_or_nil(target), integer(flags), options);
  });
}

RVM_API VALUE rb_str_conv_enc(VALUE string, const CEncoding* source, const CEncoding* target) {
  return rb_str_conv_enc_opts(string, source, target, 0, VALUE::nil());
}

RVM_API VALUE rb_str_export_to_enc(VALUE string, const CEncoding* target) {
  return rb_str_conv_enc(string, nullptr, target);
}
RVM_API VALUE rb_str_encode_ospath(VALUE path) { return path; }  // Linux takes any bytes.

RVM_API int rb_enc_precise_mbclen(Bytes at, Bytes end, const CEncoding* encoding) {
  return encoding->precise_length(at, end, encoding);
}

RVM_API int rb_enc_mbclen(Bytes at, Bytes end, const CEncoding* encoding) {
  return at < end ? character_length(between(at, end), encoding_id(encoding)) : 0;
}
RVM_ALIAS(rb_enc_fast_mbclen, rb_enc_mbclen);
RVM_ALIAS(onigenc_mbclen, rb_enc_mbclen);

RVM_API unsigned rb_enc_codepoint_len(Bytes at, Bytes end, int* length, const CEncoding* encoding) {
  return quietly([&] {
    if (at >= end) raise_error(classes.ArgumentError, "empty string");
    const Character character = decode_valid_character(between(at, end), encoding_id(encoding));
    if (length != nullptr) *length = character.length;
    return character.code;
  });
}

RVM_API int rb_enc_ascget(Bytes at, Bytes end, int* length, const CEncoding* encoding) {
  if (at >= end) return -1;
  const Character character = decode_character(between(at, end), encoding_id(encoding));
  if (!character.valid || character.code > 0x7f) return -1;
  if (length != nullptr) *length = character.length;
  return static_cast<int>(character.code);
}

RVM_API int rb_enc_codelen(int code, const CEncoding* encoding) { return encoding->length_of_code(code, encoding); }
RVM_API int rb_enc_tolower(int code, const CEncoding*) { return is_letter(code) ? code | 0x20 : code; }
RVM_API int rb_enc_toupper(int code, const CEncoding*) { return is_letter(code) ? code & ~0x20 : code; }

RVM_API VALUE rb_enc_uint_chr(unsigned code, const CEncoding* encoding) {
  return allocating([&] { return &character_string(code, encoding_id(encoding)); });
}

RVM_API Bytes rb_enc_nth(Bytes at, Bytes end, long index, const CEncoding* encoding) {
  for (; at < end && index > 0; --index) at += rb_enc_mbclen(at, end, encoding);
  return at;
}

RVM_API long rb_enc_strlen(Bytes at, Bytes end, const CEncoding* encoding) {
  long count = 0;
  for (; at < end; ++count) at += rb_enc_mbclen(at, end, encoding);
  return count;
}

// As UTF-8 was first defined, with up to six bytes.
RVM_API int rb_uv_to_utf8(char* out, unsigned long code) {
  return guarded([&] {
    if (code > INT32_MAX) raise_error(classes.RangeError, "pack(U): value out of range");
    const Value packed =
        builtin(classes.Array, "pack"_sym, Array::of(integer(static_cast<long>(code))), String::make("U"));
    return static_cast<int>(to_string(packed).view().copy(out, 6));
  });
}

// The headers' inline functions for stepping through characters call these.

RVM_API Bytes onigenc_get_left_adjust_char_head(const CEncoding* encoding, Bytes start, Bytes at, Bytes end) {
  return encoding->character_start(start, at, end, encoding);
}

RVM_API Bytes onigenc_get_right_adjust_char_head(const CEncoding* encoding, Bytes start, Bytes at, Bytes end) {
  const Bytes left = encoding->character_start(start, at, end, encoding);
  return left < at ? left + rb_enc_mbclen(left, end, encoding) : left;
}

RVM_API Bytes onigenc_get_prev_char_head(const CEncoding* encoding, Bytes start, Bytes at, Bytes end) {
  return at > start ? encoding->character_start(start, at - 1, end, encoding) : nullptr;
}

RVM_API Bytes onigenc_step_back(const CEncoding* encoding, Bytes start, Bytes at, Bytes end, int count) {
  for (; at != nullptr && count > 0; --count) at = onigenc_get_prev_char_head(encoding, start, at, end);
  return at;
}

}  // namespace rvm::capi
