// What is known of a Ruby value: the set of kinds that it may be. These never change during a value's life, so unlike
// a shape, a type holds across calls.
#pragma once

#include <string>

#include "runtime/heap/value.h"

namespace rvm::jit {

using Type = uint16_t;

namespace type {

constexpr Type kNil = 1 << 0;
constexpr Type kFalse = 1 << 1;
constexpr Type kTrue = 1 << 2;
constexpr Type kFixnum = 1 << 3;
constexpr Type kFlonum = 1 << 4;
constexpr Type kSymbol = 1 << 5;
constexpr Type kUnset = 1 << 6;
constexpr Type kHeapFloat = 1 << 7;
constexpr Type kBignum = 1 << 8;
constexpr Type kString = 1 << 9;
constexpr Type kArray = 1 << 10;
constexpr Type kObject = 1 << 11;  // Anything else in the heap.

constexpr Type kAny = (1 << 12) - 1;
constexpr Type kBoolean = kFalse | kTrue;
constexpr Type kTruthy = kAny & ~(kNil | kFalse);
constexpr Type kFloat = kFlonum | kHeapFloat;
constexpr Type kInteger = kFixnum | kBignum;
constexpr Type kNumber = kInteger | kFloat;
constexpr Type kHeap = kHeapFloat | kBignum | kString | kArray | kObject;
constexpr Type kImmediate = kAny & ~kHeap;

}  // namespace type

constexpr bool is_within(Type narrow, Type wide) { return (narrow & ~wide) == 0; }

Type type_of(Value value);
Type type_of_shape(ShapeId shape);
// The one shape that all values of this type have, or RVM_SHAPE_INTERNAL.
ShapeId shape_of_type(Type type);
std::string describe(Type type);

}  // namespace rvm::jit
