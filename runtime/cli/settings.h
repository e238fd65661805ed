// Putting the command line's settings into effect: globals, encodings, the load path and ARGV.
#pragma once

#include "runtime/cli/options.h"

namespace rvm {

void apply_settings(const Options& options);

}  // namespace rvm
