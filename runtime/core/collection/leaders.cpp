// The few greatest or least elements of a collection, for `max(count)` and its like.
//
// Candidates gather until there are four times too many, and a quickselect then drops the losers. Its exact steps
// decide which of several tied elements are given, so they are the ones that CRuby takes.
#include <algorithm>

#include "runtime/core/collection/collection.h"
#include "runtime/core/numeric/numeric.h"

namespace rvm {
namespace {

class Leaders : public Native {
 public:
  static constexpr bool kHasBarriers = true;

  // `direction` is 1 for the greatest elements, and -1 for the least. `comparison` is a Proc or nil.
  Leaders(long count, long direction, Value comparison)
      : count_(count), direction_(direction), comparison_(comparison) {}

  void trace(Tracer& tracer) const {
    for (const Value value : {comparison_, Value(keys_), Value(elements_), threshold_}) tracer.mark(value);
  }

  void add(Value key, Value element) {
    if (!threshold_.is_unset() && standing(key, threshold_) <= 0) return;
    keys_.push(key);
    elements_.push(element);
    if (keys_.size() / 4 >= count_) drop_losers();
  }

  Value result() {
    if (keys_.size() > count_) drop_losers();
    Array& sorted = sorted_by_keys(Array::from(elements_.values()), Array::from(keys_.values()), Block(comparison_));
    if (direction_ > 0) std::ranges::reverse(sorted.writable_values());
    return sorted;
  }

 private:
  // Positive if the first is the better.
  long standing(Value left, Value right) const {
    if (orders_fixnums_ && left.is_fixnum() && right.is_fixnum()) {
      return (left.as_fixnum() - right.as_fixnum()) * direction_;
    }
    if (comparison_.is_nil()) return compare_values(left, right) * direction_;
    return comparison_sign(Block(comparison_)(left, right), left, right) * direction_;
  }

  // A comparison may have resumed the enumeration, and so have changed the candidates.
  void swap(long first, long second) {
    if (std::max(first, second) >= keys_.size()) raise_error(classes.RuntimeError, "reentered");
    for (Array* list : {&keys_, &elements_}) {
      const Value moved = (*list)[first];
      list->set(first, (*list)[second]);
      list->set(second, moved);
    }
  }

  // Puts the better ones first, then those that tie with the pivot, whose place it gives.
  Stretch partition_about_middle(long low, long high) {
    swap((low + high) / 2, high);
    const Value pivot = keys_[high];
    Stretch ties{low, 1};
    for (long index = low; index <= high - ties.count;) {
      const long order = standing(keys_.at(index), pivot);
      if (order == 0) {
        swap(index, high - ties.count++);
        continue;
      }
      if (order > 0) swap(index, ties.start++);
      ++index;
    }
    for (long moved = 0; moved < ties.count && ties.start + moved < high - moved; ++moved) {
      swap(ties.start + moved, high - moved);
    }
    return ties;
  }

  void drop_losers() {
    long low = 0;
    long high = keys_.size() - 1;
    Stretch ties = partition_about_middle(low, high);
    while (count_ < ties.start || count_ > ties.start + ties.count) {
      if (count_ < ties.start) {
        high = ties.start - 1;
      } else {
        low = ties.start + ties.count;
      }
      ties = partition_about_middle(low, high);
    }
    write_barrier(threshold_ = keys_.at(ties.start));
    keys_.resize(count_);
    elements_.resize(count_);
  }

  long count_;
  long direction_;
  Value comparison_;
  bool orders_fixnums_ = comparison_.is_nil() && has_builtin_method(Value::fixnum(0), "<=>"_sym);
  Array& keys_ = Array::make();
  Array& elements_ = Array::make();
  Value threshold_ = Value::unset();
};

// Null if none is wanted.
Leaders* begin_leaders(long count, long direction, Value comparison) {
  if (count < 0) raise_error(classes.ArgumentError, "negative size ({})", count);
  return count == 0 ? nullptr : &make_internal<Leaders>(count, direction, comparison);
}

Value array_leaders(Array& self, long count, long direction, Value comparison) {
  Leaders* leaders = begin_leaders(count, direction, comparison);
  if (leaders == nullptr) return Array::make();
  for (long index = 0; index < self.size(); ++index) leaders->add(self[index], self[index]);
  return leaders->result();
}

}  // namespace

void define_leaders() {
  define_primitive("begin_leaders", begin_leaders);
  define_primitive("add_to_leaders", [](Leaders& leaders, Value key, Value element) { leaders.add(key, element); });
  define_primitive("leaders_result", [](Leaders& leaders) { return leaders.result(); });
  define_primitive("array_leaders", array_leaders);
}

}  // namespace rvm
