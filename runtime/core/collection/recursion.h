// Noticing that an operation such as `inspect` or `==` has come back to an object that it is still working on.
//
// Core Ruby files do the same with primitives; `other` may be left out:
//
//   return "[...]" unless Primitive.begin_visit(:inspect, self, other)
//   begin ... ensure Primitive.end_visit(:inspect, self, other) end
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

// Also checks the depth of the native stack.
class RecursionGuard {
 public:
  RecursionGuard(Symbol operation, Value object, Value other = Value::nil());
  RecursionGuard(const RecursionGuard&) = delete;
  RecursionGuard& operator=(const RecursionGuard&) = delete;
  ~RecursionGuard();

  bool recursive() const { return recursive_; }

 private:
  Symbol operation_;
  Value object_;
  Value other_;
  bool recursive_;
};

bool is_deep_in_visits();  // More are under way than ordinary data would explain.

}  // namespace rvm
