// Numbers shapes, and keeps `shape_table`.
//
// A number is never used again, so the table only grows; its dead parts are given back to the system.
#pragma once

#include "runtime/object/shape.h"

namespace rvm {

void add_to_shape_table(Shape& shape);  // Gives it its id.
void remove_from_shape_table(const Shape& shape);

}  // namespace rvm
