// Shapes, and the instance variables and frozenness that they describe.
//
// A shape belongs to one class and dies with it. Its number is never used again, so a cache that names a dead shape
// simply never hits. ivar_names.h says which variables programs can see.
//
// A class has a bounded number of shapes. Past that, an object keeps the variables that it has, and gets one more: a
// Hash for all that follow.
#pragma once

#include <array>
#include <vector>

#include "runtime/heap/object.h"
#include "runtime/object/symbol_map.h"

namespace rvm {

struct Shape {
  // What `index_of` gives for a variable that has no slot.
  static constexpr uint32_t kAbsent = UINT32_MAX;
  static constexpr uint32_t kAskTable = kAbsent - 1;

  ShapeId id = 0;
  Module* klass = nullptr;
  Shape* parent = nullptr;
  Symbol last_name;  // The variable that this shape adds to its parent, if any.
  uint32_t ivar_count = 0;
  uint32_t inline_capacity = 0;
  bool frozen = false;
  bool has_table = false;  // In its last variable.
  bool stable = true;      // No object has ever left this shape, so compiled code checks it only once.
  SymbolMap<Shape*> transitions;
  Shape* frozen_twin = nullptr;

  inline uint32_t index_of(Symbol name) const;
  Shape& with_ivar(Symbol name);
  bool has_room_for(Symbol name);
  Shape& with_table();
  Shape& with_frozen();
  std::vector<Symbol> slot_names() const;  // Without the table.
};

extern Shape** shape_table;  // By id; null for a dead shape.

// What the interpreter needs of a shape where it meets many. These lie close together, as Shapes do not.
struct ShapeSummary {
  static constexpr uint32_t kUnknownLayout = (1 << 18) - 1;

  uint32_t class_number;
  uint32_t layout : 23;  // Shapes of any class with the same variables in the same order share this number.
  uint32_t frozen : 1;
  uint32_t inline_capacity : 8;
  ShapeId successor;  // Where an object last went from here, by adding `successor_name`.
  Symbol successor_name;
};
extern ShapeSummary* shape_summaries;  // By id.

// The cache of where variables are, by layout and name.
struct IvarPosition {
  static IvarPosition& place_of(uint32_t layout, Symbol name) {
    static constinit std::array<IvarPosition, 4096> cache = {};
    return cache[(layout * 0x9e3779b1 + name.id * 0x85ebca6b) >> 20];
  }

  uint32_t layout;
  Symbol name;
  uint32_t index;
};
uint32_t search_for_ivar(ShapeId shape, Symbol name);

inline uint32_t index_of_ivar(ShapeId shape, Symbol name) {
  const uint32_t layout = shape_summaries[shape].layout;
  const IvarPosition& known = IvarPosition::place_of(layout, name);
  return RVM_LIKELY(known.layout == layout && known.name == name) ? known.index : search_for_ivar(shape, name);
}

inline uint32_t Shape::index_of(Symbol name) const { return index_of_ivar(id, name); }

// False if it takes `set_ivar`.
inline bool try_set_inline_ivar(Value object, Symbol name, Value value) {
  const ShapeSummary& before = shape_summaries[object.shape_id()];
  const ShapeId after = before.successor_name == name ? before.successor : object.shape_id();
  const uint32_t index = index_of_ivar(after, name);
  if (index >= before.inline_capacity || before.frozen != 0) return false;
  object.heap()->header.shape = after;
  object.as<Object>().inline_slots()[index] = value;
  object.heap()->write_barrier(value);
  return true;
}

inline Shape& shape_of(Value value) {
  RVM_ASSERT(shape_table[value.shape_id()] != nullptr, "a live object keeps its class, and so its shape, alive");
  return *shape_table[value.shape_id()];
}
inline Module& class_of(Value value) { return *shape_of(value).klass; }  // The singleton class, if there is one.
inline bool is_frozen(Value value) { return shape_summaries[value.shape_id()].frozen != 0; }

// The shape without variables for instances of `klass` that have this many inline slots.
Shape& root_shape(Module& klass, uint32_t inline_capacity);
void make_fixed_shapes();           // Once the classes that headers/layout.h names exist, and before any other shape.
void forget_shapes(Module& klass);  // When the class dies.
void leave_shape(Shape& shape);     // Before any object changes from this shape to another.

// A plain object of this class, with as many inline slots as its methods seem to need.
Object& allocate_object(Module& klass);
Object& allocate_object(const Shape& root);
Shape& instance_shape(Module& klass);

void set_class(HeapObject& object, Module& klass);  // Keeps its variables and frozenness.
void freeze(Value value);
[[noreturn]] void raise_frozen(Value value);
inline void check_not_frozen(Value value) {
  if (is_frozen(value)) raise_frozen(value);
}

Value find_ivar(Value object, Symbol name);  // Unset if there is none.
Value get_ivar(Value object, Symbol name);   // Nil if there is none.
void set_ivar(Value object, Symbol name, Value value);
void set_ivar_even_if_frozen(Value object, Symbol name, Value value);
Value remove_ivar(Value object, Symbol name);  // Its value, or unset.
// By an index that the object's shape has given. The object must not be frozen for a write.
Value ivar_at(Value object, uint32_t index);
void set_ivar_at(Value object, uint32_t index, Value value);
void copy_ivars(Value to, Value from);
std::vector<Symbol> ivar_names(Value object);  // In the order in which they were set.

}  // namespace rvm
