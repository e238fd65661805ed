// `rvm --exec COMMAND`, and the options that the Rubies below a command inherit.
#pragma once

#include <string>
#include <vector>

#include "runtime/cli/options.h"

namespace rvm {

// The settings as the value of RVMOPT, with paths that hold in any folder.
std::string spell_for_children(const std::vector<Setting>& settings);

// Empties the file of --profile for this command's processes to add to, and makes its path absolute. If it cannot be
// written, that becomes the options' error.
void prepare_profile(Options& options);

// Becomes the command. If it cannot, it says why and returns the status that a shell would.
int exec_command(const Options& options);

}  // namespace rvm
