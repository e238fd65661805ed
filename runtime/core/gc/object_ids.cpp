// The ids of objects, which are given out when first asked for.
#include "runtime/core/gc/object_space.h"
#include "runtime/heap/side_table.h"
#include "runtime/object/bignum.h"
#include "runtime/object/error.h"

namespace rvm {
namespace {

// Addresses are used again, so ids are counted.
SideTable<long>& object_ids() {
  static auto* ids = [] {
    heap::add_weak_cleaner([] { object_ids().sweep(); });
    return new SideTable<long>;
  }();
  return *ids;
}

}  // namespace

Value object_id(Value object) {
  static long last_id = 0;
  if (object.is_nil()) return Value::fixnum(4);
  if (object.is_symbol()) make_permanent(object.as_symbol());  // Or another would get its id.
  if (!object.is_heap()) return Value::integer(static_cast<long>(object.bits()));
  if (object.is_float()) return integer_from_digits(fmt::format("1{:016x}2", rvm_bits(object.as_float())), 16);
  if (const long* id = object_ids().find(object.heap())) return Value::fixnum(*id);
  return Value::fixnum(object_ids()[object.heap()] = last_id += 8);
}

Value object_with_id(long id) {
  if (const Value immediate = Value::from_bits(id); immediate.is_symbol()) {
    const Symbol symbol = immediate.as_symbol();
    if (immediate == Value(symbol) && symbol.id <= symbol_count() && is_in_use(symbol)) return symbol;
    raise_error(classes.RangeError, "{} is not a symbol id value", id);
  }
  for (const auto& [object, known] : object_ids().entries) {
    if (known == id) return object;
  }
  raise_error(classes.RangeError, "{} is recycled object", id);
}

}  // namespace rvm
