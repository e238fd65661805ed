#include "runtime/core/reflection/reflection_area.h"

#include "runtime/core/boot.h"

namespace rvm {

void define_reflection_area() {
  define_definition_primitives();
  define_classes();
  define_module_methods();
  define_module_constants();
  define_method_lists();
  define_refinements();
  define_procs();
  define_method_objects();
  define_bindings();
  define_evals();
  define_tracing();
  define_core_coverage();
}

}  // namespace rvm
