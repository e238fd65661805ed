// Appending nodes, and the guards and assumptions that say what is known of a value.
#include <algorithm>

#include "jit/builder/path_builder.h"
#include "runtime/interp/basic_operators.h"
#include "runtime/interp/call.h"
#include "runtime/object/module.h"

namespace rvm::jit {
namespace {

// Shapes below this belong to values that have no header, or whose header never changes.
constexpr ShapeId kFirstChangeableShape = RVM_SHAPE_ARRAY;

}  // namespace

// Repeating a write does no harm if the object that it changes is made again too.
bool PathBuilder::is_invisible_write(const Node& node) const {
  if (node.op == Op::MakeEnv || path.checkpoint == nullptr) return true;
  const Node* target = node.inputs[0]->underlying();
  return !node.has(kCalls) && target->is_allocation() && target->id > path.checkpoint->id;
}

Node* PathBuilder::place(Node* node, ExitReason reason) {
  if (Node* folded = fold(function, node); folded != node || node->removed) return folded;
  if (node->has(kExits) && node->state == nullptr) node->state = path.checkpoint;
  node->reason = reason;
  node->block = path.block;
  path.block->nodes.push_back(node);
  ++placed_count_;
  if (node->has(kUnrepeatable) || (node->writes != 0 && !is_invisible_write(*node))) path.checkpoint = nullptr;
  return node;
}

Node* PathBuilder::add(Op op, std::vector<Node*> inputs, ExitReason reason) {
  return place(make(op, std::move(inputs)), reason);
}

Node* PathBuilder::constant(Value value) {
  if (value.is_heap()) keep_alive(value);
  if (value.is_symbol()) make_permanent(value.as_symbol());
  return function.constant(value);
}

Node* PathBuilder::load(Node* base, size_t word, Areas area, uint32_t key) {
  Node* node = make(Op::Load, {base});
  node->number = static_cast<int64_t>(word);
  node->reads = area;
  node->key = key;
  return place(node);
}

void PathBuilder::store(Node* base, size_t word, Node* value, Areas area, uint32_t key) {
  Node* node = make(Op::Store, {base, value});
  node->number = static_cast<int64_t>(word);
  node->writes = area;
  node->key = key;
  place(node);
}

Node* PathBuilder::is(Node* value, Type type) {
  Node* node = make(Op::Is, {value});
  node->key = type;
  return place(node);
}

bool PathBuilder::may_guess(ExitReason reason) const {
  constexpr unsigned kMostWidenings = 2;
  if (!request.speculates) return false;
  if (reason == ExitReason::Unreached && !request.skips_unreached_code) return false;
  return knowledge.failures_of(*origin_, reason) < (kind_of(reason) == ExitKind::Guessed ? 1 : kMostWidenings);
}

Node* PathBuilder::refine(Node* value, Node* condition, Type type, ExitReason reason, ShapeId shape) {
  Node* node = condition != nullptr ? make(Op::Checked, {value, condition}) : make(Op::Refine, {value});
  node->key = type;
  if (shape >= kFirstChangeableShape) {
    node->number = shape;
    node->permanent = assume_permanent(shape);
  }
  Node* refined = place(node, reason);
  // A constant says more as it is.
  if (value->is_constant()) refined = value;
  if (value->representation == Representation::Value) std::ranges::replace(path.registers, value, refined);
  if (shape >= kFirstChangeableShape) note_shape(value, shape, refined);
  return refined;
}

Node* PathBuilder::expect(Node* value, Type type, ExitReason reason) {
  if (value->is(type)) return value;
  if ((value->type & type) == 0 || !may_guess(reason)) return nullptr;
  return refine(value, is(value, type), type, reason);
}

uint64_t PathBuilder::learn(const Query& query) {
  const uint64_t answer = ask(query);
  if (!asked_.insert(query).second) return answer;
  unit.premises.push_back({query, answer});
  const QuestionInfo& info = info_of(query.question);
  for (size_t index = 0; index < query.operands.size(); ++index) {
    if (info.operands[index] == Sort::Object) keep_alive(Value::from_bits(query.operands[index]));
  }
  if (info.answer == Sort::Object) keep_alive(Value::from_bits(answer));
  return answer;
}

bool PathBuilder::relies_on(const Query& query) { return ask(query) != 0 && learn(query) != 0; }

Method* PathBuilder::resolve(Symbol name, ShapeId shape) {
  return fetch<Method*>(Question::MethodOf, shape_table[shape]->klass, name);
}

bool PathBuilder::relies_on_builtin(ShapeId shape, Symbol name) {
  const Method* method = resolve(name, shape);
  return method != nullptr && method->builtin;
}

bool PathBuilder::relies_on_plain_values_lacking(Symbol conversion) {
  return relies_on({Question::PlainValuesLack, {operand_word(conversion)}});
}

bool PathBuilder::assume_permanent(ShapeId shape) {
  // Any program may freeze a literal, and should not lose its code for that.
  return shape >= RVM_FIXED_SHAPES && request.speculates && relies_on({Question::IsStable, {shape}});
}

ShapeId PathBuilder::likely_shape(Node* value) const {
  if (const ShapeId shape = shape_of_type(value->type); shape != RVM_SHAPE_INTERNAL) return shape;
  const auto known = std::ranges::find(path.shapes, value->underlying(), &KnownShape::object);
  if (known != path.shapes.end()) return known->shape;
  return value->op == Op::Constant ? value->value().shape_id() : ShapeId{RVM_SHAPE_INTERNAL};
}

ShapeId PathBuilder::proven_shape(Node* value) const {
  const auto known = std::ranges::find(path.shapes, value->underlying(), &KnownShape::object);
  return known != path.shapes.end() && known->witness != nullptr ? known->shape : shape_of_type(value->type);
}

Node* PathBuilder::has_shape(Node* value, ShapeId shape) {
  if (shape < kFirstChangeableShape) return is(value, type_of_shape(shape));
  keep_alive(shape_table[shape]->klass);
  if ((value->type & type_of_shape(shape)) == 0) return function.truth(false);
  const auto known = std::ranges::find(path.shapes, value->underlying(), &KnownShape::object);
  if (known != path.shapes.end() && known->witness != nullptr) return function.truth(known->shape == shape);
  const bool permanent = assume_permanent(shape);
  if (permanent && value->op == Op::Constant && value->value().shape_id() == shape) {
    learn(Question::ShapeOf, value->value());
    return function.truth(true);
  }
  Node* actual = make(Op::LoadShape, {value});
  actual->permanent = permanent;
  return add(Op::Equal, {place(actual), function.shape(shape)});
}

Node* PathBuilder::expect_shape(Node* value, ShapeId shape, ExitReason reason) {
  const auto known = std::ranges::find(path.shapes, value->underlying(), &KnownShape::object);
  if (known != path.shapes.end() && known->witness != nullptr && known->shape == shape) return known->witness;
  return refine(value, has_shape(value, shape), type_of_shape(shape), reason, shape);
}

void PathBuilder::note_shape(Node* object, ShapeId shape, Node* witness) {
  constexpr size_t kMostKnownShapes = 48;
  std::erase_if(path.shapes, [&](const KnownShape& known) { return known.object == object->underlying(); });
  if (path.shapes.size() == kMostKnownShapes) path.shapes.erase(path.shapes.begin());
  path.shapes.push_back({object->underlying(), shape, witness});
}

// An Array is likely to stay a plain one, but an object is likely to have been given more variables.
void PathBuilder::forget_changeable_shapes() {
  std::erase_if(path.shapes, [&](KnownShape& known) {
    if (assume_permanent(known.shape)) return false;
    known.witness = nullptr;
    return known.shape >= RVM_FIXED_SHAPES && known.object->op == Op::NewObject;
  });
}

}  // namespace rvm::jit
