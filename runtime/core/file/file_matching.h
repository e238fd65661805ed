// Matching file names against shell patterns.
#pragma once

#include <string>
#include <vector>

#include "runtime/object/symbol.h"

namespace rvm {

enum MatchFlag : uint8_t { kNoEscape = 1, kPathname = 2, kDotMatch = 4, kCaseFold = 8, kBraces = 16 };

bool matches_pattern(std::string_view pattern, std::string_view path, int flags, EncodingId encoding);
std::vector<std::string> expand_braces(const std::string& pattern, int flags);
// Where the pattern's first name ends: at a slash that is not within brackets. npos if it has only one.
size_t end_of_name(std::string_view pattern);

}  // namespace rvm
