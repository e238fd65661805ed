// Defines the native methods and primitives that reach the operating system.
#include "runtime/core/boot.h"
#include "runtime/core/system/system.h"

namespace rvm {

void define_system_area() {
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
  define_file_status();
  define_file_names();
  define_file_matching();
  define_file_calls();
  define_directory_calls();
  define_glob();
  define_environment();
  define_process_calls();
  define_process_identity();
  define_spawning();
  define_io_buffer();
}

}  // namespace rvm
