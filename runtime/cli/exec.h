// `rvm --exec COMMAND`, and the options that the Rubies below a command inherit.
#pragma once

#include <string>
#include <vector>

#include "runtime/cli/options.h"

namespace rvm {

// The settings as the value of RVMOPT, with paths that hold in any folder.
std::string spell_for_children(const std::vector<Setting>& settings);

// Becomes the command. If it cannot, it says why and returns the status that a shell would.
int exec_command(const Options& options);

}  // namespace rvm
