// Reading and writing an Array's elements by position.
#include <algorithm>
#include <array>

#include "runtime/core/collection/collection.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

Value slice_or_nil(Array& self, long start, long count) {
  if (start < 0 || start > self.size() || count < 0) return Value::nil();
  return self.slice(start, std::min(count, self.size() - start));
}

long from_end(const Array& self, long index) { return index < 0 ? index + self.size() : index; }

bool is_arithmetic_sequence(Value value) { return value.is<Object>() && !find_ivar(value, "@__step"_sym).is_unset(); }

// An object with the three readers of a Range serves as one.
Value as_range_if_alike(Value index) {
  if (!index.is<Object>() || responds_to(index, "to_int"_sym)) return index;
  std::array<Value, 3> parts;
  const Symbol readers[] = {"begin"_sym, "end"_sym, "exclude_end?"_sym};
  for (size_t part = 0; part < parts.size(); ++part) {
    parts[part] = call_if_responds(index, readers[part]);
    if (parts[part].is_unset()) return index;
  }
  return Range::make(parts[0], parts[1], parts[2].truthy());
}

Value element_reference(Array& self, Value index, std::optional<Value> count) {
  if (count) {
    const long start = to_long(index);
    const long length = to_long(*count);
    return slice_or_nil(self, from_end(self, start), length);
  }
  if (is_arithmetic_sequence(index)) return call(index, "select_from"_sym, self);
  index = as_range_if_alike(index);
  if (index.is<Range>()) {
    const Stretch stretch = stretch_of(index.as<Range>(), self.size());
    return slice_or_nil(self, stretch.start, stretch.count);
  }
  return self.at(to_long(index));
}

long store_position(const Array& self, long index) {
  if (index < -self.size()) {
    raise_error(classes.IndexError, "index {} too small for array; minimum: {}", index, -self.size());
  }
  if (index >= kImpossibleLength - 1) raise_error(classes.IndexError, "index {} too big", index);
  return from_end(self, index);
}

void replace_stretch(Array& self, long start, long count, Values values) {
  if (count < 0) raise_error(classes.IndexError, "negative length ({})", count);
  start = store_position(self, start);
  if (start > self.size()) {
    values = Array::from(values).values();
    self.resize(start);
  }
  self.splice(start, std::min(count, self.size() - start), values);
}

Value element_assignment(Array& self, Value index, Value second, std::optional<Value> third) {
  if (!third && index.is_fixnum()) store_position(self, index.as_fixnum());  // A bad index is reported first.
  writable(self);
  if (!third) index = as_range_if_alike(index);
  if (!third && !index.is<Range>()) {
    const long position = store_position(self, to_long(index));
    if (position >= self.size()) self.resize(position + 1);
    self.set(position, second);
    return second;
  }
  const Value value = third.value_or(second);
  const Stretch stretch =
      third ? Stretch{to_long(index), to_long(second)} : checked_stretch_of(index.as<Range>(), self.size());
  const Array* replacement = value.is<Array>() ? &value.as<Array>() : try_to_array(value);
  replace_stretch(self, stretch.start, stretch.count,
                  replacement != nullptr ? replacement->values() : Values(&value, 1));
  return value;
}

Value insert(Array& self, Value index, Values values) {
  writable(self);
  const long position = to_long(index);
  if (values.empty()) return self;
  if (position < -self.size() - 1) {
    raise_error(classes.IndexError, "index {} too small for array; minimum: -{}", position, self.size() + 1);
  }
  replace_stretch(self, position < 0 ? position + self.size() + 1 : position, 0, values);
  return self;
}

void remove_stretch(Array& self, long start, long count) {
  if (start == 0) return self.drop_front(count);
  self.splice(start, count, {});
}

Value delete_at(Array& self, long index) {
  index = from_end(self, index);
  if (index < 0 || index >= self.size()) return Value::nil();
  const Value removed = self[index];
  remove_stretch(writable(self), index, 1);
  return removed;
}

Value slice_out(Array& self, Value index, std::optional<Value> count) {
  writable(self);
  if (!count && !index.is<Range>()) return delete_at(self, to_long(index));
  Stretch stretch = count ? Stretch{to_long(index), to_long(*count)} : stretch_of(index.as<Range>(), self.size());
  if (count) stretch.start = from_end(self, stretch.start);
  const Value removed = slice_or_nil(self, stretch.start, stretch.count);
  if (!removed.is_nil()) remove_stretch(self, stretch.start, removed.as<Array>().size());
  return removed;
}

