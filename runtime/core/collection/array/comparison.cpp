// Comparing Arrays, searching them, and treating them as sets.
#include <algorithm>

#include "runtime/core/collection/collection.h"
#include "runtime/core/collection/recursion.h"

namespace rvm {
namespace {

// Up to this many elements, searching with `eql?` is quicker than building a table.
constexpr long kSmallSet = 16;

long cycles_met = 0;

template <bool (*kSame)(Value, Value)>
bool same_elements(Array& self, Array& other, Symbol operation) {
  if (self.size() != other.size()) return false;
  long index = std::ranges::mismatch(self.values(), other.values()).in1 - self.values().begin();
  if (index == self.size()) return true;
  if (self[index].is_fixnum() && other[index].is_fixnum()) return false;
  const RecursionGuard guard(operation, self, other);
  if (guard.recursive()) return true;
  for (; index < self.size(); ++index) {
    if (!kSame(self[index], other.at(index))) return false;
  }
  return self.size() == other.size();
}

bool equals(Array& self, Value other) {
  if (other.is<Array>()) return same_elements<elements_equal>(self, other.as<Array>(), "=="_sym);
  return responds_to(other, "to_ary"_sym) && equal(other, self);
}

bool is_eql(Array& self, Value other) {
  return other.is<Array>() && same_elements<eql>(self, other.as<Array>(), "eql?"_sym);
}

long hash_elements(Value value) {
  const auto& array = value.as<Array>();
  long code = array.size();
  for (long index = 0; index < array.size(); ++index) code = combine_hashes(code, hash_element(array[index]));
  return code;
}

long hash_array(Array& self) {
  const bool flat = std::ranges::none_of(self.values(), &Value::is_heap);
  return flat ? hash_elements(self) : hash_contents(self, hash_elements);
}

Value order_of(long left, long right) { return Value::fixnum((left > right) - (left < right)); }

Value compare(Array& self, Value operand) {
  const Array* other = try_to_array(operand);
  if (other == nullptr) return Value::nil();
  std::optional<RecursionGuard> guard;
  for (long index = 0; other != &self && index < std::min(self.size(), other->size()); ++index) {
    const Value left = self[index];
    const Value right = (*other)[index];
    const bool fixnums = left.is_fixnum() && right.is_fixnum();
    if (left.is_heap() && !left.is<String>() && !guard && guard.emplace("<=>"_sym, self, other).recursive()) break;
    const Value order = fixnums ? order_of(left.as_fixnum(), right.as_fixnum()) : send_comparison(left, right);
    if (order != Value::fixnum(0)) return order;
  }
  return order_of(self.size(), other->size());
}

template <bool (*kSame)(Value, Value)>
std::optional<long> index_of(Array& self, Value wanted) {
  for (long index = 0; index < self.size(); ++index) {
    if (kSame(self[index], wanted)) return index;
  }
  return std::nullopt;
}

std::optional<long> last_index_of(Array& self, Value wanted) {
  for (long index = self.size(); index-- > 0; index = std::min(index, self.size())) {
    if (elements_equal(self[index], wanted)) return index;
  }
  return std::nullopt;
}

long count_equal(Array& self, Value wanted) {
  long count = 0;
  for (long index = 0; index < self.size(); ++index) count += elements_equal(self[index], wanted) ? 1 : 0;
  return count;
}

template <long kColumn>
Array* find_row(Array& self, Value wanted) {
  for (long index = 0; index < self.size(); ++index) {
    Array* row = self[index].is<Array>() ? &self[index].as<Array>() : try_to_array(self[index]);
    if (row != nullptr && row->size() > kColumn && elements_equal((*row)[kColumn], wanted)) return row;
  }
  return nullptr;
}

bool is_wanted_eql(Value element, Value wanted) { return eql(wanted, element); }

// Answers whether an Array has an element, by `eql?`, through a table if there will be many questions.
class Members {
 public:
  Members(Array& array, long questions) : array_(array) {
    if (array.size() <= kSmallSet && questions <= kSmallSet) return;
    table_ = &Hash::make(array.size());
    for (long index = 0; index < array.size(); ++index) table_->insert(array[index], Value::nil());
  }

  bool has(Value value) const {
    return table_ != nullptr ? table_->position_of(value) >= 0 : index_of<is_wanted_eql>(array_, value).has_value();
  }

