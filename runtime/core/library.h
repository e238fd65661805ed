// What any part of the core library may use to look at the Ruby code that called it.
//
// The folders here depend one way: docs/architecture.md has their order.
#pragma once

#include "runtime/interp/activations.h"
#include "runtime/interp/code.h"
#include "runtime/interp/native.h"
#include "runtime/object/array.h"
#include "runtime/object/module_details.h"

namespace rvm {

// A module of the core library's own, such as RVM::Features.
Value internal_module(Symbol name);

// The variables of the Ruby code that called a method declared with Effects::CallerFrame.
Env& calling_env();

Symbol expect_name(Value name, Value receiver, std::string_view sigil);  // Of an instance or class variable.
Array& source_location(const Script& script, int line);

}  // namespace rvm
