// The files that define the native half of Kernel, BasicObject and the exceptions.
//
// kernel_area.cpp calls each once, at boot, before any Ruby code runs.
#pragma once

namespace rvm {

void define_expression_primitives();
void define_objects();
void define_copying();
void define_exceptions();
void define_control();
void define_special_globals();

}  // namespace rvm
