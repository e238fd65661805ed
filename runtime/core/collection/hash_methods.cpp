// The methods of Hash that do not yield, and the primitives on which the others are written.
#include "runtime/core/collection/collection.h"
#include "runtime/core/collection/recursion.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/object/bignum.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

void refuse_during_iteration(const Hash& self, const char* complaint) {
  if (self.iterations != 0) raise_error(classes.RuntimeError, "{} during iteration", complaint);
}

Value store(Hash& self, Value key, Value value) {
  writable(self).store(key, value);
  return value;
}

Value found_or(Value found, Value fallback) { return found.is_unset() ? fallback : found; }

bool has_key(Hash& self, Value key) { return self.position_of(key) >= 0; }

Value key_for(Hash& self, Value wanted) {
  for (const auto entry : HashIteration(self)) {
    if (elements_equal(entry.value, wanted)) return entry.key;
  }
  return Value::unset();
}

template <class Projection>
Value collect(Hash& self, const Projection& projection) {
  Array& result = Array::make(self.size());
  for (const auto entry : self) result.push(projection(entry));
  return result;
}

Value shift(Hash& self) {
  const long position = writable(self).next_position(0);
  if (position < 0) return Value::nil();
  const Value pair = Array::of(self.entry_at(position).key, self.entry_at(position).value);
  self.erase_at(position);
  self.shrink_if_sparse();
  return pair;
}

Value clear(Hash& self) {
  writable(self).clear();
  return self;
}

Value replace(Hash& self, Value operand) {
  writable(self);
  Hash& other = to_hash(operand);
  if (&other != &self) refuse_during_iteration(self, "can't replace hash");
  self.replace_entries(other);
  self.copy_default(other);
  return self;
}

Value rehash(Hash& self) {
  refuse_during_iteration(self, "rehash");
  writable(self).rehash();
  return self;
}

Value compare_by_identity(Hash& self) {
  if (self.compares_by_identity()) return self;
  refuse_during_iteration(writable(self), "compare_by_identity");
  self.compare_by_identity();
  return self;
}

Value update(Hash& self, Hash& other) {
  if (self.empty() && self.iterations == 0 && self.compares_by_identity() == other.compares_by_identity()) {
    self.replace_entries(other);
  } else {
    for (const auto entry : other) self.store(entry.key, entry.value);
  }
  return self;
}

Value update_from_all(Hash& self, Array& others) {
  writable(self);
  for (const Value other : others.values()) update(self, native::from_value<Hash&>(other));
  return self;
}

void tally(Hash& counts, Value element) {
  const long position = counts.position_of(element);
  if (position < 0) return counts.store(element, Value::fixnum(1));
  const Value count = counts.entry_at(position).value;
  if (!count.is_integer()) raise_wrong_type(count, "Integer");
  counts.set_value_at(position, integer_add(count, Value::fixnum(1)));
}

Value tally_all(Hash& counts, Array& elements) {
  for (long index = 0; index < elements.size(); ++index) tally(counts, elements[index]);
  return counts;
}

// What Hash#merge starts from: of the same class, with the same entries and default.
Value duplicate(Hash& self) {
  Hash& copy = Hash::make(real_class_of(self));
  copy.replace_entries(self);
  copy.copy_default(self);
  return copy;
}

template <bool (*kSame)(Value, Value)>
bool same_entries(Hash& self, Value operand, Symbol operation) {
  if (Value(self) == operand) return true;
  if (!operand.is<Hash>()) return responds_to(operand, "to_hash"_sym) && call(operand, operation, self).truthy();
  auto& other = operand.as<Hash>();
  if (self.size() != other.size()) return false;
  if (self.empty()) return true;
  if (self.compares_by_identity() != other.compares_by_identity()) return false;
  const RecursionGuard guard(operation, self, other);
  if (guard.recursive()) return true;
  for (const auto entry : HashIteration(self)) {
    const Value found = other.find(entry.key);
    if (found.is_unset() || !kSame(entry.value, found)) return false;
  }
  return true;
}

// The order of the entries does not count.
long hash_entries(Value value) {
  unsigned long sum = 0;
  for (const auto entry : HashIteration(value.as<Hash>())) {
    const long key_code = hash_element(entry.key);
    sum += combine_hashes(key_code, hash_element(entry.value));
  }
  return combine_hashes(value.as<Hash>().size(), static_cast<long>(sum));
}

Value inspect_hash(Hash& self) {
  if (self.empty()) return make_ascii_string("{}");
  const RecursionGuard guard("inspect"_sym, self);
  if (guard.recursive()) return make_ascii_string("{...}");
  String& text = inspect_buffer("{");
  std::string_view separator;
  for (const auto entry : HashIteration(self)) {
    append_ascii(text, std::exchange(separator, ", "));
    if (entry.key.is_symbol()) {
      String& name = symbol_to_string(entry.key.as_symbol());
      append_string(text, is_label_symbol(entry.key.as_symbol()) ? name : inspect_string(name));
      append_ascii(text, ": ");
    } else {
      append_inspected(text, entry.key);
      append_ascii(text, " => ");
    }
    append_inspected(text, entry.value);
  }
  append_ascii(text, "}");
  return text;
}

Hash& expect_hash(Value value) { return native::expect<Hash>(value); }

Value flagged_copy(Value value) {
  const Value copy = duplicate(expect_hash(value));
  copy_ivars(copy, value);
  copy.as<Hash>().ruby2_keywords = true;
  return copy;
}

