// Running the program that the command line names, once the core library is up.
#pragma once

#include "runtime/cli/options.h"

namespace rvm {

// Also prints the version or the copyright if that is all that was asked. Returns the exit status.
int run_main_program(const Options& options);

}  // namespace rvm
