// The primitives that the compiler emits for splats, `when`, `rescue` and patterns. See gen/stack/primitives.def.
#include <algorithm>

#include "runtime/core/kernel/kernel_area.h"
#include "runtime/core/library.h"
#include "runtime/interp/body.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

Array& splat(Value value) {
  if (value.is<Array>()) return value.as<Array>();
  if (value.is_nil()) return Array::make();
  const Value converted = try_convert(value, *classes.Array, "to_a"_sym);
  return converted.is_nil() ? Array::of(value) : converted.as<Array>();
}

Array& append_splat(Array& array, Value value) {
  array.append(splat(value).values());
  return array;
}

Array& append_keywords(Array& array, Hash& keywords) {
  if (!keywords.empty()) array.push(keywords);
  return array;
}

Hash& keyword_splat(Value value) { return value.is_nil() ? Hash::make() : to_hash(value); }

Hash& merge_splat(Hash& hash, Value value) {
  if (value.is_nil()) return hash;
  for (const auto entry : to_hash(value)) hash.store(entry.key, entry.value);
  return hash;
}

Array& splat_middle(Array& array, long before, long after) {
  const long count = array.size() - before - after;
  return count > 0 ? array.slice(before, count) : Array::make();
}

Value element_after_splat(Array& array, long before, long after, long index) {
  return array.at(std::max(before, array.size() - after) + index);
}

Value& once_value(long slot) {
  std::vector<Value>& values = current_activation().code->body().once_values;
  if (slot >= std::ssize(values)) values.resize(slot + 1);
  return values[slot];
}

Value once_store(long slot, Value value) {
  if (once_value(slot).truthy()) return once_value(slot);  // Another thread finished first.
  current_activation().code->write_barrier(once_value(slot) = value);
  return value;
}

String& note_string_origin(String& string) {
  const Activation place = current_activation();
  set_ivar(string, "@__origin"_sym, source_location(place.code->script(), place.code->line_at(place.instruction)));
  if (!string.chilled()) freeze(string);
  return string;
}

Value check_rescue_class(Value value) {
  if (!value.is<Module>()) raise_error(classes.TypeError, "class or module required for rescue clause");
  return value;
}

bool when_matches_any(Array& patterns, Value subject) {
  for (long index = 0; index < patterns.size(); ++index) {
    if (call(patterns[index], "==="_sym, subject).truthy()) return true;
  }
  return false;
}

bool rescue_matches_any(Array& patterns, Value exception) {
  for (long index = 0; index < patterns.size(); ++index) {
    if (call(check_rescue_class(patterns[index]), "==="_sym, exception).truthy()) return true;
  }
  return false;
}

Value check_deconstructed(Value value) {
  if (!value.is<Array>()) raise_error(classes.TypeError, "deconstruct must return Array");
  return value;
}

Value check_deconstructed_keys(Value value) {
  if (!value.is<Hash>()) raise_error(classes.TypeError, "deconstruct_keys must return Hash");
  return value;
}

void raise_no_matching_pattern(Value subject, Value reason) {
  const std::string described = inspect(subject);
  if (reason.is_nil()) raise_exception(make_exception(classes.NoMatchingPatternError, described));
  const auto& parts = reason.as<Array>();
  if (!parts[0].is_nil()) {
    const Value detail = checked(try_call(classes.Kernel, "format"_sym, {parts.values()}));
    raise_error(classes.NoMatchingPatternError, "{}: {}", described, to_string(detail).view());
  }
  const Value error = make_exception(classes.NoMatchingPatternKeyError,
                                     fmt::format("{}: key not found: {}", described, inspect(parts[2])));
  set_ivar(error, "@__matchee"_sym, parts[1]);
  set_ivar(error, "@__key"_sym, parts[2]);
  raise_exception(error);
}

}  // namespace

void define_expression_primitives() {
  define_primitive("splat", splat);
  define_primitive("append_splat", append_splat);
  define_primitive("append_keywords", append_keywords);
  define_primitive("keyword_splat", keyword_splat);
  define_primitive("merge_splat", merge_splat);
  define_primitive("splat_middle", splat_middle, Effects::Pure);
  define_primitive("element_after_splat", element_after_splat, Effects::Pure);
  define_primitive("once_value", [](long slot) { return Value(once_value(slot)); });
  define_primitive("once_store", once_store);
  define_primitive("note_string_origin", note_string_origin);
  define_primitive("when_matches_any", when_matches_any);
  define_primitive(
      "is_any_truthy", [](Array& array) { return std::ranges::any_of(array.values(), &Value::truthy); }, Effects::Pure);
  define_primitive(
      "standard_error_class", [] { return classes.StandardError; }, Effects::Pure);
  define_primitive("check_rescue_class", check_rescue_class, Effects::Pure);
  define_primitive("rescue_matches_any", rescue_matches_any);
  define_primitive("check_deconstructed", check_deconstructed, Effects::Pure);
  define_primitive("check_deconstructed_keys", check_deconstructed_keys, Effects::Pure);
  define_primitive("raise_no_matching_pattern", raise_no_matching_pattern);
}

}  // namespace rvm
