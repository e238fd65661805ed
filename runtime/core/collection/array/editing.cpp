// Making Arrays, and changing them as a whole.
#include <algorithm>
#include <array>

#include "runtime/core/collection/collection.h"
#include "runtime/core/numeric/random.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

Array& copy_of(Array& self) { return Array::from(self.values()); }

Value bracket_constructor(Module& klass, Values values) {
  Array& array = Array::make(klass);
  array.append(values);
  return array;
}

// Empties the array and makes room, for Array#initialize.
long prepare(Array& self, long size) {
  if (size < 0) raise_error(classes.ArgumentError, "negative array size");
  if (size >= kImpossibleLength) raise_error(classes.ArgumentError, "array size too big");
  writable(self).resize(0);
  self.reserve(size);
  return size;
}

Value initialise_filled(Array& self, long size, Value value) {
  self.resize(prepare(self, size));
  if (!value.is_nil()) std::ranges::fill(self.writable_values(), value);
  return self;
}

Value push(Array& self, Values values) {
  writable(self);
  for (const Value value : values) self.push(value);
  return self;
}

Value push_one(Array& self, Value value) {
  writable(self).push(value);
  return self;
}

Value unshift(Array& self, Values values) {
  writable(self);
  for (size_t index = values.size(); index-- > 0;) self.push_front(values[index]);
  return self;
}

Value concat(Array& self, Values others) {
  writable(self);
  Array& additions = others.size() == 1 ? to_array(others[0]) : Array::make();
  if (others.size() > 1) {
    for (const Value other : others) additions.append(to_array(other).values());
  }
  self.append(additions.values());
  return self;
}

Value replace(Array& self, Value other) {
  writable(self).replace(to_array(other));
  return self;
}

Value clear(Array& self) {
  writable(self).resize(0);
  return self;
}

Value plus(Array& self, Array& other) {
  Array& result = Array::make(self.size() + other.size());
  result.append(self.values());
  result.append(other.values());
  return result;
}

Value times(Array& self, Value operand) {
  if (const String* separator = operand.is_fixnum() ? nullptr : try_to_string(operand)) {
    return join_array(self, separator);
  }
  const long count = to_long(operand);
  if (count < 0) raise_error(classes.ArgumentError, "negative argument");
  if (count == 0 || self.empty()) return Array::make();
  if (count >= kImpossibleLength / self.size()) raise_error(classes.ArgumentError, "argument too big");
  Array& result = Array::make(count * self.size());
  result.resize(count * self.size());
  const std::span<Value> values = result.writable_values();
  std::ranges::copy(self.values(), values.begin());
  for (size_t done = self.size(); done < values.size(); done *= 2) {
    std::copy_n(values.begin(), std::min(done, values.size() - done), &values[done]);
  }
  return result;
}

Value reverse_in_place(Array& self) {
  std::ranges::reverse(writable(self).writable_values());
  return self;
}

long rotation(const Array& self, std::optional<long> count) {
  const long wanted = count.value_or(1);
  if (wanted >= 0 && wanted < self.size()) return wanted;  // Dividing takes longer than turning a short Array.
  return self.empty() ? 0 : (wanted % self.size() + self.size()) % self.size();
}

Value rotate(Array& self, std::optional<long> count) {
  const long middle = rotation(self, count);
  Array& result = Array::make(self.size());
  result.append(self.values().subspan(middle));
  result.append(self.values().first(middle));
  return result;
}

Value rotate_in_place(Array& self, std::optional<long> count) {
  constexpr long kLongestSaved = 32;
  const long middle = rotation(self, count);
  const std::span<Value> values = writable(self).writable_values();
  if (middle > kLongestSaved) {
    std::rotate(values.begin(), values.begin() + middle, values.end());
    return self;
  }
  RvmValue saved[kLongestSaved];
  for (long index = 0; index < middle; ++index) saved[index] = values[index].bits();
  std::transform(saved, saved + middle, std::shift_left(values.begin(), values.end(), middle), Value::from_bits);
  return self;
}

Array* compact_in_place(Array& self) {
  const std::span<Value> values = writable(self).writable_values();
  const long removed = values.end() - std::remove(values.begin(), values.end(), Value::nil());
  self.resize(self.size() - removed);
  return removed == 0 ? nullptr : &self;
}

