// What follows from the two ends of a Range: equality, text, and how it lies beside another.
#include "runtime/core/collection/collection.h"
#include "runtime/core/collection/recursion.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/bignum.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

template <bool (*kSame)(Value, Value), SymbolSpelling kOperation>
bool same_ends(Range& self, Value operand) {
  const auto* other = operand.try_as<Range>();
  if (other == nullptr || self.exclusive() != other->exclusive()) return false;
  std::optional<RecursionGuard> guard;
  const bool may_nest = self.first().is_heap() || self.last().is_heap();
  if (may_nest && guard.emplace(operator""_sym<kOperation>(), self, other).recursive()) return true;
  return kSame(self.first(), other->first()) && kSame(self.last(), other->last());
}

long hash_ends(Value value) {
  const auto& range = value.as<Range>();
  const long first_code = combine_hashes(range.exclusive() ? -1 : -2, hash_element(range.first()));
  return combine_hashes(first_code, hash_element(range.last()));
}

long hash_range(Range& self) {
  return self.first().is_heap() || self.last().is_heap() ? hash_contents(self, hash_ends) : hash_ends(self);
}

std::string_view dots_of(const Range& range) { return range.exclusive() ? "..." : ".."; }

Value to_s(Range& self) {
  String& text = stringify(self.first()).copy();
  append_ascii(text, dots_of(self));
  append_string(text, stringify(self.last()));
  return text;
}

Value inspect_range(Range& self) {
  const RecursionGuard guard("inspect"_sym, self);
  if (guard.recursive()) return make_ascii_string(fmt::format("(... {} ...)", dots_of(self)));
  const bool is_boundless = self.first().is_nil() && self.last().is_nil();
  String& text = inspect_buffer("");
  if (!self.first().is_nil() || is_boundless) append_inspected(text, self.first());
  append_ascii(text, dots_of(self));
  if (!self.last().is_nil() || is_boundless) append_inspected(text, self.last());
  return text;
}

// Whether nothing lies between this beginning and the end of the Range.
bool is_past_end(Value first, const Range& range) {
  if (first.is_nil() || range.last().is_nil()) return false;
  const double order = loose_order(first, range.last());
  return !(range.exclusive() ? order < 0 : order <= 0);
}

bool covers_greatest(Range& outer, Range& inner) {
  const Value greatest = try_call(inner, "max"_sym, {});
  if (greatest.is_unwind() && pending_unwind.reason == Unwind::Reason::Raise &&
      is_kind_of(pending_unwind.value, *classes.TypeError)) {
    return false;
  }
  return !checked(greatest).is_nil() && loose_order(outer.last(), greatest) >= 0;
}

bool covers_range(Range& outer, Range& inner) {
  if (!outer.last().is_nil() && inner.last().is_nil()) return false;
  if (inner.first().is_nil() ? !outer.first().is_nil() : is_past_end(inner.first(), inner)) return false;
  if (!inner.first().is_nil() && !range_covers(outer, inner.first())) return false;
  if (outer.last().is_nil()) return !inner.last().is_nil() || inner.exclusive() || !outer.exclusive();
  const double order = loose_order(outer.last(), inner.last());
  if (outer.exclusive() && !inner.exclusive()) return order > 0;
  return order >= 0 || (order < 0 && inner.exclusive() && !outer.exclusive() && covers_greatest(outer, inner));
}

bool overlaps(Range& self, Range& other) {
  if (is_past_end(self.first(), other) || is_past_end(other.first(), self)) return false;
  if (!self.first().is_nil() && !other.first().is_nil()) {
    if (send_comparison(self.first(), other.first()).is_nil()) return false;
  } else if (self.first().is_nil() && other.first().is_nil() && !self.last().is_nil() && !other.last().is_nil()) {
    return !send_comparison(self.last(), other.last()).is_nil();
  }
  return !is_past_end(self.first(), self) && !is_past_end(other.first(), other);
}

// Nil unless both ends are Integers.
Value integer_count(Range& self) {
  if (!self.first().is_integer() || !self.last().is_integer()) return Value::nil();
  const Value count = integer_add(integer_subtract(self.last(), self.first()), Value::fixnum(self.exclusive() ? 0 : 1));
  return integer_sign(count) < 0 ? Value::fixnum(0) : count;
}

}  // namespace

void define_range_bounds() {
  ClassBuilder range(classes.Range);
  range.method("==", same_ends<elements_equal, "==">);
  range.method("eql?", same_ends<eql, "eql?">);
  range.method("hash", hash_range);
  range.method("to_s", to_s);
  range.method("inspect", inspect_range);
  range.method("overlap?", overlaps);
  define_primitive("range_covers_range?", covers_range);
  define_primitive("range_size", integer_count, Effects::Pure);
}

}  // namespace rvm