Value lookup(Hash& self, Value key, Value fallback) { return found_or(self.find(key), fallback); }
long position_of(Hash& self, Value key) { return self.position_of(key); }
bool insert(Hash& self, Value key, Value value) { return self.insert(key, value); }
Value erase(Hash& self, Value key, Value fallback) { return found_or(writable(self).erase(key), fallback); }
long size_of(Hash& self) { return self.size(); }
Value plain_copy(Hash& self) { return Value(self.copy()); }
Value allocate(Module& klass) { return Value(Hash::make(klass)); }
void reserve(Hash& self, long capacity) { self.reserve(capacity); }
void set_default(Hash& self, Value value, bool is_proc) { writable(self).set_default(value, is_proc); }
void begin_iteration(Hash& self) { ++self.iterations; }
void end_iteration(Hash& self) { --self.iterations; }
long next_position(Hash& self, long position) { return self.next_position(position); }
Value key_at(Hash& self, long position) { return self.entry_at(position).key; }
Value value_at(Hash& self, long position) { return self.entry_at(position).value; }
void set_value_at(Hash& self, long position, Value value) {
  if (writable(self).next_position(position) == position) self.set_value_at(position, value);
}

void erase_at(Hash& self, long position) {
  if (writable(self).next_position(position) == position) self.erase_at(position);
}

bool is_empty(Hash& self) { return self.empty(); }
Value keys(Hash& self) {
  return collect(self, [](auto entry) { return entry.key; });
}
Value values(Hash& self) {
  return collect(self, [](auto entry) { return entry.value; });
}
Value pairs(Hash& self) {
  return collect(self, [](auto entry) { return Value(Array::of(entry.key, entry.value)); });
}
Value default_proc(Hash& self) { return self.default_proc(); }
bool compares_by_identity(Hash& self) { return self.compares_by_identity(); }

void define_primitives() {
  constexpr Effects kPure = Effects::Pure;
  constexpr Effects kWrites = Effects::WritesReceiver;
  define_primitive("hash_lookup", lookup, kPure);
  define_primitive("hash_get", [](Hash& self, Value key) { return self.get(key); });
  define_primitive("hash_position", position_of, kPure);
  define_primitive("hash_has_key?", has_key, kPure);
  define_primitive("hash_store", store, kWrites);
  define_primitive("hash_insert", insert, kWrites);
  define_primitive("hash_delete", erase, kWrites);
  define_primitive("hash_size", size_of, kPure);
  define_primitive("hash_copy", plain_copy, kPure);
  define_primitive("hash_duplicate", duplicate, kPure);
  define_primitive("hash_update", update);
  define_primitive("hash_update_from_all", update_from_all);
  define_primitive("hash_replace", replace);
  define_primitive("hash_pairs", pairs, kPure);
  define_primitive("hash_shrink", [](Hash& self) { self.shrink_if_sparse(); });
  define_primitive("hash_tally", tally);
  define_primitive("hash_tally_all", tally_all);
  define_primitive("hash_allocate", allocate, kPure);
  define_primitive("hash_reserve", reserve, kWrites);
  define_primitive("hash_set_default", set_default, kWrites);
  define_primitive("hash_begin_iteration", begin_iteration, kWrites);
  define_primitive("hash_end_iteration", end_iteration, kWrites);
  // A position comes from hash_next or hash_position, and is used before any other code runs.
  define_primitive("hash_next", next_position, kPure);
  define_primitive("hash_key_at", key_at, kPure);
  define_primitive("hash_value_at", value_at, kPure);
  define_primitive("hash_set_value_at", set_value_at, kWrites);
  define_primitive("hash_delete_at", erase_at, kWrites);
}

}  // namespace

void define_hash() {
  constexpr Effects kPure = Effects::Pure;
  constexpr Effects kWrites = Effects::WritesReceiver;
  define_primitives();
  ClassBuilder hash(classes.Hash);
  hash.allocator([](Module& klass) -> Value { return Hash::make(klass); });
  hash.singleton_function("try_convert", try_to_hash);
  hash.singleton_function("ruby2_keywords_hash?", [](Value value) { return expect_hash(value).ruby2_keywords; });
  hash.singleton_function("ruby2_keywords_hash", flagged_copy);

  hash.method("[]", [](Hash& self, Value key) { return self.get(key); });
  hash.method("[]=", store, kWrites);
  hash.alias("store", "[]=");
  hash.method("dig", [](Hash& self, Value key, Values rest) { return dig_further(self.get(key), rest); });
  hash.method("include?", has_key, kPure);
  for (const char* name : {"member?", "key?", "has_key?"}) hash.alias(name, "include?");
  hash.method("has_value?", [](Hash& self, Value value) { return !key_for(self, value).is_unset(); });
  hash.alias("value?", "has_value?");
  hash.method("key", [](Hash& self, Value value) { return found_or(key_for(self, value), Value::nil()); });
  hash.method("size", size_of, kPure);
  hash.alias("length", "size");
  hash.method("empty?", is_empty, kPure);
  hash.method("keys", keys, kPure);
  hash.method("values", values, kPure);
  hash.method("to_a", pairs, kPure);
  hash.method("default",
              [](Hash& self, std::optional<Value> key) { return key ? self.default_for(*key) : self.default_value(); });
  hash.method("default_proc", default_proc, kPure);
  hash.method("shift", shift, kWrites);
  hash.method("clear", clear, kWrites);
  hash.method("replace", replace);
  hash.private_method("initialize_copy", replace);
  hash.method("rehash", rehash);
  hash.method("compare_by_identity", compare_by_identity);
  hash.method("compare_by_identity?", compares_by_identity, kPure);
  hash.method("==", [](Hash& self, Value other) { return same_entries<elements_equal>(self, other, "=="_sym); });
  hash.method("eql?", [](Hash& self, Value other) { return same_entries<eql>(self, other, "eql?"_sym); });
  hash.method("hash", [](Value self) { return hash_contents(self, hash_entries); });
  hash.method("inspect", inspect_hash);
  hash.alias("to_s", "inspect");
}

}  // namespace rvm