 private:
  Array& array_;
  Hash* table_ = nullptr;
};

Array& filter_by_membership(Array& self, Array& other, bool wanted) {
  const Members members(other, self.size());
  Array& result = Array::make();
  for (long index = 0; index < self.size(); ++index) {
    const Value element = self[index];
    if (members.has(element) == wanted) result.push(element);
  }
  return result;
}

Array& distinct(Array& self) {
  if (self.size() <= 1) return Array::from(self.values());
  Hash& seen = Hash::make();
  Array& result = Array::make();
  for (long index = 0; index < self.size(); ++index) {
    const Value element = self[index];
    if (seen.insert(element, Value::nil())) result.push(element);
  }
  return result;
}

Array& distinct_for_sets(Array& self) {
  if (self.size() > kSmallSet) return distinct(self);
  Array& result = Array::make();
  for (const Value element : self.values()) {
    if (!index_of<is_wanted_eql>(result, element)) result.push(element);
  }
  return result;
}

Array& difference(Array& self, Values others) {
  Array* result = others.empty() ? &Array::from(self.values()) : &self;
  for (const Value other : others) result = &filter_by_membership(*result, to_array(other), false);
  return *result;
}

Array& intersection(Array& self, Values others) {
  if (others.empty()) return Array::from(self.values());
  Array* result = &self;
  for (const Value other : others) result = &filter_by_membership(*result, to_array(other), true);
  return distinct_for_sets(*result);
}

Array& union_of(Array& self, Values others) {
  Array& all = Array::from(self.values());
  for (const Value other : others) all.append(to_array(other).values());
  return distinct_for_sets(all);
}

bool intersects(Array& self, Array& other) {
  const Members members(other, self.size());
  for (long index = 0; index < self.size(); ++index) {
    if (members.has(self[index])) return true;
  }
  return false;
}

// The last element removed, in an Array, or nil.
Value delete_equal(Array& self, Value unwanted) {
  Value removed = Value::unset();
  long kept = 0;
  for (long index = 0; index < self.size(); ++index) {
    const Value element = self[index];
    if (elements_equal(element, unwanted)) {
      writable(self);
      removed = element;
    } else if (kept++ != index && kept <= self.size()) {
      self.set(kept - 1, element);
    }
  }
  if (removed.is_unset()) return Value::nil();
  self.resize(std::min(kept, self.size()));
  return Array::of(removed);
}

long guarded_hash(Symbol operation, Value container, long (*compute)(Value)) {
  constexpr long kCyclicHash = 0x5bd1e995;
  const RecursionGuard guard(operation, container);
  if (guard.recursive()) {
    ++cycles_met;
    return kCyclicHash;
  }
  const long cycles_before = cycles_met;
  const long code = compute(container);
  return cycles_met == cycles_before ? code : kCyclicHash;
}

}  // namespace

long hash_contents(Value container, long (*compute)(Value)) { return guarded_hash("hash"_sym, container, compute); }

long hash_element(Value element) {
  return element.is_heap() && is_deep_in_visits() ? guarded_hash("hash_of"_sym, element, hash_of) : hash_of(element);
}

void define_array_comparison() {
  ClassBuilder array(classes.Array);
  array.method("==", equals);
  array.method("eql?", is_eql);
  array.method("hash", hash_array);
  array.method("<=>", compare);
  array.method("include?",
               [](Array& self, Value wanted) { return index_of<elements_equal>(self, wanted).has_value(); });
  array.method("difference", difference);
  array.method("intersection", intersection);
  array.method("union", union_of);
  array.method("-", [](Array& self, Value other) { return Value(difference(self, {&other, 1})); });
  array.method("&", [](Array& self, Value other) { return Value(intersection(self, {&other, 1})); });
  array.method("|", [](Array& self, Value other) { return Value(union_of(self, {&other, 1})); });
  array.method("intersect?", intersects);
  define_primitive("array_index_of", index_of<elements_equal>);
  array.method("assoc", find_row<0>);
  array.method("rassoc", find_row<1>);
  define_primitive("array_last_index_of", last_index_of);
  define_primitive("array_count_equal", count_equal);
  define_primitive("array_distinct", distinct);
  define_primitive("array_delete", delete_equal);
}

}  // namespace rvm
