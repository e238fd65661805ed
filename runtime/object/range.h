// The storage of a Range.
//
// Its ends are set once, by whoever makes it, and never change.
#pragma once

#include "runtime/heap/object.h"

namespace rvm {

class Range : public HeapObject, public RvmObject, private RvmRange {
 public:
  static constexpr Kind kKind = Kind::Range;
  static constexpr const char* kName = "Range";

  // A frozen Range. Raises ArgumentError unless the ends can be compared, which may run Ruby code.
  static Range& make(Value first, Value last, bool exclusive);
  static void check_ends(Value first, Value last);
  static Range& allocate(ShapeId shape) {
    auto& range = *static_cast<Range*>(heap::allocate(sizeof(Range), shape, kKind));
    range.overflow = nullptr;
    range.begin = range.end = range.excludes_end = RVM_NIL;
    return range;
  }

  bool initialised() const { return excludes_end != RVM_NIL; }
  Value first() const { return Value::from_bits(begin); }
  Value last() const { return Value::from_bits(end); }
  bool exclusive() const { return excludes_end == RVM_TRUE; }

  void initialise(Value first, Value last, bool exclusive) {
    begin = first.bits();
    end = last.bits();
    excludes_end = rvm_boolean(exclusive);
    write_barrier(first);
    write_barrier(last);
  }
};

}  // namespace rvm
