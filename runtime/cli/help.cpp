// The --help text, laid out from the option table.
#include <fmt/core.h>

#include "runtime/cli/option_table.h"

namespace rvm {
namespace {

using cli::Option;
using cli::Takes;

struct Section {
  std::string_view title;
  std::span<const Option> options;
  std::string_view short_prefix = "-";
  std::string_view long_prefix = "--";
};

std::string value_form(const Option& option, std::string_view joint) {
  if (option.value_help.empty()) return "";
  if (option.takes == Takes::Required) return fmt::format("{}{}", joint.empty() ? " " : joint, option.value_help);
  return fmt::format("[{}{}]", joint, option.value_help);
}

// The value is shown once, on the last spelling.
std::string spellings(const Section& section, const Option& option) {
  const std::string short_form = fmt::format("{}{}", section.short_prefix, option.letter);
  if (option.name.empty()) return short_form + value_form(option, "");
  const std::string long_form = fmt::format("{}{}{}", section.long_prefix, option.name, value_form(option, "="));
  return option.letter ? fmt::format("{}, {}", short_form, long_form) : long_form;
}

}  // namespace

std::string help_text() {
  const Section sections[] = {
      {"The program", cli::program_options()},
      {"Settings (also read from RUBYOPT and RVMOPT)", cli::general_options()},
      {"The JIT (each implies -j; -j:NAME is short for --jit:NAME)", cli::jit_options(), "-j:", "--jit:"},
  };
  std::string text = "Usage: rvm [options] [--] [script] [arguments]\n";
  for (const Section& section : sections) {
    text += fmt::format("\n{}:\n", section.title);
    for (const Option& option : section.options) {
      if (!option.help.empty()) text += fmt::format("  {:<26} {}\n", spellings(section, option), option.help);
    }
  }
  return text;
}

}  // namespace rvm