long limited_count(const Array& self, long count, const char* complaint = "negative array size") {
  if (count < 0) raise_error(classes.ArgumentError, "{}", complaint);
  return std::min(count, self.size());
}

Value first(Array& self, std::optional<long> count) {
  return count ? self.slice(0, limited_count(self, *count)) : self.at(0);
}

Value last(Array& self, std::optional<long> count) {
  if (!count) return self.at(-1);
  const long taken = limited_count(self, *count);
  return self.slice(self.size() - taken, taken);
}

Value take(Array& self, long count) {
  return self.slice(0, limited_count(self, count, "attempt to take negative size"));
}

Value drop(Array& self, long count) {
  const long dropped = limited_count(self, count, "attempt to drop negative size");
  return self.slice(dropped, self.size() - dropped);
}

Value pop(Array& self, std::optional<Value> count) {
  if (!count) return writable(self).pop();
  const Value removed = last(writable(self), to_long(*count));
  self.resize(self.size() - removed.as<Array>().size());
  return removed;
}

Value shift(Array& self, std::optional<Value> count) {
  writable(self);
  const Value removed = count ? first(self, to_long(*count)) : self.at(0);
  self.drop_front(count ? removed.as<Array>().size() : std::min(self.size(), 1L));
  return removed;
}

Value values_at(Array& self, Values indices) {
  Array& result = Array::make(static_cast<long>(indices.size()));
  for (const Value index : indices) {
    if (!index.is<Range>()) {
      result.push(self.at(to_long(index)));
      continue;
    }
    const Stretch stretch = checked_stretch_of(index.as<Range>(), self.size());
    result.reserve(result.size() + stretch.count);
    for (long offset = 0; offset < stretch.count; ++offset) result.push(self.at(stretch.start + offset));
  }
  return result;
}

// Where Array#fill starts and ends, after making the array that long.
Stretch prepare_fill(Array& self, Value start, Value count) {
  writable(self);
  Stretch stretch{};
  if (start.is<Range>() && count.is_nil()) {
    stretch = checked_stretch_of(start.as<Range>(), self.size());
  } else {
    stretch.start = start.is_nil() ? 0 : std::max(from_end(self, to_long(start)), 0L);
    stretch.count = count.is_nil() ? self.size() - stretch.start : to_long(count);
  }
  if (stretch.count <= 0) return {0, 0};
  if (stretch.count >= kImpossibleLength - stretch.start) raise_error(classes.ArgumentError, "argument too big");
  if (stretch.start + stretch.count > self.size()) self.resize(stretch.start + stretch.count);
  return stretch;
}

Value fill_with(Array& self, Value value, Value start, Value count) {
  const Stretch stretch = prepare_fill(self, start, count);
  std::ranges::fill(self.writable_values().subspan(stretch.start, stretch.count), value);
  return self;
}

Value fill_bounds(Array& self, Value start, Value count) {
  const Stretch stretch = prepare_fill(self, start, count);
  return Array::of(Value::fixnum(stretch.start), Value::fixnum(stretch.start + stretch.count));
}

Value element_at(Array& self, long index) { return self.at(index); }
long size_of(Array& self) { return self.size(); }
bool is_empty(Array& self) { return self.empty(); }

}  // namespace

void define_array_access() {
  constexpr Effects kPure = Effects::Pure;
  constexpr Effects kWrites = Effects::WritesReceiver;
  ClassBuilder array(classes.Array);
  array.method("[]", element_reference, kPure);
  array.alias("slice", "[]");
  array.method("at", element_at, kPure);
  array.method("length", size_of, kPure);
  array.alias("size", "length");
  array.method("empty?", is_empty, kPure);
  array.method("first", first, kPure);
  array.method("last", last, kPure);
  array.method("take", take, kPure);
  array.method("drop", drop, kPure);
  array.method("values_at", values_at, kPure);
  array.method("dig", [](Array& self, long index, Values rest) { return dig_further(self.at(index), rest); });

  array.method("[]=", element_assignment, kWrites);
  array.method("insert", insert, kWrites);
  array.method("delete_at", delete_at, kWrites);
  array.method("slice!", slice_out, kWrites);
  array.method("pop", pop, kWrites);
  array.method("shift", shift, kWrites);
  define_primitive("array_part", slice_or_nil, kPure);
  define_primitive("array_slice_out", slice_out, kWrites);
  define_primitive("array_fill", fill_with);
  define_primitive("array_fill_bounds", fill_bounds);
}

}  // namespace rvm
