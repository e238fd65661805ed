// The methods of Hash that pick, compare or rearrange entries without a block.
#include "runtime/core/collection/collection.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

// An empty Hash that compares keys as this one does.
Hash& empty_like(Hash& self) {
  Hash& result = Hash::make();
  if (self.compares_by_identity()) result.compare_by_identity();
  return result;
}

Value slice(Hash& self, Values keys) {
  Hash& result = empty_like(self);
  for (const Value key : keys) {
    if (const Value value = self.find(key); !value.is_unset()) result.store(key, value);
  }
  return result;
}

Value except(Hash& self, Values keys) {
  Hash& result = self.copy();
  for (const Value key : keys) result.erase(key);
  return result;
}

Value values_at(Hash& self, Values keys) {
  Array& values = Array::make(std::ssize(keys));
  for (const Value key : keys) values.push(self.get(key));
  return values;
}

Hash* compact_in_place(Hash& self) {
  const long size = writable(self).size();
  for (long position = -1; (position = self.next_position(position + 1)) >= 0;) {
    if (self.entry_at(position).value.is_nil()) self.erase_at(position);
  }
  self.shrink_if_sparse();
  return self.size() != size ? &self : nullptr;
}

Value invert(Hash& self) {
  Hash& result = Hash::make(self.size());
  for (const auto entry : HashIteration(self)) result.store(entry.value, entry.key);
  return result;
}

template <Value Hash::Entry::*kField>
Value find_pair(Hash& self, Value wanted) {
  for (const auto entry : HashIteration(self)) {
    if (elements_equal(wanted, entry.*kField)) return Array::of(entry.key, entry.value);
  }
  return Value::nil();
}

Value assoc(Hash& self, Value key) {
  const long position = self.position_of(key);
  if (position < 0) return find_pair<&Hash::Entry::key>(self, key);
  return Array::of(self.entry_at(position).key, self.entry_at(position).value);
}

// The larger has to have so many more entries.
template <long kMargin>
bool is_within(Hash& smaller, Hash& larger) {
  if (smaller.size() + kMargin > larger.size()) return false;
  for (const auto entry : HashIteration(smaller)) {
    const Value found = larger.find(entry.key);
    if (found.is_unset() || !elements_equal(entry.value, found)) return false;
  }
  return true;
}

// For the `to_h` methods. Only Array's names the index in its complaints.
void store_pair(Hash& self, Value element, Value index) {
  const Array* pair = element.is<Array>() ? &element.as<Array>() : try_to_array(element);
  if (pair != nullptr && pair->size() == 2) return self.store((*pair)[0], (*pair)[1]);
  const std::string place = index.is_nil() ? "" : fmt::format(" at {}", index.as_fixnum());
  if (pair == nullptr) {
    raise_error(classes.TypeError, "wrong element type {}{} (expected array)", class_name_of(element), place);
  }
  raise_error(classes.ArgumentError, "{}wrong array length{} (expected 2, was {})",
              index.is_nil() ? "element has " : "", place, pair->size());
}

}  // namespace

void define_hash_selection() {
  ClassBuilder hash(classes.Hash);
  hash.method("slice", slice);
  hash.method("except", except);
  hash.method("values_at", values_at);
  hash.method("compact!", compact_in_place);
  hash.method("invert", invert);
  hash.method("assoc", assoc);
  hash.method("rassoc", find_pair<&Hash::Entry::value>);
  hash.method("<=", is_within<0>);
  hash.method("<", is_within<1>);
  hash.method(">=", [](Hash& self, Hash& other) { return is_within<0>(other, self); });
  hash.method(">", [](Hash& self, Hash& other) { return is_within<1>(other, self); });
  define_primitive("hash_empty_like", empty_like);
  define_primitive("hash_compact", compact_in_place);
  define_primitive("hash_store_pair", store_pair);
}

}  // namespace rvm
