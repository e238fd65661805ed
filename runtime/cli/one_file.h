// The command lines of `rvm --compile`, and of the executable that it writes.
#pragma once

#include "runtime/cli/options.h"

namespace rvm {

// Sets `error` if the other options do not go with --compile.
void check_compile_options(Options& options);
void compile_program(const Options& options);

// For a packed executable, all of whose arguments are the script's.
Options options_of_packed_program(int argc, const char* const* argv);
void start_packed_program();

}  // namespace rvm
