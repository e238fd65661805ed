// Finding the expression that a frame of a backtrace was at. Nothing is kept for this until it is asked.
#pragma once

#include "runtime/interp/backtrace.h"

namespace rvm {

// [the file's text, name, arguments, operation], each part being [begin, end] in bytes.
// Null if the code has no file, or the file no longer compiles to that code.
Array* find_spot(const BacktraceFrame& frame);

}  // namespace rvm
