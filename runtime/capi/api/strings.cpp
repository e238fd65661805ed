// Making Strings, and changing their bytes.
#include <cstring>

#include "runtime/capi/api/api.h"
#include "runtime/capi/mirror/string_mirror.h"
#include "runtime/core/encoding/string_lock.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/core/string/string_methods.h"
#include "runtime/interp/semantics.h"

namespace rvm::capi {
namespace {

long checked_length(long length) {
  if (length < 0) raise_error(classes.ArgumentError, "negative string size (or size too big)");
  return length;
}

std::string_view text_at(const char* bytes, long length) {
  return {bytes, static_cast<size_t>(checked_length(length))};
}

std::string_view terminated(const char* bytes) {
  if (bytes == nullptr) raise_error(classes.ArgumentError, "NULL pointer given");
  return bytes;
}

// With no bytes, it is filled with zeros.
String& make_string(const char* bytes, long length, EncodingId encoding) {
  if (bytes != nullptr) return string_with_room(text_at(bytes, length), encoding);
  String& string = String::with_capacity(checked_length(length) + 1, encoding);
  string.resize(length);
  std::memset(string.writable_bytes(), 0, length);
  return string;
}

VALUE new_string(const char* bytes, long length, EncodingId encoding) {
  return allocating([&] { return &make_string(bytes, length, encoding); });
}

VALUE new_string(const char* bytes, EncodingId encoding) {
  return allocating([&] {
    if (min_character_length(encoding) != 1) raise_error(classes.ArgumentError, "wchar encoding given");
    return &string_with_room(terminated(bytes), encoding);
  });
}

VALUE new_external_string(const char* bytes, long length, EncodingId encoding) {
  return guarded([&] {
    String& string = make_string(bytes, length, encoding);
    const bool is_settled = !default_internal_encoding() && encoding != EncodingId::UsAscii;
    return is_settled ? Value(string) : in_ruby("external_string"_sym, string);
  });
}

String& writable_string(VALUE value) {
  String& string = string_of(value);
  check_writable(string);
  return string;
}

long terminator_of(const String& string) { return min_character_length(string.encoding()); }

// The bytes may be the String's own.
void append_bytes(String& string, std::string_view bytes) {
  const long wanted = string.byte_count() + std::ssize(bytes) + 1;
  if (wanted > string.room() && string.byte_count() > 0 && bytes.data() - string.view().data() < string.byte_count() &&
      bytes.data() >= string.view().data()) {
    bytes = String::make(bytes).view();
  }
  string.reserve(wanted);
  string.append(bytes);
}

String& same_class_copy(String& string) {
  if (&real_class_of(string) == classes.String) return string.copy();
  String& copy = String::make(real_class_of(string));
  copy.replace(string);
  return copy;
}

const CString& fields_of(VALUE string) { return static_cast<StringMirror&>(Mirror::at(string)).fields; }

}  // namespace

RVM_API VALUE rb_str_new(const char* bytes, long length) { return new_string(bytes, length, EncodingId::Binary); }
RVM_API VALUE rb_utf8_str_new(const char* bytes, long length) { return new_string(bytes, length, EncodingId::Utf8); }
RVM_API VALUE rb_usascii_str_new(const char* bytes, long length) {
  return new_string(bytes, length, EncodingId::UsAscii);
}
RVM_API VALUE rb_enc_str_new(const char* bytes, long length, const CEncoding* encoding) {
  return new_string(bytes, length, encoding_id(encoding));
}

RVM_API VALUE rb_str_new_cstr(const char* bytes) { return new_string(bytes, EncodingId::Binary); }
RVM_API VALUE rb_utf8_str_new_cstr(const char* bytes) { return new_string(bytes, EncodingId::Utf8); }
RVM_API VALUE rb_usascii_str_new_cstr(const char* bytes) { return new_string(bytes, EncodingId::UsAscii); }
RVM_API VALUE rb_enc_str_new_cstr(const char* bytes, const CEncoding* encoding) {
  return new_string(bytes, encoding_id(encoding));
}

RVM_ALIAS(rb_str_new_static, rb_str_new);
RVM_ALIAS(rb_tainted_str_new, rb_str_new);
RVM_ALIAS(rb_utf8_str_new_static, rb_utf8_str_new);
RVM_ALIAS(rb_usascii_str_new_static, rb_usascii_str_new);
RVM_ALIAS(rb_enc_str_new_static, rb_enc_str_new);
RVM_ALIAS(rb_tainted_str_new_cstr, rb_str_new_cstr);
RVM_ALIAS(rb_str_buf_new_cstr, rb_str_new_cstr);

RVM_API VALUE rb_external_str_new_with_enc(const char* bytes, long length, const CEncoding* encoding) {
  return new_external_string(bytes, length, encoding_id(encoding));
}
RVM_API VALUE rb_external_str_new(const char* bytes, long length) {
  return new_external_string(bytes, length, default_external_encoding());
}
RVM_API VALUE rb_locale_str_new(const char* bytes, long length) {
  return new_external_string(bytes, length, locale_encoding());
}
RVM_API VALUE rb_external_str_new_cstr(const char* bytes) {
  return rb_external_str_new(bytes, static_cast<long>(std::strlen(bytes)));
}
RVM_API VALUE rb_locale_str_new_cstr(const char* bytes) {
  return rb_locale_str_new(bytes, static_cast<long>(std::strlen(bytes)));
}
RVM_ALIAS(rb_filesystem_str_new, rb_external_str_new);
RVM_ALIAS(rb_filesystem_str_new_cstr, rb_external_str_new_cstr);

RVM_API VALUE rb_str_buf_new(long capacity) {
  return allocating([&] { return &String::with_capacity(std::max(capacity, 0L) + 1, EncodingId::Binary); });
}

RVM_API VALUE rb_str_tmp_new(long length) {
  const VALUE string = rb_str_new(nullptr, length);
  Mirror::at(string).is_hidden = true;
  Mirror::at(string).refresh_class();
  return string;
}

RVM_API VALUE rb_str_new_with_class(VALUE model, const char* bytes, long length) {
  return allocating([&] {
    String& string = String::make(real_class_of(model));
    string.replace(make_string(bytes, length, EncodingId::Binary));
    return &string;
  });
}

RVM_API VALUE rb_str_dup(VALUE string) {
  return allocating([&] { return &same_class_copy(string_of(string)); });
}
RVM_ALIAS(rb_str_new_shared, rb_str_dup);

RVM_API VALUE rb_str_resurrect(VALUE string) {
  return allocating([&] { return &string_of(string).copy(); });
}

RVM_API VALUE rb_str_new_frozen(VALUE string) {
  return allocating([&] {
    if (is_frozen(string)) return string.get();
    String& copy = same_class_copy(string_of(string));
    freeze(copy);
    return Value(copy);
  });
}
RVM_ALIAS(rb_str_dup_frozen, rb_str_new_frozen);

RVM_API VALUE rb_enc_interned_str(const char* bytes, long length, const CEncoding* encoding) {
  return allocating([&] { return &interned_string(text_at(bytes, length), encoding_id(encoding)); });
}

RVM_API VALUE rb_enc_interned_str_cstr(const char* bytes, const CEncoding* encoding) {
  return rb_enc_interned_str(bytes, static_cast<long>(std::strlen(bytes)), encoding);
}

RVM_API VALUE rb_interned_str(const char* bytes, long length) {
  const bool is_ascii = is_ascii_text({bytes, static_cast<size_t>(std::max(length, 0L))});
  return rb_enc_interned_str(bytes, length, c_encoding(is_ascii ? EncodingId::UsAscii : EncodingId::Binary));
}

RVM_API VALUE rb_interned_str_cstr(const char* bytes) {
  return rb_interned_str(bytes, static_cast<long>(std::strlen(bytes)));
}

RVM_API VALUE rb_str_to_interned_str(VALUE string) {
  return allocating([&] { return &interned_string(string_of(string).view(), string_of(string).encoding()); });
}

RVM_API VALUE rb_string_value(VALUE* variable) {
  if (type_of(*variable) != Type::String) *variable = guarded([&] { return &to_string(*variable); });
  return *variable;
}

RVM_API VALUE rb_str_to_str(VALUE object) { return rb_string_value(&object); }
RVM_API char* rb_string_value_ptr(VALUE* variable) { return fields_of(rb_string_value(variable)).bytes; }

RVM_API char* rb_string_value_cstr(VALUE* variable) {
  const CString& text = fields_of(rb_string_value(variable));
  if (std::memchr(text.bytes, 0, text.length) == nullptr) return text.bytes;
  quietly([&] {
    const long width = terminator_of(string_of(*variable));
    for (long offset = 0; offset + width <= text.length; offset += width) {
      if (std::count(text.bytes + offset, text.bytes + offset + width, 0) != width) continue;
      raise_error(classes.ArgumentError, "string contains null {}", width == 1 ? "byte" : "char");
    }
  });
  return text.bytes;
}

RVM_API VALUE rb_check_string_type(VALUE object) {
  return type_of(object) == Type::String ? object : guarded([&] { return try_to_string(object); });
}

RVM_API void rb_str_modify_expand(VALUE string, long more) {
  quietly([&] {
    if (more < 0) raise_error(classes.ArgumentError, "negative expanding string size");
    String& target = writable_string(string);
    if (more > LONG_MAX / 2) raise_error(classes.ArgumentError, "string size too big");
    target.reserve(target.byte_count() + more + terminator_of(target));
    target.cache_code_range(CodeRange::Unknown);
  });
}

RVM_API void rb_str_modify(VALUE string) { rb_str_modify_expand(string, 0); }

RVM_API size_t rb_str_capacity(VALUE string) {
  return quietly([&] {
    return std::max(string_of(string).room() - terminator_of(string_of(string)), string_of(string).byte_count());
  });
}

RVM_API void rb_str_set_len(VALUE string, long length) {
  quietly([&] {
    String& target = writable_string(string);
    if (length < 0 || length > std::max(target.room(), target.byte_count())) {
      raise_error(classes.ArgumentError, "probable buffer overflow: {} for {}", length, target.room());
    }
    target.resize(length);
  });
}

RVM_API VALUE rb_str_resize(VALUE string, long length) {
  quietly([&] {
    checked_length(length);
    String& target = writable_string(string);
    // What C has written past the end stays.
    if (length >= target.room() && target.room() > target.byte_count()) target.resize(target.room());
    target.reserve(length + terminator_of(target));
    target.resize(length);
  });
  return string;
}

RVM_API VALUE rb_str_cat(VALUE string, const char* bytes, long length) {
  if (length == 0) return string;
  quietly([&] {
    String& target = writable_string(string);
    append_bytes(target, bytes != nullptr ? text_at(bytes, length) : make_string(nullptr, length, {}).view());
  });
  return string;
}

RVM_API VALUE rb_str_cat_cstr(VALUE string, const char* bytes) {
  return rb_str_cat(string, bytes, quietly([&] { return std::ssize(terminated(bytes)); }));
}

RVM_ALIAS(rb_str_buf_cat, rb_str_cat);
RVM_ALIAS(rb_str_cat2, rb_str_cat_cstr);
RVM_ALIAS(rb_str_buf_cat2, rb_str_cat_cstr);

RVM_API VALUE rb_str_buf_cat_ascii(VALUE string, const char* bytes) {
  quietly([&] { append_ascii(writable_string(string), terminated(bytes)); });
  return string;
}

RVM_API VALUE rb_enc_str_buf_cat(VALUE string, const char* bytes, long length, const CEncoding* encoding) {
  allocating(
      [&] { append_string(writable_string(string), String::make(text_at(bytes, length), encoding_id(encoding))); });
  return string;
}

RVM_API VALUE rb_str_append(VALUE string, VALUE other) {
  quietly([&] {
    String& addition = to_string(other);
    append_string(writable_string(string), addition);
  });
  return string;
}
RVM_ALIAS(rb_str_buf_append, rb_str_append);

RVM_API VALUE rb_str_drop_bytes(VALUE string, long count) {
  quietly([&] {
    String& target = writable_string(string);
    count = std::clamp(count, 0L, target.byte_count());
    narrow_string(target, {count, target.byte_count() - count});
  });
  return string;
}

RVM_API void rb_str_update(VALUE string, long start, long count, VALUE replacement) {
  guarded([&] { builtin(classes.String, "[]="_sym, string, integer(start), integer(count), replacement); });
}

RVM_API void rb_str_free(VALUE string) {
  quietly([&] { string_of(string).resize(0); });
}

RVM_API VALUE rb_str_locktmp(VALUE string) {
  quietly([&] {
    check_not_frozen(string);
    if (is_string_locked(string_of(string)))
      raise_error(classes.RuntimeError, "temporal locking already locked string");
    lock_string(string_of(string));
  });
  return string;
}

RVM_API VALUE rb_str_unlocktmp(VALUE string) {
  quietly([&] {
    check_not_frozen(string);
    if (!is_string_locked(string_of(string)))
      raise_error(classes.RuntimeError, "temporal unlocking already unlocked string");
    unlock_string(string_of(string));
  });
  return string;
}

// No mirror has a null pointer, so the headers never call this.
RVM_API void rb_debug_rstring_null_ptr(const char* function) { fmt::print(stderr, "{} is returning NULL\n", function); }

}  // namespace rvm::capi
