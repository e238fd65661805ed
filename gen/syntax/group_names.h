// What the parser needs from the regexp engine, which lies above it: `/(?<name>.)/ =~ text` declares variables.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rvm::syntax {

// The names of a pattern's groups, each once. None if it is malformed.
using NameGroups = std::vector<std::string> (*)(std::string_view source, std::string_view encoding, bool is_extended);

}  // namespace rvm::syntax
