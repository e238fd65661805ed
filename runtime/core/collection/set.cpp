// The methods of Set that do not yield. Its elements are the keys of a Hash, which set.rb reads as a hidden variable.
#include <algorithm>

#include "runtime/core/collection/collection.h"
#include "runtime/core/collection/recursion.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/polls.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

constexpr long kStepsPerPoll = 1L << 26;  // Only a walk that takes seconds can be interrupted.

Module* set_class = nullptr;

bool is_set(Value value) { return value.is<Object>() && is_kind_of(value, *set_class); }
Hash& table_of(Value set) { return native::expect<Hash>(get_ivar(set, "@__table"_sym)); }

Hash& writable_table(Value set) {
  check_not_frozen(set);
  return table_of(set);
}

Hash& idle_table(Value set, const char* action) {
  Hash& table = writable_table(set);
  if (table.iterations != 0) raise_error(classes.RuntimeError, "{} during iteration", action);
  return table;
}

// A Set has its table even if its class's `initialize` never calls `super`.
Value allocate(Module& klass) {
  const Value set = allocate_object(klass);
  set_ivar(set, "@__table"_sym, Hash::make());
  return set;
}

bool has(Hash& table, Value element) { return table.position_of(element) >= 0; }

// True if it was new.
bool insert(Hash& table, Value element) {
  if (table.iterations != 0 && !has(table, element)) {
    raise_error(classes.RuntimeError, "can't add a new item into set during iteration");
  }
  return table.insert(element, Value::boolean(true));
}

// The numbers of a Range of fixnums, unless its `each` has been replaced.
std::optional<Stretch> fixnums_in(Value source) {
  const auto* range = source.try_as<Range>();
  if (range == nullptr || !range->first().is_fixnum() || !range->last().is_fixnum()) return std::nullopt;
  if (!has_builtin_method(source, "each"_sym)) return std::nullopt;
  const long first = range->first().as_fixnum();
  const long last = range->last().as_fixnum() - (range->exclusive() ? 1 : 0);
  return Stretch{first, std::clamp(last - first, -1L, kImpossibleLength) + 1};
}

// Any other source than a Set, an Array or such a Range is read to its end first.
template <class Visit>
void for_each_in(Value source, const Visit& visit) {
  if (is_set(source)) {
    for (const auto entry : HashIteration(table_of(source))) visit(entry.key);
    return;
  }
  if (const std::optional<Stretch> numbers = fixnums_in(source)) {
    for (long offset = 0; offset < numbers->count; ++offset) {
      visit(Value::fixnum(numbers->start + offset));
      if (offset % kStepsPerPoll == kStepsPerPoll - 1) poll();
    }
    return;
  }
  if (!source.is<Array>()) source = call(get_constant(*set_class, "Sources"_sym), "list"_sym, source);
  const Array& list = to_array(source);
  for (long index = 0; index < list.size(); ++index) visit(list[index]);
}

void add_all(Hash& table, Value source) {
  if (is_set(source) && table.empty() && table.compares_by_identity() == table_of(source).compares_by_identity()) {
    return table.replace_entries(table_of(source));
  }
  if (const std::optional<Stretch> numbers = fixnums_in(source)) table.reserve(numbers->count);
  for_each_in(source, [&](Value element) {
    insert(table, element);
    if (rvm_machine.polls != 0) poll_without_ruby_code();  // Frees the smaller tables that this one has outgrown.
  });
}

Value of_elements(Module& klass, Values elements) {
  const Value set = allocate(klass);
  Hash& table = table_of(set);
  for (const Value element : elements) insert(table, element);
  return set;
}

Value merge(Value self, Values sources, Keywords keywords) {
  if (keywords.hash != nullptr) raise_error(classes.ArgumentError, "no keywords accepted");
  Hash& table = idle_table(self, "cannot add to set");
  for (const Value source : sources) add_all(table, source);
  return self;
}

