// The Array methods that descend into nested arrays: join, inspect, flatten, transpose and zip.
#include <algorithm>

#include "runtime/core/collection/collection.h"
#include "runtime/core/collection/recursion.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"

namespace rvm {
namespace {

class Joiner {
 public:
  explicit Joiner(String* separator) : separator_(separator) {}

  void add_elements(Array& array, Value origin) {
    const RecursionGuard guard("join"_sym, origin);
    if (guard.recursive()) raise_error(classes.ArgumentError, "recursive array join");
    for (long index = 0; index < array.size(); ++index) {
      if (index > 0 && separator_ != nullptr) append_string(result, *separator_);
      add(array[index]);
      first_ = false;
    }
  }

  String& result = String::with_capacity(40, EncodingId::UsAscii);

 private:
  void add(Value element) {
    if (element.is<String>()) return add_text(element.as<String>());
    if (element.is<Array>()) return add_elements(element.as<Array>(), element);
    if (element.is_heap()) {
      if (String* text = try_to_string(element)) return add_text(*text);
      if (Array* nested = try_to_array(element)) return add_elements(*nested, element);
    }
    add_text(stringify(element));
  }

  void add_text(String& text) {
    if (first_ && result.empty()) result.set_encoding(text.encoding());
    first_ = false;
    append_string(result, text);
  }

  String* separator_;
  bool first_ = true;
};

Value join(Array& self, std::optional<Value> separator) {
  if (separator && !separator->is_nil()) return join_array(self, *separator);
  static GlobalCell& cell = global_cell("$,"_sym);
  const Value fallback = cell.getter != nullptr ? cell.getter(cell) : cell.value;
  if (!fallback.is_nil()) warn_deprecated("$, is set to non-nil value");
  return join_array(self, fallback);
}

Value inspect_array(Array& self) {
  if (self.empty()) return make_ascii_string("[]");
  const RecursionGuard guard("inspect"_sym, self);
  if (guard.recursive()) return make_ascii_string("[...]");
  String& text = inspect_buffer("[");
  for (long index = 0; index < self.size(); ++index) {
    if (index > 0) append_ascii(text, ", ");
    append_inspected(text, self[index]);
  }
  append_ascii(text, "]");
  return text;
}

// Null if nothing was nested. It keeps its own stack, since arrays may nest more deeply than calls can.
Array* flatten_nested(Array& self, long levels) {
  constexpr long kFirstCycleCheck = 32;
  Array& result = Array::make(self.size());
  Array& parents = Array::make();  // Each with the index at which to go on.
  long next_cycle_check = kFirstCycleCheck;
  bool changed = false;
  Array* array = &self;
  for (long index = 0; index < array->size() || !parents.empty();) {
    if (index >= array->size()) {
      index = parents.pop().as_fixnum();
      array = &parents.pop().as<Array>();
      continue;
    }
    const Value element = (*array)[index++];
    const long depth = parents.size() / 2;
    Array* nested = depth == levels || !element.is_heap() ? nullptr : try_to_array(element);
    if (nested == nullptr) {
      result.push(element);
      continue;
    }
    // A cycle repeats for ever, so it is enough to look for one each time the depth has doubled.
    if (levels < 0 && depth == next_cycle_check) {
      if (std::ranges::count(parents.values(), Value(array)) != 0) {
        raise_error(classes.ArgumentError, "tried to flatten recursive array");
      }
      next_cycle_check *= 2;
    }
    changed = true;
    parents.push(array);
    parents.push(Value::fixnum(index));
    array = nested;
    index = 0;
  }
  return changed ? &result : nullptr;
}

long levels_from(std::optional<Value> levels) { return !levels || levels->is_nil() ? -1 : to_long(*levels); }

Value flatten(Array& self, std::optional<Value> levels) {
  const Array* flat = flatten_nested(self, levels_from(levels));
  return flat != nullptr ? *flat : Array::from(self.values());
}

Array* flatten_in_place(Array& self, std::optional<Value> levels) {
  writable(self);
  Array* flat = flatten_nested(self, levels_from(levels));
  if (flat == nullptr) return nullptr;
  self.replace(*flat);
  return &self;
}

Value transpose(Array& self) {
  Array& columns = Array::make();
  for (long index = 0; index < self.size(); ++index) {
    const Array& row = to_array(self[index]);
    while (index == 0 && columns.size() < row.size()) columns.push(Array::make(self.size()));
    if (row.size() != columns.size()) {
      raise_error(classes.IndexError, "element size differs ({} should be {})", row.size(), columns.size());
    }
    for (long column = 0; column < row.size(); ++column) columns[column].as<Array>().push(row[column]);
  }
  return columns;
}

// `others` holds Arrays.
Value zip_row(Value first, Array& others, long index) {
  Array& row = Array::make(others.size() + 1);
  row.push(first);
  for (const Value other : others.values()) row.push(other.as<Array>().at(index));
  return row;
}

Value zip(Array& self, Array& others) {
  Array& rows = Array::make(self.size());
  for (long index = 0; index < self.size(); ++index) rows.push(zip_row(self[index], others, index));
  return rows;
}

}  // namespace

String& join_array(Array& array, Value separator) {
  if (array.empty()) return make_ascii_string("");
  Joiner joiner(separator.is_nil() ? nullptr : &to_string(separator));
  joiner.add_elements(array, array);
  return joiner.result;
}

void define_array_nesting() {
  ClassBuilder array(classes.Array);
  array.method("join", join);
  array.method("inspect", inspect_array);
  array.alias("to_s", "inspect");
  array.method("flatten", flatten);
  array.method("flatten!", flatten_in_place);
  array.method("transpose", transpose);
  define_primitive("array_zip", zip, Effects::Pure);
  define_primitive("array_zip_row", zip_row, Effects::Pure);
}

}  // namespace rvm
