#include "jit/builder/objects.h"

#include <algorithm>

#include "runtime/object/range.h"

namespace rvm::jit {
namespace {

constexpr size_t kOverflowWord = kFirstSlot - 1;
constexpr size_t kElementsWord = sizeof(RvmHeader) / sizeof(Value);

Node* overflow_of(PathBuilder& builder, Node* object) { return builder.load(object, kOverflowWord, kSlots); }

Node* allocate(PathBuilder& builder, ShapeId shape, size_t words, unsigned kind) {
  Node* object = builder.make(Op::NewObject, {builder.function.shape(shape)});
  object->number = static_cast<int64_t>(words);
  object->key = kind;
  builder.note_shape(builder.place(object), shape, object);
  return object;
}

Node* checked_index(PathBuilder& builder, Node* array, Node* index) {
  Node* length = builder.add(Op::LoadLength, {array});
  if (index->op == Op::Integer && index->number < 0) index = builder.add(Op::Add, {length, index});
  Node* checked = builder.make(Op::Checked, {index, builder.add(Op::Below, {index, length})});
  checked->key = type::kAny;
  return builder.place(checked, ExitReason::Bounds);
}

}  // namespace

Node* unbox_integer(PathBuilder& builder, Node* fixnum) { return builder.add(Op::UnboxInteger, {fixnum}); }

Node* box_integer(PathBuilder& builder, Node* raw) {
  return builder.add(Op::BoxInteger, {builder.add(Op::Fit, {raw}, ExitReason::Overflow)});
}

Node* box_truth(PathBuilder& builder, Node* condition) { return builder.add(Op::BoxTruth, {condition}); }

IvarPlace IvarPlace::to_read(const Shape& shape, Symbol name) {
  const uint32_t index = shape.index_of(name);
  if (index == Shape::kAbsent) return {Kind::Absent};
  if (index < shape.inline_capacity) return {Kind::Inline, index};
  if (type_of_shape(shape.id) != type::kObject || index == Shape::kAskTable) return {};
  return {Kind::Overflow, index - shape.inline_capacity};
}

IvarPlace IvarPlace::to_write(Shape& shape, Symbol name) {
  if (shape.frozen) return {};
  const IvarPlace existing = to_read(shape, name);
  if (existing.kind != Kind::Absent) return existing;
  Shape** next = shape.transitions.find(name);
  if (next == nullptr || shape.stable || shape.ivar_count >= shape.inline_capacity) return {};
  return {Kind::Inline, shape.ivar_count, shape.id, (*next)->id};
}

void drop_early_shapes(PathBuilder& builder, std::vector<ShapeId>& shapes) {
  if (!builder.request.skips_early_shapes) return;
  for (const ShapeId id : std::vector(shapes)) {
    if (id < RVM_FIXED_SHAPES) continue;
    for (const Shape* earlier = shape_table[id]->parent; earlier != nullptr; earlier = earlier->parent) {
      if (builder.knowledge.may_linger(earlier->id) || std::erase(shapes, earlier->id) == 0) continue;
      builder.unit.skipped_shapes.push_back(earlier->id);
    }
  }
}

bool is_contradicted(const PathBuilder& builder, Node* value, ShapeId seen) {
  const ShapeId likely = builder.likely_shape(value);
  if (likely < RVM_FIXED_SHAPES || seen == likely || shape_table[seen] == nullptr) return false;
  if (builder.proven_shape(value) == likely || builder.frame->code->is_core()) return false;
  return shape_table[seen]->klass == shape_table[likely]->klass && builder.knowledge.may_linger(likely);
}

Node* load_ivar(PathBuilder& builder, Node* object, Symbol name, IvarPlace place) {
  if (place.kind == IvarPlace::Kind::Absent) return builder.nil();
  if (place.kind == IvarPlace::Kind::Inline) return builder.load(object, kFirstSlot + place.index, kSlots, name.id);
  return builder.load(builder.load(overflow_of(builder, object), kElementsWord, kSlots), place.index, kSlots, name.id);
}

void store_ivar(PathBuilder& builder, Node* object, Symbol name, IvarPlace place, Node* value) {
  if (place.kind == IvarPlace::Kind::Overflow) {
    object = overflow_of(builder, object);
    builder.store(builder.load(object, kElementsWord, kSlots), place.index, value, kSlots, name.id);
  } else {
    builder.store(object, kFirstSlot + place.index, value, kSlots, name.id);
  }
  builder.add(Op::Barrier, {object, value});
  if (place.new_shape == RVM_SHAPE_INTERNAL) return;
  builder.learn(Question::MayBeLeft, place.old_shape);
  Node* change = builder.make(Op::StoreShape, {object, builder.function.shape(place.new_shape)});
  change->number = place.old_shape;
  builder.place(change);
  // Any other value of the old shape may be this same object.
  std::erase_if(builder.path.shapes, [&](const KnownShape& known) {
    return known.shape == place.old_shape && !(known.object->is_allocation() && object->underlying()->is_allocation());
  });
  builder.refine(object, nullptr, type::kObject, ExitReason::Receiver, place.new_shape);
}

bool can_allocate_inline(const Shape& shape) { return kFirstSlot + shape.inline_capacity <= RVM_MAX_INLINE_WORDS; }

Node* new_object(PathBuilder& builder, const Shape& shape) {
  builder.keep_alive(reinterpret_cast<const HeapObject*>(shape.klass));
  return allocate(builder, shape.id, kFirstSlot + shape.inline_capacity, RVM_KIND_OBJECT);
}

Node* new_range(PathBuilder& builder, Node* first, Node* last, bool exclusive) {
  Node* range = allocate(builder, RVM_SHAPE_FROZEN_RANGE, sizeof(Range) / sizeof(Value), RVM_KIND_RANGE);
  size_t word = kFirstSlot;
  for (Node* field : {first, last, builder.constant(Value::boolean(exclusive))})
    builder.store(range, word++, field, kSlots, 0);
  return range;
}

Node* new_array(PathBuilder& builder, std::vector<Node*> elements) {
  Node* array = builder.add(Op::NewArray, std::move(elements));
  builder.note_shape(array, RVM_SHAPE_ARRAY, array);
  return array;
}

Node* load_element(PathBuilder& builder, Node* array, Node* index, bool is_within) {
  if (!is_within || !builder.may_guess(ExitReason::Bounds)) return builder.add(Op::ArrayAt, {array, index});
  index = checked_index(builder, array, index);
  return builder.add(Op::LoadElement, {array, index, builder.add(Op::LoadElements, {array})});
}

void store_element(PathBuilder& builder, Node* array, Node* index, Node* value, bool is_within) {
  if (is_within && builder.may_guess(ExitReason::Bounds)) {
    index = checked_index(builder, array, index);
    builder.guard(builder.add(Op::IsUnshared, {array}), ExitReason::Bounds);
    builder.add(Op::StoreElement, {array, index, builder.add(Op::LoadElements, {array}), value});
  } else {
    builder.add(Op::ArrayStore, {array, index, value});
  }
  builder.add(Op::Barrier, {array, value});
}

Node* expect_unfrozen(PathBuilder& builder, Node* value, ShapeId plain) {
  const ShapeId likely = builder.likely_shape(value);
  const ShapeId shape = likely != RVM_SHAPE_INTERNAL ? likely : plain;
  if (shape_table[shape]->frozen || type_of_shape(shape) != type_of_shape(plain) ||
      !builder.may_guess(ExitReason::Argument)) {
    return nullptr;
  }
  return builder.expect_shape(value, shape, ExitReason::Argument);
}

}  // namespace rvm::jit
