#include "runtime/core/loading/loading_area.h"

#include "runtime/core/boot.h"

namespace rvm {

void define_loading_area() { define_features(); }

}  // namespace rvm