Value initialise_copy(Value self, Value original) {
  if (!is_set(original)) raise_wrong_type(original, "Set");
  if (self != original) set_ivar(self, "@__table"_sym, table_of(original).copy());
  return self;
}

Value replace(Value self, Value source) {
  Hash& table = idle_table(self, "cannot replace set");
  if (is_set(source)) return initialise_copy(self, source);
  Hash& fresh = Hash::make();
  if (table.compares_by_identity()) fresh.compare_by_identity();
  add_all(fresh, source);
  set_ivar(self, "@__table"_sym, fresh);
  return self;
}

Value subtract(Value self, Value source) {
  Hash& table = writable_table(self);
  for_each_in(source, [&](Value element) { table.erase(element); });
  return self;
}

Value union_of(Value self, Value other) {
  const Value result = call(self, "dup"_sym);
  add_all(writable_table(result), other);
  return result;
}

Value intersection(Value self, Value other) {
  const Value result = allocate(real_class_of(self));
  if (is_set(other) && table_of(other).size() > table_of(self).size()) std::swap(self, other);
  Hash& members = table_of(self);
  Hash& common = table_of(result);
  for_each_in(other, [&](Value element) {
    if (has(members, element)) insert(common, element);
  });
  return result;
}

Value symmetric_difference(Value self, Value other) {
  const Value result = call(self, "dup"_sym);
  Hash& table = writable_table(result);
  const Value distinct = is_set(other) ? other : merge(allocate(*set_class), {&other, 1}, {});
  for_each_in(distinct, [&](Value element) {
    if (table.erase(element).is_unset()) insert(table, element);
  });
  return result;
}

Hash& table_of_operand(Value other) {
  if (!is_set(other)) raise_error(classes.ArgumentError, "value must be a set");
  return table_of(other);
}

// The larger has to have so many more elements.
bool is_within(Hash& smaller, Hash& larger, long margin) {
  if (smaller.size() + margin > larger.size()) return false;
  for (const auto entry : HashIteration(smaller)) {
    if (!has(larger, entry.key)) return false;
  }
  return true;
}

template <long kMargin>
bool is_subset(Value self, Value other) {
  return is_within(table_of(self), table_of_operand(other), kMargin);
}

template <long kMargin>
bool is_superset(Value self, Value other) {
  return is_within(table_of_operand(other), table_of(self), kMargin);
}

Value compare(Value self, Value other) {
  if (!is_set(other)) return Value::nil();
  const long excess = table_of(self).size() - table_of(other).size();
  const bool is_nested = excess < 0 ? is_subset<0>(self, other) : is_superset<0>(self, other);
  return is_nested ? Value::fixnum((excess > 0) - (excess < 0)) : Value::nil();
}

bool equals(Value self, Value other) {
  if (self == other) return true;
  if (!is_set(other) || table_of(self).size() != table_of(other).size()) return false;
  if (table_of(self).compares_by_identity() != table_of(other).compares_by_identity()) return table_of(self).empty();
  const RecursionGuard guard("=="_sym, self, other);
  return guard.recursive() || is_subset<0>(self, other);
}

bool intersects(Value self, Value other) {
  if (!is_set(other))
    return call(get_constant(*set_class, "Sources"_sym), "any_in?"_sym, other, table_of(self)).truthy();
  if (table_of(other).size() <= table_of(self).size()) std::swap(self, other);
  Hash& larger = table_of(other);
  for (const auto entry : HashIteration(table_of(self))) {
    if (has(larger, entry.key)) return true;
  }
  return false;
}

// The order of the elements does not count.
long hash_elements(Value self) {
  unsigned long sum = 0;
  for (const auto entry : HashIteration(table_of(self))) sum += combine_hashes(1, hash_element(entry.key));
  return combine_hashes(~table_of(self).size(), static_cast<long>(sum));
}

