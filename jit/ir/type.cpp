#include "jit/ir/type.h"

#include "runtime/object/module.h"

namespace rvm::jit {
namespace {

struct FixedShape {
  ShapeId shape;
  Type type;
};

constexpr FixedShape kFixedShapes[] = {
    {RVM_SHAPE_FIXNUM, type::kFixnum}, {RVM_SHAPE_BIGNUM, type::kBignum}, {RVM_SHAPE_FLOAT, type::kFloat},
    {RVM_SHAPE_SYMBOL, type::kSymbol}, {RVM_SHAPE_NIL, type::kNil},       {RVM_SHAPE_TRUE, type::kTrue},
    {RVM_SHAPE_FALSE, type::kFalse},
};

}  // namespace

Type type_of(Value value) {
  if (value.is_unset()) return type::kUnset;
  if (value.is_float()) return value.is_flonum() ? type::kFlonum : type::kHeapFloat;
  return type_of_shape(value.shape_id());
}

Type type_of_shape(ShapeId shape) {
  for (const FixedShape& fixed : kFixedShapes) {
    if (fixed.shape == shape) return fixed.type;
  }
  if (shape == RVM_SHAPE_INTERNAL) return type::kObject;
  const Module& klass = *shape_table[shape]->klass;
  if (inherits(klass, *classes.Array)) return type::kArray;
  return inherits(klass, *classes.String) ? type::kString : type::kObject;
}

ShapeId shape_of_type(Type type) {
  for (const FixedShape& fixed : kFixedShapes) {
    if (type != 0 && is_within(type, fixed.type)) return fixed.shape;
  }
  return RVM_SHAPE_INTERNAL;
}

std::string describe(Type type) {
  // Unions come before their parts.
  constexpr std::pair<Type, const char*> kNames[] = {
      {type::kAny, "any"},         {type::kTruthy, "truthy"},
      {type::kHeap, "heap"},       {type::kFloat, "float"},
      {type::kBoolean, "boolean"}, {type::kNil, "nil"},
      {type::kFalse, "false"},     {type::kTrue, "true"},
      {type::kFixnum, "fixnum"},   {type::kFlonum, "flonum"},
      {type::kSymbol, "symbol"},   {type::kUnset, "unset"},
      {type::kBignum, "bignum"},   {type::kHeapFloat, "heap_float"},
      {type::kString, "string"},   {type::kArray, "array"},
      {type::kObject, "object"},
  };
  std::string text;
  for (const auto& [part, name] : kNames) {
    if (!is_within(part, type)) continue;
    text += text.empty() ? name : std::string("|") + name;
    type &= ~part;
  }
  return text.empty() ? "nothing" : text;
}

}  // namespace rvm::jit
