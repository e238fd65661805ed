// Reading the values of options: numbers, lists, features, encodings. A bad value throws OptionError.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/cli/option_table.h"

namespace rvm::cli {

constexpr std::string_view kBlanks = " \t\r\n\f\v";

// The non-empty pieces of `text` between any of the separator characters.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

uint32_t number(const Use& use, uint32_t least, uint32_t most = INT32_MAX);

void add_load_paths(const Use& use);
void set_backtrace_limit(const Use& use);
void set_debug(const Use& use);
void set_dumps(const Use& use);
void set_encodings(const Use& use);
void set_external_encoding(Options& options, std::string_view name);
void set_internal_encoding(Options& options, std::string_view name);
void set_features(const Use& use, bool on);
void set_input_separator(const Use& use);
void set_source_encoding(const Use& use);
void set_warning_level(Options& options, int level);
void set_warnings(const Use& use);

}  // namespace rvm::cli