Array& elements_of(Value self) {
  Array& elements = Array::make(table_of(self).size());
  for (const auto entry : table_of(self)) elements.push(entry.key);
  return elements;
}

Value inspect_set(Value self) {
  const RecursionGuard guard("inspect"_sym, self);
  String& text = inspect_buffer("");
  append_string(text, String::make(class_name_of(self)));
  append_ascii(text, guard.recursive() ? "[..." : "[");
  std::string_view separator;
  for (const auto entry : HashIteration(guard.recursive() ? Hash::make() : table_of(self))) {
    append_ascii(text, std::exchange(separator, ", "));
    append_inspected(text, entry.key);
  }
  append_ascii(text, "]");
  return text;
}

Value add(Value self, Value element) {
  insert(writable_table(self), element);
  return self;
}

Value remove(Value self, Value element) {
  writable_table(self).erase(element);
  return self;
}

Value clear(Value self) {
  writable_table(self).clear();
  return self;
}

Value reset(Value self) {
  idle_table(self, "reset").rehash();
  return self;
}

Value compare_by_identity(Value self) {
  if (!table_of(self).compares_by_identity()) idle_table(self, "compare_by_identity").compare_by_identity();
  return self;
}

template <class Function>
void define_with_aliases(ClassBuilder& set, std::initializer_list<const char*> names, Function function) {
  set.method(*names.begin(), function);
  for (const char* name : std::span(names).subspan(1)) set.alias(name, *names.begin());
}

void define_editing(ClassBuilder& set) {
  set.private_method("initialize_copy", initialise_copy);
  define_with_aliases(set, {"add", "<<"}, add);
  set.method("add?",
             [](Value self, Value element) { return insert(writable_table(self), element) ? self : Value::nil(); });
  set.method("delete", remove);
  set.method("delete?", [](Value self, Value element) {
    return writable_table(self).erase(element).is_unset() ? Value::nil() : self;
  });
  set.method("clear", clear);
  set.method("merge", merge);
  set.method("subtract", subtract);
  set.method("replace", replace);
  set.method("reset", reset);
  set.method("compare_by_identity", compare_by_identity);
}

void define_algebra(ClassBuilder& set) {
  define_with_aliases(set, {"|", "+", "union"}, union_of);
  define_with_aliases(set, {"-", "difference"},
                      [](Value self, Value other) { return subtract(call(self, "dup"_sym), other); });
  define_with_aliases(set, {"&", "intersection"}, intersection);
  set.method("^", symmetric_difference);
  define_with_aliases(set, {"subset?", "<="}, is_subset<0>);
  define_with_aliases(set, {"proper_subset?", "<"}, is_subset<1>);
  define_with_aliases(set, {"superset?", ">="}, is_superset<0>);
  define_with_aliases(set, {"proper_superset?", ">"}, is_superset<1>);
  define_with_aliases(set, {"==", "eql?"}, equals);
  set.method("<=>", compare);
  set.method("intersect?", intersects);
  set.method("disjoint?", [](Value self, Value other) { return !intersects(self, other); });
}

void define_methods(Module& klass) {
  set_class = &klass;
  heap::pin(klass);
  ClassBuilder set(klass);
  set.allocator(allocate);
  set.singleton().method("[]", of_elements);
  define_editing(set);
  define_algebra(set);
  set.method("to_a", elements_of);
  set.method("hash", [](Value self) { return hash_contents(self, hash_elements); });
  set.method("compare_by_identity?", [](Value self) { return table_of(self).compares_by_identity(); });
  define_with_aliases(set, {"inspect", "to_s"}, inspect_set);
}

}  // namespace

void define_set_primitives() {
  define_primitive("set_define_methods", define_methods);
  define_primitive("set_elements", elements_of);
  define_primitive("set_add", add);
  define_primitive("set_add_all", [](Value self, Value source) { add_all(writable_table(self), source); });
  define_primitive("set_replace", replace);
}

}  // namespace rvm
