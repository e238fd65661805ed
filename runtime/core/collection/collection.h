// What the native parts of the collection classes share.
#pragma once

#include "runtime/interp/native.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/range.h"
#include "runtime/object/shape.h"

namespace rvm {

// Indices that a Range selects from a sequence. Either may lie beyond its end; `start` is negative if it lies before
// it.
struct Stretch {
  long start;
  long count;
};
Stretch stretch_of(const Range& range, long length);
Stretch checked_stretch_of(const Range& range, long length);  // Raises RangeError for a start before the sequence.

inline Array& writable(Array& array) {
  if (array.shape_id() != RVM_SHAPE_ARRAY) check_not_frozen(array);
  return array;
}

inline Hash& writable(Hash& hash) {
  if (hash.shape_id() != RVM_SHAPE_HASH) check_not_frozen(hash);
  return hash;
}

// No array can be this long on any machine; Ruby calls that a wrong argument rather than a lack of memory.
constexpr long kImpossibleLength = 1L << 60;

// `left == right`, without a call for two fixnums or Symbols.
inline bool elements_equal(Value left, Value right) {
  if (left == right) return true;
  if ((left.is_fixnum() && right.is_fixnum()) || left.is_symbol()) return false;
  return equal(left, right);
}

Value send_comparison(Value left, Value right);  // `left <=> right`, without a call for numbers and Strings.
// The sign of `left <=> right`; raises ArgumentError if they cannot be compared.
int compare_values(Value left, Value right);

// `keys` and `values` are Arrays of one length that no Ruby code can reach. The block, if any, compares two keys.
Array& sorted_by_keys(Array& values, Array& keys, Block block, bool stable = true);

// Sends `dig` on to a nested value, unless that is nil or there is nothing more to look for.
Value dig_further(Value value, Values keys);

String& join_array(Array& array, Value separator);

// Runs `compute`, unless the container turns out to hold itself at some depth. All such containers hash alike, since
// they can be `eql?` while their cycles differ in length.
long hash_contents(Value container, long (*compute)(Value container));

// `hash_of` for what a container holds. It also finds a cycle that passes through a program's own `hash`.
long hash_element(Value element);

// The sign of `left <=> right`, or NaN if they cannot be compared.
double loose_order(Value left, Value right);
bool range_covers(Range& range, Value value);

// Marks a Hash as being iterated over, for as long as this lives.
class HashIteration {
 public:
  explicit HashIteration(Hash& hash) : hash_(hash) { ++hash_.iterations; }
  HashIteration(const HashIteration&) = delete;
  HashIteration& operator=(const HashIteration&) = delete;
  ~HashIteration() { --hash_.iterations; }

  Hash::Iterator begin() const { return hash_.begin(); }
  Hash::Iterator::End end() const { return {}; }

 private:
  Hash& hash_;
};

void define_recursion();
void define_array_access();
void define_array_choices();
void define_array_editing();
void define_array_comparison();
void define_array_nesting();
void define_array_order();
void define_array_sums();
void define_hash();
void define_hash_selection();
void define_leaders();
void define_range();
void define_range_bounds();
void define_set_primitives();
void define_struct();
void define_enumerator();

}  // namespace rvm
