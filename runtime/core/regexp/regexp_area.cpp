#include "runtime/core/regexp/regexp_area.h"

#include "runtime/core/boot.h"

namespace rvm {

void define_regexp_area() {
  define_regexp();
  define_match_data();
}

}  // namespace rvm
