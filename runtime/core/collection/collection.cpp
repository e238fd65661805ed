#include "runtime/core/collection/collection.h"

#include "runtime/core/boot.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

Value kernel_array(Value value) {
  if (const Array* array = try_to_array(value)) return array;
  const Value converted = try_convert(value, *classes.Array, "to_a"_sym);
  return converted.is_nil() ? Array::of(value) : converted;
}

Value kernel_hash(Value value) {
  if (const Hash* hash = try_to_hash(value)) return hash;
  if (value.is_nil() || (value.is<Array>() && value.as<Array>().empty())) return Hash::make();
  raise_error(classes.TypeError, "can't convert {} into Hash", class_name_of(value));
}

bool has_builtin_each(Value value) { return has_builtin_method(value, "each"_sym); }

}  // namespace

Value dig_further(Value value, Values keys) {
  if (keys.empty() || value.is_nil()) return value;
  check_stack_depth();
  const Value result = call_if_responds(value, "dig"_sym, keys);
  if (result.is_unset()) raise_error(classes.TypeError, "{} does not have #dig method", class_name_of(value));
  return result;
}

void define_collection_area() {
  for (Module* klass : {classes.Array, classes.Hash, classes.Range, classes.Struct, classes.Enumerator}) {
    ClassBuilder(klass).include(classes.Enumerable);
  }
  define_recursion();
  define_array_access();
  define_array_choices();
  define_array_editing();
  define_array_comparison();
  define_array_nesting();
  define_array_order();
  define_array_sums();
  define_hash();
  define_hash_selection();
  define_leaders();
  define_range();
  define_range_bounds();
  define_set_primitives();
  define_struct();
  define_enumerator();

  ClassBuilder kernel(classes.Kernel);
  kernel.module_function("Array", kernel_array);
  kernel.module_function("Hash", kernel_hash);
  define_primitive("convert_to", [](Value value, Module& target, Symbol name) { return convert(value, target, name); });
  define_primitive("send_public", [](Value receiver, Symbol name, Values arguments) {
    return try_call_public(receiver, name, {arguments});
  });
  define_primitive("elements_equal?", elements_equal);
  define_primitive("compare_values", compare_values);
  define_primitive("dig_further", [](Value value, Array& keys) { return dig_further(value, keys.values()); });
  define_primitive("builtin_each?", has_builtin_each, Effects::Pure);
  define_primitive("builtin_method?", has_builtin_method, Effects::Pure);
  define_primitive("set_last_match_for", set_last_match_for);
  define_primitive("warn_always", [](String& message) { warn(message.view()); });
  define_primitive("warn_if_verbose", [](String& message) { warn_verbose(message.view()); });
}

}  // namespace rvm
