// Where instance variables are kept, and what the collector finds in each kind of object.
//
// The first `inline_capacity` variables follow the object. The rest are in an Array, which a String or an Array, having
// no field to spare, finds through a side table.
#include <algorithm>
#include <unordered_map>

#include "runtime/heap/collector.h"
#include "runtime/interp/env.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"
#include "runtime/object/range.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

std::unordered_map<const HeapObject*, Array*>& side_table() {
  static auto* table = [] {
    heap::add_weak_cleaner(
        [] { std::erase_if(side_table(), [](auto entry) { return !heap::is_marked(entry.first); }); });
    return new std::unordered_map<const HeapObject*, Array*>;
  }();
  return *table;
}

Object& as_object(HeapObject& object) { return static_cast<Object&>(object); }

Array* overflow_of(HeapObject& object) {
  if (object.kind() >= Kind::Object) return reinterpret_cast<Array*>(as_object(object).overflow);
  return (object.header.gc & RVM_GC_LISTED) != 0 ? side_table().at(&object) : nullptr;
}

Array& ensure_overflow(HeapObject& object) {
  if (Array* existing = overflow_of(object)) return *existing;
  Array& overflow = Array::make(4);
  if (object.kind() >= Kind::Object) {
    as_object(object).overflow = &overflow.header;
  } else {
    object.header.gc |= RVM_GC_LISTED;
    side_table()[&object] = &overflow;
  }
  object.write_barrier(overflow);
  return overflow;
}

Value read_slot(HeapObject& object, const Shape& shape, uint32_t index) {
  if (index < shape.inline_capacity) return as_object(object).inline_slots()[index];
  return (*overflow_of(object))[index - shape.inline_capacity];
}

void write_slot(HeapObject& object, const Shape& shape, uint32_t index, Value value) {
  if (index < shape.inline_capacity) {
    as_object(object).inline_slots()[index] = value;
    return object.write_barrier(value);
  }
  Array& overflow = ensure_overflow(object);
  const long position = index - shape.inline_capacity;
  if (position >= overflow.size()) overflow.resize(position + 1);
  overflow.set(position, value);
}

void change_shape(HeapObject& object, const Shape& shape) {
  if (object.shape_id() == shape.id) return;
  leave_shape(shape_of(object));
  object.header.shape = shape.id;
}

Shape& extended(Shape& base, const std::vector<Symbol>& names, bool frozen) {
  Shape* shape = &base;
  for (const Symbol name : names) shape = &shape->with_ivar(name);
  return frozen ? shape->with_frozen() : *shape;
}

Shape& without(const Shape& shape, Symbol name) {
  std::vector<Symbol> later;
  const Shape* step = &shape;
  for (; step->last_name != name; step = step->parent) {
    if (step->last_name) later.push_back(step->last_name);
  }
  std::ranges::reverse(later);
  return extended(*step->parent, later, shape.frozen);
}

}  // namespace

void set_class(HeapObject& object, Module& klass) {
  const Shape& shape = shape_of(object);
  change_shape(object, extended(root_shape(klass, shape.inline_capacity), shape.ivar_names(), shape.frozen));
  object.write_barrier(klass);
}

void freeze(Value value) {
  if (is_frozen(value)) return;
  if (auto* string = value.try_as<String>()) string->set_chilled(false);
  change_shape(*value.heap(), shape_of(value).with_frozen());
}

Value find_ivar(Value object, Symbol name) {
  const Shape& shape = shape_of(object);
  const uint32_t index = shape.index_of(name);
  return index == Shape::kAbsent ? Value::unset() : read_slot(*object.heap(), shape, index);
}

Value ivar_at(Value object, uint32_t index) { return read_slot(*object.heap(), shape_of(object), index); }

void set_ivar_at(Value object, uint32_t index, Value value) {
  write_slot(*object.heap(), shape_of(object), index, value);
}

Value get_ivar(Value object, Symbol name) {
  const Value value = find_ivar(object, name);
  return value.is_unset() ? Value::nil() : value;
}

void set_ivar(Value object, Symbol name, Value value) {
  check_not_frozen(object);
  set_ivar_even_if_frozen(object, name, value);
}

void set_ivar_even_if_frozen(Value object, Symbol name, Value value) {
  if (!object.is_heap() || object.heap()->kind() < Kind::String) raise_frozen(object);
  Shape& shape = shape_of(object);
  const uint32_t index = shape.index_of(name);
  write_slot(*object.heap(), shape, std::min(index, shape.ivar_count), value);
  if (index == Shape::kAbsent) change_shape(*object.heap(), shape.with_ivar(name));
}

Value remove_ivar(Value object, Symbol name) {
  const Value removed = find_ivar(object, name);
  if (removed.is_unset()) return removed;
  const Shape& shape = shape_of(object);
  for (uint32_t index = shape.index_of(name); index + 1 < shape.ivar_count; ++index) {
    write_slot(*object.heap(), shape, index, read_slot(*object.heap(), shape, index + 1));
  }
  change_shape(*object.heap(), without(shape, name));
  return removed;
}

void copy_ivars(Value to, Value from) {
  const Shape& shape = shape_of(from);
  if (shape.ivar_count == 0) return;
  const Shape& target = shape_of(to);
  const bool can_share_shape = target.klass == shape.klass && target.ivar_count == 0 && !shape.frozen &&
                               target.inline_capacity == shape.inline_capacity;
  if (can_share_shape) {
    for (uint32_t slot = 0; slot < shape.ivar_count; ++slot) {
      write_slot(*to.heap(), shape, slot, read_slot(*from.heap(), shape, slot));
    }
    return change_shape(*to.heap(), shape);
  }
  uint32_t index = 0;
  for (const Symbol name : shape.ivar_names())
    set_ivar_even_if_frozen(to, name, read_slot(*from.heap(), shape, index++));
}

void trace_object(HeapObject& object, Tracer& tracer) {
  if (object.shape_id() == RVM_SHAPE_ARRAY) return static_cast<Array&>(object).trace(tracer);
  const Shape& shape = shape_of(object);
  if (shape.id >= RVM_FIXED_SHAPES) tracer.mark(shape.klass);
  tracer.mark(overflow_of(object));
  switch (object.kind()) {
    case Kind::Buffer:
    case Kind::Float:
    case Kind::Bignum: return;
    case Kind::String: return static_cast<String&>(object).trace(tracer);
    case Kind::Array: return static_cast<Array&>(object).trace(tracer);
    case Kind::Env: return static_cast<Env&>(object).trace(tracer);
    case Kind::Object:
      return tracer.mark(Values(as_object(object).inline_slots(), std::min(shape.ivar_count, shape.inline_capacity)));
    case Kind::Range:
      tracer.mark(static_cast<Range&>(object).first());
      return tracer.mark(static_cast<Range&>(object).last());
    case Kind::Native: return static_cast<Native&>(object).type->trace(static_cast<Native&>(object), tracer);
  }
}

}  // namespace rvm
