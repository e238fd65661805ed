// The identity of Floats, which may not depend on where compiled code boxes them.
//
// Equal numbers are one object, also those that lie in the heap. NaN equals nothing, so collections find one only by
// its identity: each operation that gives NaN puts a serial number in the payload. A payload that came from outside,
// through `unpack`, is left alone.
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

// The number as other programs are to see its bits.
double without_serial_number(double number);

// What `equal?` answers.
inline bool is_same_object(Value left, Value right) {
  return left == right ||
         (left.has_kind(Kind::Float) && right.has_kind(Kind::Float) && left.as_float() == right.as_float());
}

}  // namespace rvm
