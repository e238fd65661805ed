#include "runtime/interp/literals.h"

#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/convert.h"
#include "runtime/interp/refinements.h"
#include "runtime/object/hash.h"
#include "runtime/object/shape.h"

namespace rvm {

String& copy_string_literal(String& model) {
  String& copy = model.copy();
  copy.cache_code_range(model.cached_code_range());
  copy.set_chilled(model.chilled());
  return copy;
}

Hash* make_hash_literal(Values keys_and_values) {
  Hash& hash = Hash::make(static_cast<long>(keys_and_values.size() / 2));
  for (size_t index = 0; index < keys_and_values.size(); index += 2) {
    hash.store(keys_and_values[index], keys_and_values[index + 1]);
  }
  return &hash;
}

String& stringify_in(const Code& code, Value value) {
  if (code.scope().refinements.is_nil() || value.is<String>()) return stringify(value);
  Method* refined = find_refined_method(code.scope(), class_of(value), "to_s"_sym);
  if (refined == nullptr) return stringify(value);
  const Value text = checked(try_invoke(*refined, value, {}));
  return text.is<String>() ? text.as<String>() : default_to_s(value);
}

Array& wrap_in_array(Value value) {
  Array* converted = try_to_array(value);
  return converted != nullptr ? *converted : Array::of(value);
}

}  // namespace rvm
