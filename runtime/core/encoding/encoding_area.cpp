#include "runtime/core/encoding/encoding_area.h"

#include "runtime/core/boot.h"
#include "runtime/interp/native.h"

namespace rvm {

void define_encoding_area() {
  ClassBuilder string(classes.String);
  define_encoding();
  define_string_inspection(string);
  define_string_scrubbing(string);
  define_string_encoding(string);
  define_converter();
}

}  // namespace rvm
