// Making, joining and comparing Strings, and their encodings.
#include <dlfcn.h>

#include <algorithm>
#include <cstring>

#include "runtime/core/encoding/interned_strings.h"
#include "runtime/core/encoding/text.h"
#include "runtime/core/string/string_area.h"
#include "runtime/interp/lookup.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

String& replace(String& self, Value other) {
  check_writable(self);
  self.replace(native::from_value<String&>(other));
  return self;
}

String& initialize(String& self, String* original, Keywords keywords) {
  if (original != nullptr) replace(self, *original);
  if (keywords.hash == nullptr) return self;
  keywords.allow_only({"encoding"_sym, "capacity"_sym});
  check_writable(self);
  const Value encoding = keywords.get("encoding"_sym);
  const Value capacity = keywords.get("capacity"_sym);
  if (!capacity.is_unset() && !capacity.is_nil()) self.reserve(std::min(to_long(capacity), String::kMaxLength / 2));
  if (!encoding.is_unset() && !encoding.is_nil()) self.set_encoding(to_encoding(encoding));
  return self;
}

bool is_plain(String& string) {
  return string.shape_id() == RVM_SHAPE_STRING || string.shape_id() == RVM_SHAPE_FROZEN_STRING;
}

String& same_class_copy(String& self) {
  if (is_plain(self)) return self.copy();
  String& copy = String::make(real_class_of(self));
  copy.replace(self);
  return copy;
}

Value duplicate(String& self) {
  if (is_plain(self)) return self.copy();
  const Value copy = allocate_instance(real_class_of(self));
  copy_ivars(copy, self);
  call(copy, "initialize_dup"_sym, self);
  return copy;
}

String& deduplicate(String& self) {
  if (self.shape_id() == RVM_SHAPE_FROZEN_STRING) return intern_frozen_string(self);
  if (is_plain(self)) return interned_string(self.view(), self.encoding());
  if (is_frozen(self)) return self;
  String& copy = same_class_copy(self);
  freeze(copy);
  return copy;
}

String& plus(String& self, String& other) {
  const EncodingId encoding = check_compatible(self, other);
  String& result = String::with_capacity(self.byte_count() + other.byte_count(), encoding);
  result.append(self.view());
  result.append(other.view());
  if (self.cached_code_range() == CodeRange::Ascii && is_ascii_only(other)) result.cache_code_range(CodeRange::Ascii);
  return result;
}

String& times(String& self, long count) {
  if (count < 0) raise_error(classes.ArgumentError, "negative argument");
  long size = 0;
  if (__builtin_mul_overflow(self.byte_count(), count, &size)) raise_error(classes.ArgumentError, "argument too big");
  String& result = String::with_capacity(size, self.encoding());
  if (size == 0) return result;
  result.resize(size);
  char* bytes = result.writable_bytes();
  for (long done = static_cast<long>(self.view().copy(bytes, size)); done < size; done *= 2) {
    std::memcpy(bytes + done, bytes, std::min(done, size - done));
  }
  if (is_ascii_only(self)) result.cache_code_range(CodeRange::Ascii);
  return result;
}

void append_code_point(String& self, Value integer) {
  if (!integer.is_fixnum()) raise_error(classes.RangeError, "bignum out of char range");
  const long code = integer.as_fixnum();
  const char byte = static_cast<char>(code);
  if (code >= 0 && code < 0x80) return append_ascii(self, {&byte, 1});
  if (code < 0 || code > 0xff || (self.encoding() != EncodingId::Binary && self.encoding() != EncodingId::UsAscii)) {
    return append_string(self, character_string(code, self.encoding()));
  }
  self.set_encoding(EncodingId::Binary);
  self.append({&byte, 1});
}

String& append(String& self, Value addition) {
  check_writable(self);
  if (addition.is<String>()) {
    append_string(self, addition.as<String>());
  } else if (addition.is_integer()) {
    append_code_point(self, addition);
  } else {
    append_string(self, to_string(addition));
  }
  return self;
}

String& concat(String& self, Values additions) {
  check_writable(self);
  if (additions.size() == 1) return append(self, additions[0]);
  String& joined = empty_like(self);
  for (const Value addition : additions) append(joined, addition);
  return append(self, joined);
}

String& prepend(String& self, Values additions) {
  check_writable(self);
  String& joined = empty_like(self);
  for (const Value addition : additions) append_string(joined, to_string(addition));
  splice_string(self, {0, 0}, joined);
  return self;
}

bool equals(String& self, Value other) {
  if (other.is<String>()) return strings_equal(self, other.as<String>());
  if (!other.is_heap() && find_cached(other.shape_id(), "to_str"_sym).method == nullptr) return false;
  return responds_to(other, "to_str"_sym) && call(other, "=="_sym, self).truthy();
}

Value compare(String& self, Value other) {
  if (other.is<String>()) return Value::fixnum(compare_strings(self, other.as<String>()));
  if (String* string = try_to_string(other)) return Value::fixnum(compare_strings(self, *string));
  // The other's <=> may ask this String in turn.
  static Value asking = Value::unset();
  if (asking == other) return Value::nil();
  const Value outer = std::exchange(asking, other);
  const Value order = protect([&] { return call_if_responds(other, "<=>"_sym, {{Value(self)}}); });
  asking = outer;
  if (checked(order).is_unset() || order.is_nil()) return Value::nil();
  if (call(order, ">"_sym, Value::fixnum(0)).truthy()) return Value::fixnum(-1);
  return Value::fixnum(call(order, "<"_sym, Value::fixnum(0)).truthy() ? 1 : 0);
}

