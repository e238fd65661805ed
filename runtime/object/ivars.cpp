// Where instance variables are kept, and what the collector finds in each kind of object.
//
// The first `inline_capacity` variables follow the object. The rest are in an Array, which a String or an Array, having
// no field to spare, finds through a side table.
#include <algorithm>

#include "runtime/heap/collector.h"
#include "runtime/heap/mirrors.h"
#include "runtime/heap/side_table.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"
#include "runtime/object/mirror_hooks.h"
#include "runtime/object/module.h"
#include "runtime/object/range.h"
#include "runtime/object/string.h"
#include "runtime/object/upcalls.h"

namespace rvm {
namespace {

SideTable<Array*>& side_table() {
  static auto* table = [] {
    heap::add_weak_cleaner([] { side_table().sweep(); });
    return new SideTable<Array*>;
  }();
  return *table;
}

Object& as_object(HeapObject& object) { return static_cast<Object&>(object); }

Array* overflow_of(HeapObject& object) {
  if (object.has_slots()) return reinterpret_cast<Array*>(as_object(object).overflow);
  return (object.header.gc & RVM_GC_LISTED) != 0 ? *side_table().find(&object) : nullptr;
}

Array& ensure_overflow(HeapObject& object) {
  if (Array* existing = overflow_of(object)) return *existing;
  Array& overflow = Array::make(4);
  if (object.has_slots()) {
    as_object(object).overflow = &overflow.header;
  } else {
    object.header.gc |= RVM_GC_LISTED;
    side_table()[&object] = &overflow;
  }
  object.write_barrier(overflow);
  return overflow;
}

Value read_slot(HeapObject& object, const Shape& shape, uint32_t index) {
  RVM_ASSERT(index < shape.ivar_count, "only a slot that the shape has is read");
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
  RVM_ASSERT(shape.inline_capacity == shape_of(object).inline_capacity, "an object keeps its size");
  leave_shape(shape_of(object));
  object.header.shape = shape.id;
}

Hash& table_of(HeapObject& object, const Shape& shape) {
  return read_slot(object, shape, shape.ivar_count - 1).as<Hash>();
}

void add_ivar(HeapObject& object, Shape& shape, Symbol name, Value value) {
  if (shape.has_room_for(name)) {
    write_slot(object, shape, shape.ivar_count, value);
    change_shape(object, shape.with_ivar(name));
    shape_summaries[shape.id].successor = object.shape_id();
    shape_summaries[shape.id].successor_name = name;
    return;
  }
  Hash& table = Hash::make();
  table.store(name, value);
  write_slot(object, shape, shape.ivar_count, table);
  change_shape(object, shape.with_table());
}

// Takes the object back to the shape from before the variable, and adds the later ones again.
void remove_slot(HeapObject& object, Symbol name) {
  const Shape& shape = shape_of(object);
  const std::vector<Symbol> names = ivar_names(object);
  const std::span later = std::span(names).subspan(shape.index_of(name) + 1);
  Array& values = Array::make(std::ssize(later));
  for (const Symbol each : later) values.push(find_ivar(object, each));
  const Shape* step = &shape;
  while (step->last_name != name) step = step->parent;
  change_shape(object, *step->parent);
  for (size_t index = 0; index < later.size(); ++index)
    set_ivar_even_if_frozen(object, later[index], values.values()[index]);
  if (shape.frozen) freeze(object);
}

}  // namespace

void set_class(HeapObject& object, Module& klass) {
  const Shape& shape = shape_of(object);
  Shape* next = &root_shape(klass, shape.inline_capacity);
  for (const Symbol name : shape.slot_names()) next = &next->with_ivar(name);
  if (shape.has_table) next = &next->with_table();
  change_shape(object, shape.frozen ? next->with_frozen() : *next);
  object.write_barrier(klass);
  if (heap::is_mirrored(object)) mirror_hooks.changed(object);
}

void freeze(Value value) {
  if (is_frozen(value)) return;
  if (auto* string = value.try_as<String>()) string->set_chilled(false);
  change_shape(*value.heap(), shape_of(value).with_frozen());
  if (heap::is_mirrored(*value.heap())) mirror_hooks.changed(*value.heap());
}

Value find_ivar(Value object, Symbol name) {
  const Shape& shape = shape_of(object);
  const uint32_t index = shape.index_of(name);
  if (index == Shape::kAskTable) return table_of(*object.heap(), shape).find(name);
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
  if (!object.can_have_state()) raise_frozen(object);
  Shape& shape = shape_of(object);
  const uint32_t index = shape.index_of(name);
  if (index == Shape::kAbsent) return add_ivar(*object.heap(), shape, name, value);
  if (index == Shape::kAskTable) return table_of(*object.heap(), shape).store(name, value);
  write_slot(*object.heap(), shape, index, value);
}

Value remove_ivar(Value object, Symbol name) {
  const Value removed = find_ivar(object, name);
  if (removed.is_unset()) return removed;
  const Shape& shape = shape_of(object);
  if (shape.index_of(name) == Shape::kAskTable) return table_of(*object.heap(), shape).erase(name);
  remove_slot(*object.heap(), name);
  return removed;
}

std::vector<Symbol> ivar_names(Value object) {
  const Shape& shape = shape_of(object);
  std::vector<Symbol> names = shape.slot_names();
  if (!shape.has_table) return names;
  for (const auto entry : table_of(*object.heap(), shape)) names.push_back(entry.key.as_symbol());
  return names;
}

void copy_ivars(Value to, Value from) {
  const Shape& shape = shape_of(from);
  if (shape.ivar_count == 0) return;
  const Shape& target = shape_of(to);
  const bool can_share_shape = target.klass == shape.klass && target.ivar_count == 0 && !shape.frozen &&
                               target.inline_capacity == shape.inline_capacity && !shape.has_table;
  if (can_share_shape) {
    for (uint32_t slot = 0; slot < shape.ivar_count; ++slot) {
      write_slot(*to.heap(), shape, slot, read_slot(*from.heap(), shape, slot));
    }
    return change_shape(*to.heap(), shape);
  }
  for (const Symbol name : ivar_names(from)) set_ivar_even_if_frozen(to, name, find_ivar(from, name));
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
    case Kind::Env: return trace_environment(object, tracer);
    case Kind::Object:
      return tracer.mark(Values(as_object(object).inline_slots(), std::min(shape.ivar_count, shape.inline_capacity)));
    case Kind::Range:
      tracer.mark(static_cast<Range&>(object).first());
      return tracer.mark(static_cast<Range&>(object).last());
    case Kind::Native: return static_cast<Native&>(object).type->trace(static_cast<Native&>(object), tracer);
  }
}

}  // namespace rvm
