// The files that define the native half of Process and ENV.
//
// process_area.cpp calls each once, at boot, before any Ruby code runs.
#pragma once

namespace rvm {

void define_environment();
void define_process_calls();
void define_process_identity();
void define_redirection();
void define_spawning();

}  // namespace rvm
