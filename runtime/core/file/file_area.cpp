#include "runtime/core/file/file_area.h"

#include "runtime/core/boot.h"

namespace rvm {

void define_file_area() {
  define_file_status();
  define_file_names();
  define_file_matching();
  define_file_calls();
  define_directory_calls();
  define_glob();
}

}  // namespace rvm