Value compact(Array& self) {
  Array& result = copy_of(self);
  compact_in_place(result);
  return result;
}

Value generator_from(Keywords keywords) {
  keywords.allow_only({"random"_sym});
  return keywords.get("random"_sym);
}

Value shuffle_in_place(Array& self, Keywords keywords) {
  const Value generator = generator_from(keywords);
  const long size = writable(self).size();
  for (long index = size - 1; index > 0; --index) {
    const long other = random_index(generator, index + 1);
    if (self.size() != size) raise_error(classes.RuntimeError, "modified during shuffle");
    const Value moved = self[index];
    self.set(index, self[other]);
    self.set(other, moved);
  }
  return self;
}

constexpr long kFewDraws = 10;

// Each draw counts only the positions not yet taken.
void draw_few(Array& self, long wanted, Value generator, Array& result) {
  const long size = self.size();
  std::array<long, kFewDraws> taken{};
  for (long drawn = 0; drawn < wanted; ++drawn) {
    long index = random_index(generator, size - drawn);
    long* place = taken.data();
    for (; place != taken.data() + drawn && *place <= index; ++place) ++index;
    std::copy_backward(place, taken.data() + drawn, taken.data() + drawn + 1);
    *place = index;
    if (index < self.size()) result.push(self[index]);
  }
}

// The start of a shuffle, of a copy unless that would be most of the work.
void draw_many(Array& self, long wanted, Value generator, Array& result) {
  constexpr long kElementsPerDraw = 40;
  const long size = self.size();
  Array* copy = size / kElementsPerDraw < wanted ? &copy_of(self) : nullptr;
  Hash& moved = Hash::make();
  const auto element_at = [&](long index) {
    const Value found = copy != nullptr ? (*copy)[index] : moved.find(Value::fixnum(index));
    return found.is_unset() ? self.at(index) : found;
  };
  for (long drawn = 0; drawn < wanted; ++drawn) {
    const long index = drawn + random_index(generator, size - drawn);
    result.push(element_at(index));
    if (copy != nullptr) {
      copy->set(index, element_at(drawn));
    } else {
      moved.store(Value::fixnum(index), element_at(drawn));
    }
  }
}

Value sample(Array& self, std::optional<long> count, Keywords keywords) {
  const Value generator = generator_from(keywords);
  if (!count) return self.at(self.size() < 2 ? 0 : random_index(generator, self.size()));
  if (*count < 0) raise_error(classes.ArgumentError, "negative sample number");
  const long wanted = std::min(*count, self.size());
  Array& result = Array::make(wanted);
  (wanted <= kFewDraws ? draw_few : draw_many)(self, wanted, generator, result);
  return result;
}

Value reversed(Array& self) { return reverse_in_place(copy_of(self)); }

}  // namespace

void define_array_editing() {
  constexpr Effects kPure = Effects::Pure;
  constexpr Effects kWrites = Effects::WritesReceiver;
  ClassBuilder array(classes.Array);
  array.allocator([](Module& klass) -> Value { return Array::make(klass); });
  array.singleton().method("[]", bracket_constructor, kPure);
  array.singleton_function("try_convert", try_to_array);
  define_primitive("array_prepare", prepare, kWrites);
  define_primitive("array_initialise_filled", initialise_filled, kWrites);
  define_primitive("array_copy", copy_of, kPure);
  define_primitive("array_replace", replace, kWrites);

  array.method("<<", push_one, kWrites);
  array.method("push", push, kWrites);
  array.alias("append", "push");
  array.method("unshift", unshift, kWrites);
  array.alias("prepend", "unshift");
  array.method("concat", concat, kWrites);
  array.method("replace", replace, kWrites);
  array.private_method("initialize_copy", replace, kWrites);
  array.method("clear", clear, kWrites);
  array.method("+", plus, kPure);
  array.method("*", times);
  array.method("reverse", reversed, kPure);
  array.method("reverse!", reverse_in_place, kWrites);
  array.method("rotate", rotate, kPure);
  array.method("rotate!", rotate_in_place, kWrites);
  array.method("compact", compact, kPure);
  array.method("compact!", compact_in_place, kWrites);
  array.method("shuffle", [](Array& self, Keywords keywords) { return shuffle_in_place(copy_of(self), keywords); });
  array.method("shuffle!", shuffle_in_place);
  array.method("sample", sample);
}

}  // namespace rvm
