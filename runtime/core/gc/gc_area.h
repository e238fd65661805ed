// The files that define the native half of GC and ObjectSpace.
//
// gc_area.cpp calls each once, at boot, before any Ruby code runs.
#pragma once

namespace rvm {

void define_gc();
void define_object_space();

}  // namespace rvm
