// Ruby's switch grammar, and the order in which the sources of options override each other.
//
// Short switches cluster (-ne, -0777p, -W0l), and each takes its value in its own way, so the grammar is read
// here rather than by a general library.
#include "runtime/cli/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "runtime/cli/option_table.h"
#include "runtime/cli/option_values.h"

namespace rvm {
namespace {

using cli::Option;
using cli::OptionError;
using cli::Takes;
using Words = std::span<const std::string_view>;

constexpr std::string_view kBlanks = " \t\r\n\f\v";

[[noreturn]] void reject(std::string_view spelling) {
  throw OptionError{fmt::format("invalid option {}  (-h will show valid options)", spelling)};
}

[[noreturn]] void reject_missing_value(std::string_view spelling) {
  if (spelling == "-e") throw OptionError{"no code specified for -e"};
  throw OptionError{fmt::format("missing argument for {}", spelling)};
}

// How much of what follows a short switch is its value.
size_t value_length(Takes takes, std::string_view rest) {
  switch (takes) {
    case Takes::Nothing: return 0;
    case Takes::Letter: return 1;
    case Takes::Octal: return std::min<size_t>(rest.find_first_not_of("01234567"), 3);
    case Takes::Level: return rest.starts_with(':') ? rest.size() : rest.find_first_of("01234567") == 0;
    case Takes::Attached:
    case Takes::Required: break;
  }
  return rest.size();
}

// The words of one source of options. `variable` names it if it is an environment variable.
class SwitchReader {
 public:
  SwitchReader(Options& options, Words words, std::string_view variable = "")
      : options_(options), words_(words), variable_(variable) {}

  // Applies the leading switches and returns the words after them.
  Words read() {
    while (!words_.empty() && options_.action == Action::Run) {
      // The hyphen is optional in a variable: RUBYOPT=w.
      const bool hyphen = words_[0].starts_with('-');
      if (words_[0] == "-" || (!hyphen && variable_.empty())) break;
      const std::string_view word = next_word();
      if (word == "--") break;
      if (word.starts_with("-j:") || word.starts_with("--jit:")) {
        read_jit(word);
      } else if (word.starts_with("--")) {
        read_long(word);
      } else {
        read_cluster(word.substr(hyphen));
      }
    }
    return words_;
  }

 private:
  std::string_view next_word() {
    const std::string_view word = words_[0];
    words_ = words_.subspan(1);
    return word;
  }

  std::string_view next_value(std::string_view spelling) {
    if (words_.empty()) reject_missing_value(spelling);
    return next_word();
  }

  template <typename Predicate>
  const Option& find(std::string_view spelling, Predicate matches) const {
    for (const Option& option : cli::general_options()) {
      if (matches(option)) return option;
    }
    for (const Option& option : cli::program_options()) {
      if (!matches(option)) continue;
      if (variable_.empty()) return option;
      throw OptionError{fmt::format("invalid switch in {}: {}", variable_, spelling)};
    }
    reject(spelling);
  }

  void read_cluster(std::string_view rest) {
    while (!rest.empty()) {
      if (rest.starts_with("j:")) return read_jit(fmt::format("-{}", rest));
      const char letter = rest[0];
      const std::string spelling = fmt::format("-{}", letter & 0x80 ? rest : rest.substr(0, 1));
      const Option& option = find(spelling, [&](const Option& row) { return letter && row.letter == letter; });
      rest.remove_prefix(1);

      std::string_view value = rest.substr(0, value_length(option.takes, rest));
      rest.remove_prefix(value.size());
      if (value.empty() && option.takes == Takes::Required) value = next_value(spelling);
      option.apply({options_, spelling, value});
    }
  }

  // A hyphen may stand for the equals sign, as in --disable-gems.
  void read_long(std::string_view word) {
    const std::string_view text = word.substr(2);
    const Option& option = find(word, [&](const Option& row) {
      if (row.name.empty() || !text.starts_with(row.name)) return false;
      const std::string_view rest = text.substr(row.name.size());
      return rest.empty() || (row.takes != Takes::Nothing && (rest[0] == '=' || rest[0] == '-'));
    });
    const std::string_view spelling = word.substr(0, option.name.size() + 2);

    std::string_view value;
    if (word != spelling) {
      value = word.substr(spelling.size() + 1);
      if (value.empty()) reject_missing_value(spelling);
    } else if (option.takes == Takes::Required) {
      value = next_value(spelling);
    }
    option.apply({options_, spelling, value});
  }

  void read_jit(std::string_view word) {
    const std::string_view spelling = word.substr(0, word.find('='));
    const std::string_view name = spelling.substr(spelling.find(':') + 1);
    const auto rows = cli::jit_options();
    const auto option = std::ranges::find_if(
        rows, [&](const Option& row) { return name == row.name || (name.size() == 1 && name[0] == row.letter); });
    if (option == rows.end()) reject(word);

    const bool has_value = word != spelling;
    const std::string_view value = word.substr(spelling.size() + has_value);
    if (has_value && option->takes == Takes::Nothing) throw OptionError{fmt::format("{} takes no value", spelling)};
    if (value.empty() && (has_value || option->takes == Takes::Required)) reject_missing_value(spelling);
    cli::switch_jit(options_, true);
    option->apply({options_, spelling, value});
  }

  Options& options_;
  Words words_;
  std::string_view variable_;
};

// Reads a source that outranks those already read: its paths and libraries go first, and its encodings replace
// theirs instead of conflicting with them.
Words read_overriding(Options& options, Words words, std::string_view variable = "") {
  const auto load_paths = std::exchange(options.load_paths, {});
  const auto libraries = std::exchange(options.libraries, {});
  const auto external = std::exchange(options.external_encoding, {});
  const auto internal = std::exchange(options.internal_encoding, {});

  const Words rest = SwitchReader(options, words, variable).read();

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
    read_overriding(options, cli::split(rvmopt, kBlanks), "RVMOPT");
    Words rest = read_overriding(options, words);
    if (!options.inline_code && !rest.empty()) {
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
    SwitchReader(options, cli::split(text, kBlanks)).read();
  } catch (const OptionError& error) {
    record(options, error);
  }
  if (jit_was_switched_off) cli::switch_jit(options, false);
}

}  // namespace rvm
