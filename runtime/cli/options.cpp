// The order in which the sources of options override each other.
#include "runtime/cli/options.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "runtime/cli/option_table.h"
#include "runtime/cli/option_values.h"
#include "runtime/cli/switch_parser.h"

namespace rvm {
namespace {

using cli::kBlanks;
using cli::OptionError;
using cli::Words;

// A backslash makes the next character part of the word.
std::vector<std::string> split_escaped(std::string_view text) {
  std::vector<std::string> words(1);
  for (size_t index = 0; index < text.size(); ++index) {
    if (kBlanks.find(text[index]) != std::string_view::npos) {
      words.emplace_back();
      continue;
    }
    if (text[index] == '\\' && index + 1 < text.size()) ++index;
    words.back() += text[index];
  }
  std::erase(words, "");
  return words;
}

// Reads a source that outranks those already read: its paths and libraries go first, and its encodings replace
// theirs instead of conflicting with them.
Words read_overriding(Options& options, Words words, std::string_view variable = "") {
  const auto load_paths = std::exchange(options.load_paths, {});
  const auto libraries = std::exchange(options.libraries, {});
  const auto external = std::exchange(options.external_encoding, {});
  const auto internal = std::exchange(options.internal_encoding, {});

  const Words rest = cli::read_switches(options, words, variable);

  options.load_paths.insert(options.load_paths.end(), load_paths.begin(), load_paths.end());
  options.libraries.insert(options.libraries.end(), libraries.begin(), libraries.end());
  if (options.external_encoding.empty()) options.external_encoding = external;
  if (options.internal_encoding.empty()) options.internal_encoding = internal;
  return rest;
}

void record(Options& options, const OptionError& error) {
  options.error = error.message;
  std::ranges::replace(*options.error, '\n', ' ');
}

Options read_sources(Words words, std::string_view rubyopt, std::string_view rvmopt) {
  Options options;
  try {
    read_overriding(options, cli::split(rubyopt, kBlanks), "RUBYOPT");
    const std::vector<std::string> own_words = split_escaped(rvmopt);
    read_overriding(options, std::vector<std::string_view>(own_words.begin(), own_words.end()), "RVMOPT");
    Words rest = read_overriding(options, words);
    if (options.action == Action::Exec) {
      if (!rest.empty() && rest[0] == "--") rest = rest.subspan(1);
      if (rest.empty()) throw OptionError{"no command specified for --exec"};
    } else if (!options.inline_code && !rest.empty()) {
      options.script = rest[0];
      rest = rest.subspan(1);
    }
    options.arguments.assign(rest.begin(), rest.end());
  } catch (const OptionError& error) {
    record(options, error);
  }
  return options;
}

}  // namespace

Options parse_options(const std::vector<std::string_view>& words, std::string_view rubyopt, std::string_view rvmopt) {
  // The command line alone decides whether the variables are read at all.
  Options alone = read_sources(words, "", "");
  if (alone.error || alone.action != Action::Run) return alone;
  if (!alone.features.rubyopt) rubyopt = "";
  if (rubyopt.empty() && rvmopt.empty()) return alone;
  return read_sources(words, rubyopt, rvmopt);
}

Options parse_options(int argc, const char* const* argv) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
  };
  return parse_options({argv + std::min(argc, 1), argv + argc}, variable("RUBYOPT"), variable("RVMOPT"));
}

void apply_shebang(Options& options, std::string_view source) {
  if (!source.starts_with("#!")) return;
  const std::string_view line = source.substr(0, source.find('\n'));
  const size_t switches = line.find(" -", std::min(line.find("ruby"), line.find("rvm")));
  if (switches == std::string_view::npos) return;

  // An editor's mode line, such as -*- ruby -*-, may follow the switches.
  const std::string_view text = line.substr(switches, line.find(" -*-", switches) - switches);
  const bool jit_was_switched_off = options.jit_switched_off;
  try {
    cli::read_switches(options, cli::split(text, kBlanks));
  } catch (const OptionError& error) {
    record(options, error);
  }
  if (jit_was_switched_off) cli::switch_jit(options, false);
}

}  // namespace rvm
