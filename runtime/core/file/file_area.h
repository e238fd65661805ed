// The files that define the native half of File and Dir.
//
// file_area.cpp calls each once, at boot, before any Ruby code runs.
#pragma once

namespace rvm {

void define_file_status();
void define_file_names();
void define_file_matching();
void define_file_calls();
void define_directory_calls();
void define_glob();

}  // namespace rvm
