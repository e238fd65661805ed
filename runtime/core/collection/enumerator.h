// Making the Enumerator that an iterator returns when it has no block.
//
// Core Ruby files have these primitives:
//
//   enumerator(receiver, name, *arguments)                  of unknown size
//   sized_enumerator(receiver, name, *arguments)            as long as `receiver.size` says when asked
//   enumerator_with_size(receiver, name, size, *arguments)  `size` is a number, or is called with the arguments
//   make_enumerator(receiver, name, arguments, keywords, size)   an Array, a Hash or nil, and a size as above or nil
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

Value make_enumerator(Value receiver, Symbol name, Values arguments = {}, Value size = Value::nil());
Value make_sized_enumerator(Value receiver, Symbol name, Values arguments = {});

}  // namespace rvm
