// Defines the native methods and primitives that reach the operating system.
#include "runtime/core/boot.h"
#include "runtime/core/system/system.h"

namespace rvm {

void define_system_area() {
  define_errno();
  define_io_state();
  define_io_writing();
  define_io_reading();
  define_io_lines();
  define_file_names();
  define_file_matching();
  define_file_calls();
  define_directory_calls();
  define_process_calls();
  define_process_identity();
  define_spawning();
  define_memory_maps();
}

}  // namespace rvm
