#include "runtime/object/range.h"

#include "runtime/object/error.h"

namespace rvm {

void Range::check_ends(Value first, Value last) {
  if ((first.is_fixnum() && last.is_fixnum()) || first.is_nil() || last.is_nil()) return;
  if (call(first, "<=>"_sym, last).is_nil()) raise_error(classes.ArgumentError, "bad value for range");
}

Range& Range::make(Value first, Value last, bool exclusive) {
  check_ends(first, last);
  Range& range = allocate(RVM_SHAPE_FROZEN_RANGE);
  range.initialise(first, last, exclusive);
  return range;
}

}  // namespace rvm
