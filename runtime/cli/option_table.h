// The form of an option's definition. The parser and the help text both read these rows.
//
// A row's effect only changes Options. Adding a row is all that a new option needs, with its line in docs/options.md.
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

enum class Subject : uint8_t {
  Program,    // What runs. Such options are refused in variables, as CRuby refuses them in RUBYOPT.
  Behaviour,  // How it runs.
  Speed,      // Nothing that the program can see, so the Rubies below `rvm -S` get them too.
};

// Rows that are listed together in the help.
struct Section {
  std::string_view title;
  std::span<const Option> options;
  Subject subject;
  std::string_view short_prefix = "-";
  std::string_view long_prefix = "--";
};

std::span<const Section> ruby_sections();
std::span<const Section> jit_sections();  // Their letters mean other things than Ruby's.

void switch_jit(Options& options, bool on);

}  // namespace rvm::cli
