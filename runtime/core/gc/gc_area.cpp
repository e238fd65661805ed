#include "runtime/core/gc/gc_area.h"

#include "runtime/core/boot.h"

namespace rvm {

void define_gc_area() {
  define_gc();
  define_object_space();
}

}  // namespace rvm
