// How much of the collected heap an object takes: its cell, and the used part of the buffer that holds its contents.
#include "runtime/heap/pages.h"
#include "runtime/interp/native.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

size_t buffer_bytes(HeapObject& object) {
  if (const auto* string = Value(object).try_as<String>()) {
    return (object.header.flags & RVM_STRING_EMBEDDED) != 0 ? 0 : string->view().size();
  }
  if (const auto* array = Value(object).try_as<Array>()) {
    return (object.header.flags & RVM_ARRAY_EMBEDDED) != 0 ? 0 : array->values().size_bytes();
  }
  if (const auto* hash = Value(object).try_as<Hash>()) return hash->size() * sizeof(Hash::Entry);
  return 0;
}

long memory_size(Value value) {
  return value.is_heap() ? static_cast<long>(heap::size_of(*value.heap()) + buffer_bytes(*value.heap())) : 0;
}

// How many are permanent, and how many can be collected.
Array& symbol_counts() {
  long permanent = 0;
  long collectable = 0;
  for (Symbol symbol{1}; symbol.id <= symbol_count(); ++symbol.id) {
    if (is_in_use(symbol)) ++(is_permanent(symbol) ? permanent : collectable);
  }
  return Array::of(Value::fixnum(permanent), Value::fixnum(collectable));
}

}  // namespace

void define_objspace() {
  define_primitive("memory_size", memory_size);
  define_primitive("symbol_counts", symbol_counts);
}

}  // namespace rvm
