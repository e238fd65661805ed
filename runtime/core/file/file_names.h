// The folder that relative names start from.
#pragma once

#include <string>

namespace rvm {

std::string current_directory();  // Raises if it has been removed.

}  // namespace rvm
