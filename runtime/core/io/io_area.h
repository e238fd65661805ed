// The files that define the native half of IO and the standard streams.
//
// io_area.cpp calls each once, at boot, before any Ruby code runs.
#pragma once

namespace rvm {

void define_errno();
void define_open_streams();
void define_io_opening();
void define_io_state();
void define_io_encoding();
void define_io_readiness();
void define_io_writing();
void define_io_reading();
void define_io_lines();
void define_standard_streams();
void define_whole_files();
void define_io_buffer();

}  // namespace rvm
