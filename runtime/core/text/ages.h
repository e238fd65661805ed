// \p{Age=...}, which Oniguruma lacks.
#pragma once

#include <string>
#include <string_view>

namespace rvm {

// The inside of a character class for all that Unicode had assigned by this version, as "3.2", or for all the rest.
// Empty if there is no such version.
std::string characters_of_age(std::string_view version, bool negated);

}  // namespace rvm
