// Checks the promises that stack code makes to its consumers.
#pragma once

#include <string>

#include "gen/stack/code.h"

namespace rvm::stack {

// The first broken promise in a code or its children, or nothing.
std::string verify(const Code& code);

}  // namespace rvm::stack
