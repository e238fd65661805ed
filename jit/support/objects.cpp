// Operations on arrays, strings, hashes and classes that are too long to be inlined into generated code.
#include <algorithm>

#include "headers/support.h"
#include "jit/support/attempt.h"
#include "runtime/core/encoding/text.h"
#include "runtime/core/string/string_methods.h"
#include "runtime/interp/call.h"
#include "runtime/interp/literals.h"
#include "runtime/interp/sites.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"
#include "runtime/object/upcalls.h"

namespace rvm::jit {
namespace {

// Past this, the interpreter decides whether there is memory.
constexpr unsigned long kMostElements = 1 << 28;

// Whether finding it runs no Ruby code.
bool is_plain_key(const Hash& hash, Value key) {
  if (!key.is_heap() || hash.compares_by_identity()) return true;
  const ShapeId shape = key.shape_id();
  if (shape == RVM_SHAPE_STRING || shape == RVM_SHAPE_FROZEN_STRING || shape == RVM_SHAPE_FLOAT ||
      shape == RVM_SHAPE_BIGNUM)
    return true;
  return hashes_by_identity(key) && has_builtin_method(key, "eql?"_sym);
}

bool append_plainly(String& string, Value addition) {
  const bool holds_bytes = string.encoding() == EncodingId::Binary;
  const bool extends_ascii =
      holds_bytes || string.encoding() == EncodingId::Utf8 || string.encoding() == EncodingId::UsAscii;
  if (addition.is_fixnum()) {
    if (!extends_ascii || addition.as_fixnum() < 0 || addition.as_fixnum() > (holds_bytes ? UINT8_MAX : INT8_MAX))
      return false;
    const CodeRange range = string.cached_code_range();
    const auto byte = static_cast<char>(addition.as_fixnum());
    string.append({&byte, 1});
    if (byte >= 0 && range != CodeRange::Broken) string.cache_code_range(range);
    return true;
  }
  auto* other = addition.try_as<String>();
  if (other == nullptr || (other->encoding() != string.encoding() && !(extends_ascii && is_ascii_only(*other))))
    return false;
  append_string(string, *other);
  return true;
}

}  // namespace

extern "C" {

RvmValue rvm_array_put(RvmValue array, long index, RvmValue element) {
  Array& target = value(array).as<Array>();
  if (index < 0) index += target.size();
  if (static_cast<unsigned long>(index) >= kMostElements) return RVM_UNSET;
  return attempt([&] {
    if (index >= target.size()) target.resize(index + 1);
    target.set(index, value(element));
    return Value::nil();
  });
}

RvmValue rvm_array_shift(RvmValue array) {
  Array& source = value(array).as<Array>();
  const Value first = source.at(0);
  if (!source.empty()) source.drop_front(1);
  return first.bits();
}

RvmValue rvm_array_reserved(long capacity) {
  if (static_cast<unsigned long>(capacity) > kMostElements) return RVM_UNSET;
  return attempt([&] { return &Array::make(capacity); });
}

RvmValue rvm_array_filled(long length, RvmValue element) {
  const RvmValue array = rvm_array_reserved(length);
  if (array == RVM_UNSET) return array;
  std::fill_n(RVM_FIELDS(RvmArray, array)->elements, length, element);
  RVM_FIELDS(RvmArray, array)->length = static_cast<unsigned>(length);
  return array;
}

RvmValue rvm_hash_fetch(RvmValue hash, RvmValue key) {
  Hash& table = value(hash).as<Hash>();
  if (!is_plain_key(table, value(key))) return RVM_UNSET;
  const Value found = table.find(value(key));
  if (!found.is_unset()) return found.bits();
  return table.default_proc().is_nil() && has_builtin_method(table, "default"_sym) ? table.default_value().bits()
                                                                                   : RVM_UNSET;
}

RvmValue rvm_hash_has_key(RvmValue hash, RvmValue key) {
  Hash& table = value(hash).as<Hash>();
  return is_plain_key(table, value(key)) ? rvm_boolean(!table.find(value(key)).is_unset()) : RVM_UNSET;
}

RvmValue rvm_hash_position(RvmValue hash, RvmValue key) {
  Hash& table = value(hash).as<Hash>();
  return is_plain_key(table, value(key)) ? rvm_fixnum(table.position_of(value(key))) : RVM_UNSET;
}

RvmValue rvm_hash_store(RvmValue hash, RvmValue key, RvmValue stored) {
  Hash& table = value(hash).as<Hash>();
  if (!is_plain_key(table, value(key)) || (table.iterations != 0 && table.position_of(value(key)) < 0))
    return RVM_UNSET;
  return attempt([&] { return table.store(value(key), value(stored)), Value::nil(); });
}

long rvm_hash_size(RvmValue hash) { return value(hash).as<Hash>().size(); }
long rvm_hash_next(RvmValue hash, long position) { return value(hash).as<Hash>().next_position(position); }
void rvm_hash_count_iteration(RvmValue hash, long change) { value(hash).as<Hash>().iterations += change; }

RvmValue rvm_hash_word(RvmValue hash, long position, long word) {
  const Hash::Entry& entry = value(hash).as<Hash>().entry_at(position);
  return (word == 0 ? entry.key : entry.value).bits();
}

RvmValue rvm_hash_new() {
  return attempt([] { return &Hash::make(); });
}

RvmValue rvm_string_copy(RvmValue model) {
  return attempt([&] { return &copy_string_literal(value(model).as<String>()); });
}

RvmValue rvm_string_append(RvmValue string, RvmValue other) {
  String& target = value(string).as<String>();
  if (target.chilled() || static_cast<unsigned long>(target.byte_count()) > kMostElements) return RVM_UNSET;
  return attempt([&] { return append_plainly(target, value(other)) ? Value::nil() : Value::unset(); });
}

RvmValue rvm_string_equal(RvmValue left, RvmValue right) {
  auto* other = value(right).try_as<String>();
  if (other == nullptr) return value(right).is_heap() ? RVM_UNSET : RVM_FALSE;
  String& self = value(left).as<String>();
  if (!same_bytes(self.view(), other->view())) return RVM_FALSE;
  return rvm_boolean(self.encoding() == other->encoding() || strings_equal(self, *other));
}

RvmValue rvm_character_at(RvmValue string, long index) {
  String& source = value(string).as<String>();
  return attempt([&] {
    const bool is_one_byte =
        source.cached_code_range() == CodeRange::Ascii && index >= 0 && index < source.byte_count();
    if (is_one_byte) return Value(source.slice(index, 1));
    const std::optional<Span> span = character_span(source, index, 1);
    return span && span->count != 0 ? Value(substring(source, *span)) : Value::nil();
  });
}

RvmValue rvm_string_set_byte(RvmValue string, long index, long byte) {
  String& target = value(string).as<String>();
  if (index < 0) index += target.byte_count();
  if (target.chilled() || index < 0 || index >= target.byte_count()) return RVM_UNSET;
  return attempt([&] { return store_byte(target, index, static_cast<char>(byte)), Value::nil(); });
}

long rvm_count_characters(RvmValue string) { return character_count(value(string).as<String>()); }
RvmValue rvm_class_of(RvmValue object) { return Value(real_class_of(value(object))).bits(); }
int rvm_is_kind_of(RvmValue object, RvmValue module) { return is_kind_of(value(object), value(module).as<Module>()); }

// The distance to the arm, or 0 for the tests that follow.
long rvm_case_arm(RvmValue table, RvmValue subject) {
  const CaseTable::Arm* arm = reinterpret_cast<CaseTable*>(table)->find(value(subject));
  return arm != nullptr ? arm->distance : 0;
}
}

}  // namespace rvm::jit
