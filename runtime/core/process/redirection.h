// Making every Ruby below a process be rvm, however it is started.
//
// It takes only environment variables. LD_AUDIT has the dynamic loader run redirector.c in each new program, and that
// replaces a CRuby before any of it has run. LD_PRELOAD would do too, but scripts overwrite it, sanitizers refuse it,
// and it cannot name a path with a space.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace rvm {

// What those Rubies get after the options that RVMOPT already holds, written as that variable is.
extern std::string options_for_children;

// The names and values to add to the present environment.
std::vector<std::pair<std::string, std::string>> redirection_variables();

std::string own_executable();

}  // namespace rvm
