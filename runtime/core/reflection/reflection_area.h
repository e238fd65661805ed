// The files that define the native half of Module, Class, Proc, Method, Binding and TracePoint.
//
// reflection_area.cpp calls each once, at boot, before any Ruby code runs.
#pragma once

namespace rvm {

void define_definition_primitives();
void define_classes();
void define_module_methods();
void define_module_constants();
void define_method_lists();
void define_refinements();
void define_procs();
void define_method_objects();
void define_bindings();
void define_evals();
void define_tracing();
void define_core_coverage();

}  // namespace rvm
