// Giving the numbers of the C library's headers their own names in Ruby.
#pragma once

#include "runtime/interp/native.h"

namespace rvm {

struct NamedConstant {
  const char* name;
  long number;
};

#define NAMED(constant) (NamedConstant{#constant, constant})

inline void define_constants(ClassBuilder& module, std::span<const NamedConstant> constants) {
  for (const NamedConstant& constant : constants) module.constant(constant.name, Value::integer(constant.number));
}

}  // namespace rvm
