// The form of an option's definition. The parser and the help text both read these rows.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "runtime/cli/options.h"

namespace rvm::cli {

// Thrown while parsing, and handed to the caller as Options::error.
struct OptionError {
  std::string message;
};

// Where an option's value is written.
enum class Takes {
  Nothing,
  Attached,  // Optionally, in the same word: -i.bak, --gc-stress=9.
  Required,  // In the same word or, except for a JIT option, the next: -Ilib, -I lib, --enable=gems.
  Letter,    // Optionally, one character; the cluster goes on: -Ku.
  Octal,     // Up to three octal digits; the cluster goes on: -0777.
  Level,     // One digit, after which the cluster goes on, or a colon and the rest of the word: -W0, -W:deprecated.
};

// One use of an option.
struct Use {
  Options& options;
  std::string_view spelling;  // As it was typed, for messages.
  std::string_view value;
};

struct Option {
  char letter;            // Zero if there is no short form.
  std::string_view name;  // Empty if there is no long form.
  Takes takes;
  std::string_view value_help;
  std::string_view help;  // Empty for an option that is accepted but not advertised.
  void (*apply)(const Use&);
};

// Those that choose the program or change what it means; CRuby refuses them in RUBYOPT.
std::span<const Option> program_options();
// Those allowed anywhere.
std::span<const Option> general_options();
// Those written after `-j:` or `--jit:`.
std::span<const Option> jit_options();

void switch_jit(Options& options, bool on);

}  // namespace rvm::cli
