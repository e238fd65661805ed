#include "runtime/core/io/io_area.h"

#include "runtime/core/boot.h"

namespace rvm {

void define_io_area() {
  define_errno();
  define_open_streams();
  define_io_opening();
  define_io_state();
  define_io_encoding();
  define_io_readiness();
  define_io_writing();
  define_io_reading();
  define_io_lines();
  define_standard_streams();
  define_whole_files();
  define_io_buffer();
}

}  // namespace rvm
