#include "runtime/object/shape.h"

#include <algorithm>
#include <array>
#include <memory>
#include <unordered_map>

#include "runtime/object/builtin_classes.h"
#include "runtime/object/ivar_names.h"
#include "runtime/object/module.h"
#include "runtime/object/shape_table.h"
#include "runtime/object/upcalls.h"

namespace rvm {
namespace {

constexpr uint32_t kMostInlineSlots = 250;
constexpr uint32_t kMostShapesOfClass = 2048;

// Along a line of shapes, every so many has a table of its variables, so that a search never walks far. Successive
// milestones share one table, in which each ignores the positions past its own.
constexpr uint32_t kVariablesPerMilestone = 32;
using Positions = SymbolMap<uint32_t>;
auto& milestones = *new std::unordered_map<ShapeId, std::shared_ptr<Positions>>;

bool is_milestone(const Shape& shape) { return shape.last_name && shape.ivar_count % kVariablesPerMilestone == 0; }

void add_milestone(const Shape& shape) {
  const Shape* previous = shape.parent;
  while (previous != nullptr && !is_milestone(*previous)) previous = previous->parent;
  const bool can_share = previous != nullptr && milestones.at(previous->id)->size() == previous->ivar_count;
  const auto positions = can_share ? milestones.at(previous->id) : std::make_shared<Positions>();
  for (const Shape* step = &shape; positions->size() < shape.ivar_count; step = step->parent) {
    if (step->last_name) (*positions)[step->last_name] = step->ivar_count - 1;
  }
  milestones[shape.id] = positions;
}

uint32_t search(const Shape* shape, Symbol name) {
  for (; shape != nullptr; shape = shape->parent) {
    if (shape->last_name == name) return shape->ivar_count - 1;
    if (!is_milestone(*shape)) continue;
    const uint32_t* position = milestones.at(shape->id)->find(name);
    return position != nullptr && *position < shape->ivar_count ? *position : Shape::kAbsent;
  }
  return Shape::kAbsent;
}

// Layouts are never forgotten, so there are only so many.
uint32_t layout_after(uint32_t earlier, Symbol name) {
  static auto& layouts = *new std::unordered_map<uint64_t, uint32_t>;
  const uint64_t key = uint64_t{earlier} << 32 | name.id;
  if (const auto known = layouts.find(key); known != layouts.end()) return known->second;
  const auto next = static_cast<uint32_t>(layouts.size() + 1);
  return next == ShapeSummary::kUnknownLayout ? next : layouts[key] = next;
}

Shape& register_shape(Shape description) {
  Shape& shape = *new Shape(std::move(description));
  add_to_shape_table(shape);
  ++shape.klass->shape_count;
  const uint32_t inherited = shape.parent != nullptr ? shape_summaries[shape.parent->id].layout : 0;
  ShapeSummary& summary = shape_summaries[shape.id];
  summary.class_number = shape.klass->number;
  summary.layout = shape.last_name ? layout_after(inherited, shape.last_name) : inherited;
  summary.frozen = shape.frozen;
  summary.inline_capacity = shape.inline_capacity;
  return shape;
}

// With the variable added, or else frozen.
Shape& register_child(Shape& parent, Symbol name) {
  Shape child;
  child.klass = parent.klass;
  child.parent = &parent;
  child.last_name = name;
  child.ivar_count = parent.ivar_count + (name ? 1 : 0);
  child.inline_capacity = parent.inline_capacity;
  child.frozen = parent.frozen || !name;
  child.has_table = parent.has_table;
  return register_shape(std::move(child));
}

Shape& register_root(Module& klass, uint32_t inline_capacity, bool frozen) {
  Shape root;
  root.klass = &klass;
  root.inline_capacity = inline_capacity;
  root.frozen = frozen;
  return register_shape(std::move(root));
}

// How many variables the methods of the class assign. What every object inherits is no evidence.
uint32_t expected_ivar_count(Module& klass) {
  std::vector<std::string_view> names;
  for (Module* ancestor : klass.ancestors) {
    if (ancestor == classes.Object) break;
    for (const auto& entry : ancestor->methods()) {
      const Method& method = *entry.value;
      if (method.ivar) names.push_back(name_of(method.ivar));
      if (method.code != nullptr && ancestor != classes.Enumerable) collect_assigned_ivars(*method.code, names);
    }
  }
  std::ranges::sort(names);
  return static_cast<uint32_t>(std::unique(names.begin(), names.end()) - names.begin());
}

}  // namespace

uint32_t search_for_ivar(ShapeId shape, Symbol name) {
  uint32_t index = search(shape_table[shape], name);
  if (index == Shape::kAbsent && shape_table[shape]->has_table) index = Shape::kAskTable;
  const uint32_t layout = shape_summaries[shape].layout;
  if (layout != ShapeSummary::kUnknownLayout) IvarPosition::place_of(layout, name) = {layout, name, index};
  return index;
}

Shape& Shape::with_ivar(Symbol name) {
  Shape*& next = transitions[name];
  if (next == nullptr) {
    RVM_ASSERT(search(this, name) == kAbsent, "a shape has each variable once");
    RVM_ASSERT(!has_table, "the table is an object's last variable");
    next = &register_child(*this, name);
    if (is_milestone(*next)) add_milestone(*next);
  }
  return *next;
}

// The runtime's own variables are few, and some code counts on their slots.
bool Shape::has_room_for(Symbol name) {
  return transitions.find(name) != nullptr || klass == nullptr || klass->shape_count < kMostShapesOfClass ||
         !spelled_ivar_name(name);
}

Shape& Shape::with_table() {
  Shape& next = with_ivar("table of variables"_sym);
  next.has_table = true;
  return next;
}

Shape& Shape::with_frozen() {
  if (frozen) return *this;
  if (frozen_twin == nullptr) frozen_twin = &register_child(*this, {});
  return *frozen_twin;
}

std::vector<Symbol> Shape::slot_names() const {
  std::vector<Symbol> names(ivar_count);
  for (const Shape* shape = this; shape != nullptr; shape = shape->parent) {
    if (shape->last_name) names[shape->ivar_count - 1] = shape->last_name;
  }
  if (has_table) names.pop_back();
  return names;
}

Shape& root_shape(Module& klass, uint32_t inline_capacity) {
  for (Shape* root : klass.root_shapes) {
    if (root->inline_capacity == inline_capacity) return *root;
  }
  Shape& root = register_root(klass, inline_capacity, false);
  klass.root_shapes.push_back(&root);
  return root;
}

ShapeId initial_shape(Module& klass) { return root_shape(klass, 0).id; }

void make_fixed_shapes() {
  for (Module* klass : {classes.Integer, classes.Integer, classes.Float, classes.Symbol, classes.NilClass,
                        classes.TrueClass, classes.FalseClass}) {
    register_root(*klass, 0, true);
  }
  for (Module* klass : {classes.Array, classes.String, classes.Hash, classes.Range})
    root_shape(*klass, 0).with_frozen();
  root_shape(*classes.Proc, 0);
}

void forget_shapes(Module& klass) {
  std::vector<Shape*> dead = std::move(klass.root_shapes);
  while (!dead.empty()) {
    const std::unique_ptr<Shape> shape(dead.back());
    dead.pop_back();
    remove_from_shape_table(*shape);
    if (is_milestone(*shape)) milestones.erase(shape->id);
    for (const auto& transition : shape->transitions) dead.push_back(transition.value);
    if (shape->frozen_twin != nullptr) dead.push_back(shape->frozen_twin);
  }
}

void leave_shape(Shape& shape) {
  if (!shape.stable) return;
  shape.stable = false;
  shape_was_left(shape.id);
}

Shape& instance_shape(Module& klass) {
  if (klass.instance_shape == nullptr) {
    // Instructions take `nil?` for granted until there is an object that lacks it.
    if (!inherits(klass, *classes.Kernel)) method_changed("nil?"_sym);
    const uint32_t expected = expected_ivar_count(klass);
    klass.instance_shape = &root_shape(klass, expected == 0 ? 2 : std::min(expected, kMostInlineSlots));
  }
  return *klass.instance_shape;
}

Object& allocate_object(const Shape& root) {
  const size_t bytes = sizeof(Object) + root.inline_capacity * sizeof(Value);
  auto& object = *static_cast<Object*>(heap::allocate(bytes, root.id, Kind::Object));
  object.overflow = nullptr;
  return object;
}

Object& allocate_object(Module& klass) { return allocate_object(instance_shape(klass)); }

}  // namespace rvm
