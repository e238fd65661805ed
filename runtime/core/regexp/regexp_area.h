// The files that define the native half of Regexp and MatchData.
//
// regexp_area.cpp calls each once, at boot, before any Ruby code runs.
#pragma once

namespace rvm {

void define_regexp();
void define_match_data();

}  // namespace rvm
