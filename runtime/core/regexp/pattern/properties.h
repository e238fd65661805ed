// What the named classes of characters hold in each encoding. Oniguruma supplies Unicode's tables.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/core/regexp/pattern/code_set.h"
#include "runtime/object/symbol.h"

namespace rvm::pattern {

bool is_bracket_name(std::string_view name);
const CodeSet& bracket_set(std::string_view name, EncodingId encoding);           // As in [[:alpha:]].
std::optional<CodeSet> property_set(std::string_view name, EncodingId encoding);  // As in \p{Alpha}.
CodeSet boundary_set(EncodingId encoding);                                        // What \b takes for parts of words.

}  // namespace rvm::pattern
