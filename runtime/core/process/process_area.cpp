#include "runtime/core/process/process_area.h"

#include "runtime/core/boot.h"

namespace rvm {

void define_process_area() {
  define_environment();
  define_process_calls();
  define_process_identity();
  define_redirection();
  define_spawning();
}

}  // namespace rvm