String& reversed(String& self) {
  String& result = String::make(self.view(), self.encoding());
  char* end = result.writable_bytes() + result.byte_count();
  if (is_single_byte(self)) {
    std::reverse(end - result.byte_count(), end);
    result.cache_code_range(self.cached_code_range());
    return result;
  }
  for (std::string_view rest = self.view(); !rest.empty();) {
    const int length = decode_character(rest, self.encoding()).length;
    rest.copy(end -= length, length);
    rest.remove_prefix(length);
  }
  return result;
}

void relabel(String& string, EncodingId encoding) {
  if (encoding == string.encoding()) return;
  const bool stays_ascii = string.cached_code_range() == CodeRange::Ascii && is_ascii_compatible(encoding);
  string.set_encoding(encoding);
  if (stays_ascii) string.cache_code_range(CodeRange::Ascii);
}

String& force_encoding(String& self, Value name) {
  check_writable(self);
  const bool lacks_internal =
      name.is<String>() && name.as<String>().view() == "internal" && !default_internal_encoding();
  relabel(self, lacks_internal ? EncodingId::Binary : to_encoding(name));
  return self;
}

String& crypt_with_salt(String& self, String& salt) {
  for (String* part : {&self, &salt}) {
    if (min_character_length(part->encoding()) > 1) {
      raise_error(classes.ArgumentError, "ASCII incompatible encoding: {}", encoding_name(part->encoding()));
    }
  }
  if (salt.view().substr(0, salt.view().find('\0')).size() < 2) {
    raise_error(classes.ArgumentError, "salt too short (need >=2 bytes)");
  }
  if (self.view().find('\0') != std::string_view::npos) raise_error(classes.ArgumentError, "string contains null byte");
  // Loaded on demand, as few programs need it and every library costs start-up time.
  void* library = dlopen("libcrypt.so.1", RTLD_LAZY);
  if (library == nullptr) raise_error(classes.NotImplementedError, "crypt() function is unimplemented on this machine");
  const auto crypt = reinterpret_cast<char* (*)(const char*, const char*)>(dlsym(library, "crypt"));
  const char* hash = crypt(std::string(self.view()).c_str(), std::string(salt.view()).c_str());
  if (hash == nullptr || hash[0] == '*') raise_errno(EINVAL, "crypt");
  return String::make(hash, EncodingId::Binary);
}

void define_making(ClassBuilder& string) {
  string.include(classes.Comparable);
  string.allocator([](Module& klass) { return Value(String::make(klass)); });
  string.singleton_function("try_convert", try_to_string);
  string.private_method("initialize", initialize);
  string.method("replace", replace, Effects::WritesReceiver);
  string.private_method("initialize_copy", replace, Effects::WritesReceiver);
  string.method("dup", duplicate);
  string.method("freeze", [](String& self) -> String& {
    self.set_chilled(false);
    freeze(self);
    return self;
  });
  string.method(
      "+@", [](String& self) -> String& { return is_frozen(self) || self.chilled() ? same_class_copy(self) : self; },
      Effects::Pure);
  string.method("-@", deduplicate, Effects::Pure);
  string.alias("dedup", "-@");
  string.method(
      "to_s",
      [](String& self) -> String& {
        return is_plain(self) || &real_class_of(self) == classes.String ? self : self.copy();
      },
      Effects::Pure);
  string.alias("to_str", "to_s");
  string.method("to_sym", string_to_symbol, Effects::Pure);
  string.alias("intern", "to_sym");
  define_primitive("string_to_symbol", string_to_symbol, Effects::Pure);
  define_primitive("check_compatible",
                   [](String& left, String& right) { return encoding_object(check_compatible(left, right)); });
  define_primitive("stringify", stringify);
}

void define_encoding_methods(ClassBuilder& string) {
  string.method(
      "encoding", [](String& self) { return encoding_object(self.encoding()); }, Effects::Pure);
  string.method("force_encoding", force_encoding);
  string.method(
      "valid_encoding?", [](String& self) { return code_range(self) != CodeRange::Broken; }, Effects::Pure);
  string.method("ascii_only?", is_ascii_only, Effects::Pure);
  string.method(
      "b",
      [](String& self) -> String& {
        String& copy = self.copy();
        relabel(copy, EncodingId::Binary);
        return copy;
      },
      Effects::Pure);
}

}  // namespace

void define_string_basics(ClassBuilder& string) {
  ClassBuilder(classes.Kernel).module_function("String", [](Value object) {
    String* text = try_to_string(object);
    return text != nullptr ? Value(text) : convert(object, *classes.String, "to_s"_sym);
  });
  define_making(string);
  define_encoding_methods(string);
  string.method("+", plus, Effects::Pure);
  string.method("*", times, Effects::Pure);
  string.method("<<", append, Effects::WritesReceiver);
  string.method("concat", concat, Effects::WritesReceiver);
  string.method("prepend", prepend, Effects::WritesReceiver);
  string.method(
      "clear",
      [](String& self) -> String& {
        check_writable(self);
        self.resize(0);
        return self;
      },
      Effects::WritesReceiver);
  string.method("==", equals, Effects::Pure);
  string.alias("===", "==");
  string.method(
      "eql?", [](String& self, Value other) { return other.is<String>() && strings_equal(self, other.as<String>()); },
      Effects::Pure);
  string.method("<=>", compare, Effects::Pure);
  string.method(
      "hash", [](String& self) { return hash_string(self); }, Effects::Pure);
  string.method("length", character_count, Effects::Pure);
  string.alias("size", "length");
  string.method(
      "empty?", [](String& self) { return self.empty(); }, Effects::Pure);
  string.method("reverse", reversed, Effects::Pure);
  string.method(
      "reverse!", [](String& self) -> String& { return replace(self, reversed(self)); }, Effects::WritesReceiver);
  string.method("crypt", crypt_with_salt);
}

}  // namespace rvm
