// Reading the names of groups, and what refers to groups by name or number.
#pragma once

#include "runtime/core/regexp/pattern/reader.h"

namespace rvm::pattern {

// Each of these starts at the name's opening bracket or quote.
std::string read_group_name(Reader& reader);
Node& read_reference(Reader& reader);  // \k<name>
Node& read_call(Reader& reader);       // \g<name>

Node& numbered_reference(Reader& reader, int group);

}  // namespace rvm::pattern
