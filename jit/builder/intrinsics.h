// Core methods and primitives that compile to a few nodes instead of a call.
//
// Each gives the result, or null if it cannot deal with these operands; it has then done nothing but add guards.
#pragma once

#include "jit/builder/objects.h"

namespace rvm::jit {

// A method's receiver, whose class has been checked, and its arguments; or a primitive's operands.
using Operands = std::span<Node* const>;

struct Intrinsic {
  const char* names;  // "Array#size Array#length", "Math.sqrt" for a singleton method, or a primitive's.
  size_t operand_count;
  Node* (*build)(PathBuilder& builder, Operands operands);
};

Node* build_intrinsic(PathBuilder& builder, const Method& method, Operands operands);
Node* build_primitive(PathBuilder& builder, Symbol name, Operands operands);
// `klass.new(arguments)` for a class whose `initialize` is built in.
Node* build_construction(PathBuilder& builder, Module& klass, const Method& initialize, Operands arguments,
                         std::span<const Symbol> keywords);

std::span<const Intrinsic> integer_intrinsics();
std::span<const Intrinsic> float_intrinsics();
std::span<const Intrinsic> array_intrinsics();
std::span<const Intrinsic> string_and_hash_intrinsics();
std::span<const Intrinsic> object_intrinsics();

// An operator with a Float on either side.
Node* build_float_operation(PathBuilder& builder, rtl::Operator operation, Operands operands);
Node* build_float_power(PathBuilder& builder, Operands operands);
Node* expect_integer(PathBuilder& builder, Node* value);  // Raw, or null.

}  // namespace rvm::jit
