// Identity, classes and type tests, and the fields of a Range.
#include "jit/builder/intrinsics.h"
#include "runtime/interp/call.h"
#include "runtime/object/module.h"
#include "runtime/object/range.h"

namespace rvm::jit {
namespace {

Node* same(PathBuilder& builder, Operands operands) {
  // Two Floats in the heap are compared by their value.
  const bool is_float = is_within(operands[0]->type, type::kFloat) || is_within(operands[1]->type, type::kFloat);
  if (is_float && (operands[0]->type & operands[1]->type & type::kHeapFloat) != 0) return nullptr;
  return box_truth(builder, builder.add(Op::Same, {operands[0], operands[1]}));
}

// Kernel#=== asks `==`, unless the two are the same.
Node* case_equal(PathBuilder& builder, Operands operands) {
  const ShapeId shape = builder.proven_shape(operands[0]);
  if (shape == RVM_SHAPE_INTERNAL || !builder.relies_on_builtin(shape, "=="_sym)) return nullptr;
  return find_method(*shape_table[shape]->klass, "=="_sym)->owner == classes.BasicObject ? same(builder, operands)
                                                                                         : nullptr;
}

template <Type kType>
Node* has_type(PathBuilder& builder, Operands operands) {
  return box_truth(builder, builder.is(operands[0], kType));
}

Type type_of_instances(const Module* klass) {
  const std::pair<const Module*, Type> known[] = {
      {classes.Integer, type::kInteger}, {classes.Float, type::kFloat},      {classes.Symbol, type::kSymbol},
      {classes.String, type::kString},   {classes.Array, type::kArray},      {classes.NilClass, type::kNil},
      {classes.TrueClass, type::kTrue},  {classes.FalseClass, type::kFalse},
  };
  for (const auto& [each, type] : known) {
    if (each == klass) return type;
  }
  return 0;
}

Node* is_instance(PathBuilder& builder, Node* value, Module& module) {
  if (const Type type = type_of_instances(&module); type != 0) return box_truth(builder, builder.is(value, type));
  const ShapeId shape = builder.proven_shape(value);
  if (shape == RVM_SHAPE_INTERNAL)
    return box_truth(builder, builder.add(Op::IsKindOf, {value, builder.constant(module)}));
  return builder.constant(Value::boolean(builder.learn(Question::Inherits, shape_table[shape]->klass, &module) != 0));
}

Node* is_kind_of(PathBuilder& builder, Operands operands) {
  Module* module = operands[1]->is_constant() ? operands[1]->value().try_as<Module>() : nullptr;
  return module != nullptr ? is_instance(builder, operands[0], *module) : nullptr;
}

Node* module_case_equal(PathBuilder& builder, Operands operands) {
  if (operands[0]->is_constant()) return is_instance(builder, operands[1], operands[0]->value().as<Module>());
  return box_truth(builder, builder.add(Op::IsKindOf, {operands[1], operands[0]}));
}

Node* class_of(PathBuilder& builder, Operands operands) {
  const ShapeId shape = builder.proven_shape(operands[0]);
  if (shape == RVM_SHAPE_INTERNAL) return builder.add(Op::ClassOf, {operands[0]});
  return builder.constant(builder.fetch(Question::RealClassOf, shape_table[shape]->klass));
}

Node* is_instance_of(PathBuilder& builder, Operands operands) {
  if (!operands[1]->is_constant() || !operands[1]->value().is<Module>()) return nullptr;
  return box_truth(builder, builder.add(Op::Same, {class_of(builder, operands), operands[1]}));
}

Node* responds_to(PathBuilder& builder, Operands operands) {
  const ShapeId shape = builder.proven_shape(operands[0]);
  const bool is_refined = !builder.frame->code->scope().refinements.is_nil();
  if (shape == RVM_SHAPE_INTERNAL || is_refined || !operands[1]->is_constant() || !operands[1]->is(type::kSymbol))
    return nullptr;
  const Symbol name = operands[1]->value().as_symbol();
  if (!builder.knowledge.is_settled(name)) return nullptr;
  const Method* method = builder.resolve(name, shape);
  const bool is_public = method != nullptr && method->visibility == Visibility::Public;
  const Method* hook = is_public ? nullptr : builder.resolve("respond_to_missing?"_sym, shape);
  const bool is_decided = hook == nullptr || (hook->builtin && hook->owner == classes.Kernel);
  return is_decided ? builder.constant(Value::boolean(is_public)) : nullptr;
}

Node* is_frozen(PathBuilder& builder, Operands operands) {
  const ShapeId shape = builder.proven_shape(operands[0]);
  return shape != RVM_SHAPE_INTERNAL ? builder.constant(Value::boolean(shape_table[shape]->frozen)) : nullptr;
}

Node* check_frozen(PathBuilder& builder, Operands operands) {
  const ShapeId likely = builder.likely_shape(operands[0]);
  return likely != RVM_SHAPE_INTERNAL && expect_unfrozen(builder, operands[0], likely) != nullptr ? builder.nil()
                                                                                                  : nullptr;
}

// Guards the likely shape, and answers from that.
template <class Question>
Node* ask_of_shape(PathBuilder& builder, Node* value, const Question& question) {
  const ShapeId shape = builder.likely_shape(value);
  if (shape == RVM_SHAPE_INTERNAL || !builder.may_guess(ExitReason::Argument)) return nullptr;
  builder.expect_shape(value, shape, ExitReason::Argument);
  return builder.constant(Value::boolean(question(shape)));
}

template <Module* BuiltinClasses::*kClass>
Node* is_builtin_kind(PathBuilder& builder, Operands operands) {
  Module& klass = *(classes.*kClass);
  Node* answer = ask_of_shape(builder, operands[0], [&](ShapeId shape) {
    return builder.learn(Question::Inherits, shape_table[shape]->klass, &klass) != 0;
  });
  return answer != nullptr ? answer : is_instance(builder, operands[0], klass);
}

Node* has_builtin_each(PathBuilder& builder, Operands operands) {
  return ask_of_shape(builder, operands[0],
                      [&](ShapeId shape) { return builder.relies_on_builtin(shape, "each"_sym); });
}

constexpr size_t word_of_range(size_t offset) { return kFirstSlot + offset / sizeof(Value); }

Value field_of_constant(PathBuilder& builder, Node* range, size_t offset) {
  builder.learn(Question::ShapeOf, range->value());
  return builder.fetch(Question::FieldOf, range->value(), word_of_range(offset));
}

template <size_t kOffset>
Node* range_field(PathBuilder& builder, Operands operands) {
  constexpr size_t kWord = word_of_range(kOffset);
  Node* range = operands[0];
  if (builder.likely_shape(range) != RVM_SHAPE_FROZEN_RANGE) return nullptr;
  if (range->is_constant()) return builder.constant(field_of_constant(builder, range, kOffset));
  return builder.load(builder.expect_shape(range, RVM_SHAPE_FROZEN_RANGE, ExitReason::Argument), kWord, kSlots);
}

// `when 1..9` and its like, for a fixnum.
Node* range_covers(PathBuilder& builder, Operands operands) {
  if (!operands[0]->is_constant() || builder.likely_shape(operands[0]) != RVM_SHAPE_FROZEN_RANGE) return nullptr;
  for (const size_t offset : {offsetof(RvmRange, begin), offsetof(RvmRange, end), offsetof(RvmRange, excludes_end)})
    field_of_constant(builder, operands[0], offset);
  const Range& range = operands[0]->value().as<Range>();
  if (!range.first().is_fixnum() || !range.last().is_fixnum() ||
      !builder.relies_on_builtin(RVM_SHAPE_FIXNUM, "<=>"_sym))
    return nullptr;
  Node* number = expect_integer(builder, operands[1]);
  if (number == nullptr) return nullptr;
  Node* is_above = builder.add(Op::Less, {builder.integer(range.first().as_fixnum() - 1), number});
  Node* is_below =
      builder.add(Op::Less, {number, builder.integer(range.last().as_fixnum() + (range.exclusive() ? 0 : 1))});
  return box_truth(builder, builder.add(Op::Both, {is_above, is_below}));
}

constexpr Intrinsic kIntrinsics[] = {
    {"BasicObject#== BasicObject#equal? Symbol#== Symbol#=== Module#== NilClass#=== same?", 2, same},
    {"Kernel#===", 2, case_equal},
    {"BasicObject#!", 1, has_type<type::kAny & ~type::kTruthy>},
    {"Kernel#nil? NilClass#nil?", 1, has_type<type::kNil>},
    {"Kernel#is_a? Kernel#kind_of? kind_of?", 2, is_kind_of},
    {"Module#===", 2, module_case_equal},
    {"Kernel#class class_of", 1, class_of},
    {"Kernel#frozen?", 1, is_frozen},
    {"Kernel#instance_of?", 2, is_instance_of},
    {"Kernel#respond_to?", 2, responds_to},
    {"object_class", 0, [](PathBuilder& builder, Operands) { return builder.constant(classes.Object); }},
    {"Kernel#itself Symbol#to_sym Symbol#intern", 1, [](PathBuilder&, Operands operands) { return operands[0]; }},
    {"BasicObject#initialize", 1, [](PathBuilder& builder, Operands) { return builder.nil(); }},
    {"check_frozen", 1, check_frozen},
    {"fixnum?", 1, has_type<type::kFixnum>},
    {"integer?", 1, has_type<type::kInteger>},
    {"float?", 1, has_type<type::kFloat>},
    {"symbol?", 1, has_type<type::kSymbol>},
    {"array?", 1, has_type<type::kArray>},
    {"string?", 1, has_type<type::kString>},
    {"range?", 1, is_builtin_kind<&BuiltinClasses::Range>},
    {"hash?", 1, is_builtin_kind<&BuiltinClasses::Hash>},
    {"builtin_each?", 1, has_builtin_each},
    {"Range#begin range_begin", 1, range_field<offsetof(RvmRange, begin)>},
    {"Range#end range_end", 1, range_field<offsetof(RvmRange, end)>},
    {"Range#exclude_end? range_excludes_end?", 1, range_field<offsetof(RvmRange, excludes_end)>},
    {"Range#=== Range#cover? Range#include? Range#member?", 2, range_covers},
};

}  // namespace

std::span<const Intrinsic> object_intrinsics() { return kIntrinsics; }

}  // namespace rvm::jit
