// Reading Strings: their parts, order and hashes.
#include "runtime/capi/api/api.h"
#include "runtime/capi/mirror/string_mirror.h"
#include "runtime/core/string/string_methods.h"

namespace rvm::capi {

RVM_API long rb_str_strlen(VALUE string) {
  return quietly([&] { return character_count(string_of(string)); });
}

RVM_API long rb_str_sublen(VALUE string, long offset) {
  return quietly([&] { return offset < 0 ? offset : characters_before(string_of(string), offset); });
}

RVM_API long rb_str_offset(VALUE string, long index) {
  return quietly([&] {
    const long offset = skip_characters(string_of(string), 0, index);
    return offset >= 0 ? offset : string_of(string).byte_count();
  });
}

RVM_API VALUE rb_str_subseq(VALUE string, long start, long count) {
  return allocating([&] {
    String& whole = string_of(string);
    start = std::clamp(start, 0L, whole.byte_count());
    return &whole.slice(start, std::clamp(count, 0L, whole.byte_count() - start));
  });
}

RVM_API VALUE rb_str_substr(VALUE string, long start, long count) {
  return allocating([&] {
    const std::optional<Span> span = count < 0 ? std::nullopt : character_span(string_of(string), start, count);
    return span ? &substring(string_of(string), *span) : nullptr;
  });
}

RVM_API char* rb_str_subpos(VALUE string, long start, long* count) {
  const auto span =
      quietly([&] { return *count < 0 ? std::nullopt : character_span(string_of(string), start, *count); });
  if (!span) return nullptr;
  *count = span->count;
  return static_cast<StringMirror&>(Mirror::at(string)).fields.bytes + span->start;
}

RVM_API VALUE rb_str_split(VALUE string, const char* separator) {
  return guarded([&] {
    if (separator == nullptr) raise_error(classes.ArgumentError, "NULL pointer given");
    return builtin(classes.String, "split"_sym, to_string(string), binary_string(separator));
  });
}

RVM_API int rb_str_cmp(VALUE left, VALUE right) {
  return quietly([&] { return compare_strings(string_of(left), string_of(right)); });
}

RVM_API int rb_str_hash_cmp(VALUE left, VALUE right) {
  return quietly([&] { return !strings_equal(string_of(left), string_of(right)); });
}

RVM_API int rb_str_comparable(VALUE left, VALUE right) {
  return quietly([&] { return compatible_encoding(string_of(left), string_of(right)).has_value(); });
}

RVM_API size_t rb_str_hash(VALUE string) {
  return quietly([&] { return hash_string(string_of(string)); });
}

RVM_API long rb_memsearch(const char* wanted, long wanted_length, const char* text, long length, const CEncoding*) {
  return find_bytes({text, static_cast<size_t>(length)}, {wanted, static_cast<size_t>(wanted_length)}, 0);
}

RVM_API VALUE rb_str_format(int count, const VALUE* values, VALUE format) {
  return guarded([&] { return &format_string(to_string(format), ValueList(count, values).values()); });
}

RVM_API VALUE rb_f_sprintf(int count, const VALUE* values) {
  return guarded(
      [&] { return try_builtin(*classes.Kernel, "format"_sym, main_object(), {ValueList(count, values).values()}); });
}

}  // namespace rvm::capi
