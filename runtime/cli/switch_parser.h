// Reading switches with CLI11, which is given the rows of option_table.h. Only switch_parser.cpp sees that library.
#pragma once

#include <span>
#include <string_view>

#include "runtime/cli/options.h"

namespace rvm::cli {

using Words = std::span<const std::string_view>;

// Applies the leading switches and returns the words after them. `variable` names the words' source if that is an
// environment variable. Throws OptionError.
Words read_switches(Options& options, Words words, std::string_view variable = "");

}  // namespace rvm::cli
