// The versions of Unicode in which characters were assigned.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace rvm {

// The first and last code points of each run that had been assigned by this version, as "3.2". Empty if there is no
// such version.
std::vector<std::pair<uint32_t, uint32_t>> characters_of_age(std::string_view version);
bool is_assigned_by(uint32_t code, int tenfold_version);

}  // namespace rvm
