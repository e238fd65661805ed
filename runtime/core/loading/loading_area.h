// The files that define the native half of `require` and `load`.
//
// loading_area.cpp calls each once, at boot, before any Ruby code runs.
#pragma once

namespace rvm {

void define_features();

}  // namespace rvm
