// The nodes that make, read and write numbers, objects and arrays.
#pragma once

#include "jit/builder/path_builder.h"
#include "runtime/object/shape.h"

namespace rvm::jit {

constexpr size_t kFirstSlot = sizeof(Object) / sizeof(Value);
constexpr size_t word_of_env(size_t offset) { return (sizeof(RvmHeader) + offset) / sizeof(Value); }
constexpr size_t kFirstRegisterWord = word_of_env(sizeof(RvmEnv));

Node* unbox_integer(PathBuilder& builder, Node* fixnum);
Node* box_integer(PathBuilder& builder, Node* raw);  // Exits if the box is needed and the number does not fit.
Node* box_truth(PathBuilder& builder, Node* condition);

// Where a shape keeps an instance variable. Shapes with equal places share their code.
struct IvarPlace {
  enum class Kind : uint8_t { Absent, Inline, Overflow, Unsupported };

  static IvarPlace to_read(const Shape& shape, Symbol name);
  static IvarPlace to_write(Shape& shape, Symbol name);
  bool operator==(const IvarPlace&) const = default;

  Kind kind = Kind::Unsupported;
  uint32_t index = 0;
  // Of a write that adds the variable.
  ShapeId old_shape = RVM_SHAPE_INTERNAL;
  ShapeId new_shape = RVM_SHAPE_INTERNAL;
};

// Drops the shapes from which another of them has grown.
void drop_early_shapes(PathBuilder& builder, std::vector<ShapeId>& shapes);
// Whether a shape that the current instruction has seen suggests that the value has left its likely one by now.
bool is_contradicted(const PathBuilder& builder, Node* value, ShapeId seen);

// The object's shape has been checked.
Node* load_ivar(PathBuilder& builder, Node* object, Symbol name, IvarPlace place);
void store_ivar(PathBuilder& builder, Node* object, Symbol name, IvarPlace place, Node* value);

bool can_allocate_inline(const Shape& shape);
Node* new_object(PathBuilder& builder, const Shape& shape);
Node* new_range(PathBuilder& builder, Node* first, Node* last, bool exclusive);
Node* new_array(PathBuilder& builder, std::vector<Node*> elements);  // At most Array::kMaxEmbedded.

// The index is raw. Unless `is_within` is false, they guess that it lies in the array.
Node* load_element(PathBuilder& builder, Node* array, Node* index, bool is_within);
void store_element(PathBuilder& builder, Node* array, Node* index, Node* value, bool is_within);

// The value with a shape that is not frozen: its likely one, or else `plain`. Null if that may not be guessed.
Node* expect_unfrozen(PathBuilder& builder, Node* value, ShapeId plain);

}  // namespace rvm::jit
