// Writes a pattern in PCRE2's syntax, if it is one that PCRE2 matches exactly as the backtracker does.
#pragma once

#include "runtime/core/regexp/pattern/tree.h"

namespace rvm::pattern {

std::optional<std::string> spell_for_pcre(const Tree& tree);

}  // namespace rvm::pattern
