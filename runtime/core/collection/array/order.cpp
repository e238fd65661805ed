// Sorting an Array, and finding its extremes. Sorting survives any comparison that a program may give it.
//
// Ruby leaves the order of ties open, but programs print it, so it is CRuby's: stable, except when `sort_by` has
// numeric keys.
#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <numeric>
#include <vector>

#include "runtime/core/collection/collection.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/core/numeric/numeric.h"

namespace rvm {
namespace {

enum class Keys : uint8_t { Fixnums, Floats, Strings, Others };

Keys kind_of(Value key) {
  if (key.is_fixnum()) return Keys::Fixnums;
  if (key.is_float()) return std::isnan(key.as_float()) ? Keys::Others : Keys::Floats;
  const ShapeId shape = key.shape_id();
  return shape == RVM_SHAPE_STRING || shape == RVM_SHAPE_FROZEN_STRING ? Keys::Strings : Keys::Others;
}

// What all the keys are, if they can be compared without sending `<=>`.
Keys common_kind(Values keys) {
  const Keys kind = keys.empty() ? Keys::Others : kind_of(keys[0]);
  if (kind == Keys::Others || !has_builtin_method(keys[0], "<=>"_sym)) return Keys::Others;
  return std::ranges::all_of(keys, [kind](Value key) { return kind_of(key) == kind; }) ? kind : Keys::Others;
}

// A word that orders as the key does, though different Strings may share one.
uint64_t rank_of(Value key, Keys kind) {
  constexpr uint64_t kSignBit = 1UL << 63;
  if (kind == Keys::Fixnums) return key.bits() ^ kSignBit;
  if (kind == Keys::Floats) {
    const auto bits = std::bit_cast<uint64_t>(key.as_float() + 0.0);
    return (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
  }
  uint64_t prefix = 0;
  key.as<String>().view().copy(reinterpret_cast<char*>(&prefix), sizeof prefix);
  return __builtin_bswap64(prefix);
}

template <class Item, class InOrder>
void merge_sort(std::span<Item> items, Item* spare, const InOrder& in_order) {
  if (items.size() <= 1) return;
  const size_t half = items.size() / 2;
  merge_sort(items.first(half), spare, in_order);
  merge_sort(items.subspan(half), spare, in_order);
  const Item* left = spare;
  const Item* left_end = std::copy_n(items.data(), half, spare);
  const Item* right = items.data() + half;
  Item* out = items.data();
  while (left != left_end && right != items.data() + items.size()) {
    const bool take_left = in_order(*left, *right);
    *out++ = *(take_left ? left : right);
    left += take_left;
    right += !take_left;
  }
  std::copy(left, left_end, out);
}

struct Item {
  uint64_t rank;
  long index;
};

void insertion_sort(std::span<Item> items) {
  for (size_t next = 1; next < items.size(); ++next) {
    const Item item = items[next];
    size_t place = next;
    for (; place > 0 && item.rank < items[place - 1].rank; --place) items[place] = items[place - 1];
    items[place] = item;
  }
}

// Hoare's method, about the median of three.
void quicksort(std::span<Item> items, size_t depth_left) {
  constexpr size_t kShort = 16;
  if (items.size() <= kShort) return insertion_sort(items);
  if (depth_left == 0) return static_cast<void>(std::ranges::stable_sort(items, {}, &Item::rank));
  const auto [lesser, greater] = std::minmax(items.front().rank, items.back().rank);
  const uint64_t pivot = std::clamp(items[items.size() / 2].rank, lesser, greater);
  long low = 0;
  long high = std::ssize(items) - 1;
  while (low <= high) {
    while (items[low].rank < pivot) ++low;
    while (pivot < items[high].rank) --high;
    if (low <= high) std::swap(items[low++], items[high--]);
  }
  quicksort(items.subspan(high + 1), depth_left - 1);
  quicksort(items.first(low), depth_left - 1);
}

}  // namespace

Array& sorted_by_keys(Array& values, Array& keys, Block block, bool stable) {
  const Keys kind = block ? Keys::Others : common_kind(keys.values());
  std::vector<Item> storage(keys.size() + keys.size() / 2);
  const std::span<Item> items(storage.data(), keys.size());
  for (long index = 0; index < keys.size(); ++index) {
    items[index] = {kind == Keys::Others ? 0 : rank_of(keys[index], kind), index};
  }
  const auto sort = [&](const auto& in_order) { merge_sort(items, storage.data() + items.size(), in_order); };
  if (kind == Keys::Others) {
    sort([&](Item first, Item second) {
      const Value left = keys[first.index];
      const Value right = keys[second.index];
      return (block ? comparison_sign(block(left, right), left, right) : compare_values(left, right)) <= 0;
    });
  } else if (kind == Keys::Strings) {
    sort([&](Item first, Item second) {
      if (first.rank != second.rank) return first.rank < second.rank;
      return compare_strings(keys[first.index].as<String>(), keys[second.index].as<String>()) <= 0;
    });
  } else if (stable) {
    sort([](Item first, Item second) { return first.rank <= second.rank; });
  } else if (!std::ranges::is_sorted(items, {}, &Item::rank)) {
    quicksort(items, 2 * (std::bit_width(items.size()) - 1));
  }
  Array& result = Array::make(values.size());
  for (const Item item : items) result.push(values[item.index]);
  return result;
}

namespace {

Array& sorted(Array& self, Block block) {
  Array& copy = Array::from(self.values());
  if (block || common_kind(copy.values()) != Keys::Fixnums) return sorted_by_keys(copy, copy, block);
  merge_sort(copy.writable_values(), Buffer::make(copy.size() / 2 * sizeof(Value)).data<Value>(),
             [](Value left, Value right) { return static_cast<long>(left.bits()) <= static_cast<long>(right.bits()); });
  return copy;
}

Value sort_in_place(Array& self, Block block) {
  Array& result = sorted(writable(self), block);
  writable(self).replace(result);
  return self;
}

// Empty unless every element is a fixnum. Those are ordered as their words are, and in reverse as their complements.
std::optional<Value> extreme_fixnum(Values values, long direction) {
  const RvmValue flip = direction > 0 ? 0 : ~RvmValue{0};
  RvmValue common_bits = ~RvmValue{0};
  long greatest = LONG_MIN;
#pragma GCC unroll 4
  for (const Value value : values) {
    common_bits &= value.bits();
    greatest = std::max(greatest, static_cast<long>(value.bits() ^ flip));
  }
  if (!Value::from_bits(common_bits).is_fixnum()) return std::nullopt;
  return Value::from_bits(greatest ^ flip);
}

// `direction` is 1 for the greatest element, and -1 for the least.
Value extreme(Array& self, long direction) {
  Value best = self.at(0);
  if (best.is_fixnum() && has_builtin_method(best, "<=>"_sym)) {
    if (const std::optional<Value> found = extreme_fixnum(self.values(), direction)) return *found;
  }
  const bool floats = common_kind(self.values()) == Keys::Floats;
  for (long index = 1; index < self.size(); ++index) {
    const Value element = self[index];
    bool better = false;
    if (floats) {
      better = direction > 0 ? element.as_float() > best.as_float() : element.as_float() < best.as_float();
    } else {
      better = compare_values(best, element) * direction < 0;
    }
    if (better) best = element;
  }
  return best;
}

}  // namespace

Value send_comparison(Value left, Value right) {
  const Value pair[] = {left, right};
  switch (common_kind(pair)) {
    case Keys::Fixnums: return Value::fixnum(integer_compare(left, right));
    case Keys::Floats:
      return Value::fixnum((left.as_float() > right.as_float()) - (left.as_float() < right.as_float()));
    case Keys::Strings: return Value::fixnum(compare_strings(left.as<String>(), right.as<String>()));
    default: return call(left, "<=>"_sym, right);
  }
}

int compare_values(Value left, Value right) {
  if (left.is_fixnum() && right.is_fixnum() && has_builtin_method(left, "<=>"_sym)) {
    return (left.as_fixnum() > right.as_fixnum()) - (left.as_fixnum() < right.as_fixnum());
  }
  return comparison_sign(send_comparison(left, right), left, right);
}

void define_array_order() {
  ClassBuilder array(classes.Array);
  array.method("sort", sorted);
  array.method("sort!", sort_in_place);
  define_primitive("array_sorted_by_keys",
                   [](Array& values, Array& keys) { return Value(sorted_by_keys(values, keys, {}, false)); });
  define_primitive("array_extreme", extreme);
}

}  // namespace rvm
