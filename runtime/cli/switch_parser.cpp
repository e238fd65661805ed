// CLI11 matches names, takes values and lays out the help. What is here is the part of `ruby`'s grammar that no library
// has: clusters in which each letter takes its value in its own way (-0777p, -W0l), and `--disable-gems`.
#include "runtime/cli/switch_parser.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "runtime/cli/option_table.h"

namespace rvm {
namespace cli {
namespace {

enum class Outcome : uint8_t { Applied, Unknown, LacksValue };

// Whether the row could be the one that a word such as "-Ilib" or "--enable=gems" means.
bool may_match(const Option& row, std::string_view word) {
  return word.starts_with("--") ? !row.name.empty() && word.substr(2).starts_with(row.name) : word[1] == row.letter;
}

// Rows of the table as a CLI11 application. Building one of them all would take a tenth of the start-up, so each word
// gets its own.
class Grammar {
 public:
  using Action = std::function<void(const Section&, const Option&, std::string_view value)>;

  explicit Grammar(std::span<const Section> sections, std::string_view word = "", Action action = {})
      : action_(std::move(action)) {
    app_.set_help_flag();
    for (const Section& section : sections) {
      for (const Option& row : section.options) {
        if (word.empty() || may_match(row, word)) add(section, row);
      }
    }
  }

  bool wants_next_word(const std::string& word) const {
    const CLI::Option* option = app_.get_option_no_throw(word);
    return option != nullptr && option->get_expected_min() > 0;
  }

  Outcome parse(std::vector<std::string> words) {
    std::ranges::reverse(words);
    try {
      app_.parse(words);
      return Outcome::Applied;
    } catch (const CLI::ArgumentMismatch&) {
      return Outcome::LacksValue;
    } catch (const CLI::ParseError&) {
      return Outcome::Unknown;
    }
  }

  std::string help() const { return Layout().make_groups(&app_, CLI::AppFormatMode::Normal); }

 private:
  struct Layout : CLI::Formatter {
    std::string make_option(const CLI::Option* option, bool) const override {
      if (option->get_description().empty()) return "";
      return fmt::format("  {:<26} {}\n", option->get_option_text(), option->get_description());
    }
    std::string make_group(std::string title, bool, std::vector<const CLI::Option*> options) const override {
      std::string text = fmt::format("{}:\n", title);
      for (const CLI::Option* option : options) text += make_option(option, false);
      return text;
    }
  };

  void add(const Section& section, const Option& row) {
    std::string names = row.letter != 0 ? fmt::format("-{},", row.letter) : "";
    if (!row.name.empty()) names += fmt::format("--{}", row.name);
    const auto apply = [this, &section, &row](const CLI::results_t& values) {
      action_(section, row, values.back());
      return true;
    };
    app_.add_option(names, apply, std::string(row.help))
        ->expected(row.takes == Takes::Required ? 1 : 0, 1)
        ->group(std::string(section.title))
        ->option_text(spellings(section, row));
  }

  static std::string value_form(const Option& row, std::string_view joint) {
    if (row.value_help.empty()) return "";
    if (row.takes == Takes::Required) return fmt::format("{}{}", joint.empty() ? " " : joint, row.value_help);
    return fmt::format("[{}{}]", joint, row.value_help);
  }

  // The value is shown once, on the last spelling.
  static std::string spellings(const Section& section, const Option& row) {
    const std::string short_form = fmt::format("{}{}", section.short_prefix, row.letter);
    if (row.name.empty()) return short_form + value_form(row, "");
    const std::string long_form = fmt::format("{}{}{}", section.long_prefix, row.name, value_form(row, "="));
    return row.letter != 0 ? fmt::format("{}, {}", short_form, long_form) : long_form;
  }

  Action action_;
  CLI::App app_;
};

// How much of what follows a letter is its value.
size_t value_length(char letter, std::string_view rest) {
  for (const Section& section : ruby_sections()) {
    const auto row = std::ranges::find(section.options, letter, &Option::letter);
    if (row == section.options.end()) continue;
    switch (row->takes) {
      case Takes::Nothing: return 0;
      case Takes::Letter: return 1;
      case Takes::Octal: return std::min<size_t>(rest.find_first_not_of("01234567"), 3);
      case Takes::Level: return rest.starts_with(':') ? rest.size() : rest.find_first_of("01234567") == 0;
      case Takes::Attached:
      case Takes::Required: return rest.size();
    }
  }
  return 0;
}

class Reader {
 public:
  Reader(Options& options, Words words, std::string_view variable)
      : options_(options), words_(words), variable_(variable) {}

  Words read() {
    while (!words_.empty() && (options_.action == Action::Run || options_.action == Action::Compile)) {
      // The hyphen is optional in a variable: RUBYOPT=w.
      const bool hyphen = words_[0].starts_with('-');
      if (words_[0] == "-" || (!hyphen && variable_.empty())) break;

      typed_ = next_word();
      if (typed_ == "--") break;
      if (typed_.starts_with("--jit:")) {
        read_jit("--jit:", typed_.substr(6));
      } else if (typed_.starts_with("--")) {
        read_long();
      } else {
        read_cluster(typed_.substr(hyphen));
      }
    }
    return words_;
  }

 private:
  std::string_view next_word() { return std::exchange(words_, words_.subspan(1))[0]; }

  Grammar grammar_for(std::span<const Section> sections, std::string_view word) {
    return Grammar(sections, word, std::bind_front(&Reader::apply, this));
  }

  void apply(const Section& section, const Option& row, std::string_view value) {
    if (section.subject == Subject::Program && !variable_.empty()) {
      throw OptionError{fmt::format("invalid switch in {}: {}", variable_, spelling_)};
    }
    const bool is_for_jit = &section == jit_sections().data();
    if (row.takes == Takes::Nothing && !value.empty()) {
      if (!is_for_jit) reject(typed_);
      throw OptionError{fmt::format("{} takes no value", spelling_)};
    }
    if (is_for_jit) switch_jit(options_, true);
    row.apply({options_, spelling_, value});
    if (variable_.empty()) remember(section, row, value, is_for_jit || spelling_.starts_with("--"));
  }

  void remember(const Section& section, const Option& row, std::string_view value, bool has_equals_sign) {
    if (options_.action == Action::Exec && !program_switch_.empty())
      throw OptionError{fmt::format("{} cannot be used with --exec", program_switch_)};
    if (section.subject == Subject::Program) {
      if (row.letter != 'C' && row.letter != 'X') program_switch_ = spelling_;
      return;
    }
    const bool is_path =
        row.value_help == "DIR" || row.value_help == "FILE" || value.starts_with("./") || value.starts_with("../");
    options_.settings.push_back({has_equals_sign && !value.empty() ? spelling_ + "=" : spelling_, std::string(value),
                                 is_path && !value.empty(), section.subject == Subject::Speed});
  }

  // False if there is no such switch.
  bool read_switch(const std::string& word) {
    Grammar rules = grammar_for(ruby_sections(), word);
    std::vector<std::string> words = {word};
    if (rules.wants_next_word(word) && !words_.empty()) words.emplace_back(next_word());
    const Outcome outcome = rules.parse(std::move(words));
    if (outcome == Outcome::LacksValue) reject_missing_value();
    return outcome == Outcome::Applied;
  }

  void read_cluster(std::string_view rest) {
    while (!rest.empty()) {
      if (rest.starts_with("j:")) return read_jit("-j:", rest.substr(2));
      const char letter = rest[0];
      spelling_ = fmt::format("-{}", letter & 0x80 ? rest : rest.substr(0, 1));
      const std::string_view part = rest.substr(0, 1 + std::min(value_length(letter, rest.substr(1)), rest.size()));
      rest.remove_prefix(part.size());
      if (letter == '-' || !read_switch(fmt::format("-{}", part))) reject(spelling_);
    }
  }

  // Any hyphen in the name may stand for the equals sign, as in --disable-did-you-mean.
  void read_long() {
    size_t end = std::min(typed_.find('='), typed_.size());
    for (; end > 2; end = typed_.rfind('-', end - 1)) {
      spelling_ = typed_.substr(0, end);
      const std::string_view value = typed_.substr(std::min(end + 1, typed_.size()));
      if (end < typed_.size() && value.empty()) reject_missing_value();
      if (read_switch(value.empty() ? spelling_ : fmt::format("{}={}", spelling_, value))) return;
    }
    reject(typed_);
  }

  void read_jit(std::string_view prefix, std::string_view setting) {
    const std::string_view name = setting.substr(0, setting.find('='));
    const std::string_view value = setting.substr(std::min(name.size() + 1, setting.size()));
    spelling_ = fmt::format("{}{}", prefix, name);
    if (name.size() < setting.size() && value.empty()) reject_missing_value();
    const std::string word = name.size() == 1 ? fmt::format("-{}{}", name, value) : fmt::format("--{}", setting);
    const Outcome outcome = name.empty() ? Outcome::Unknown : grammar_for(jit_sections(), word).parse({word});
    if (outcome == Outcome::LacksValue) reject_missing_value();
    if (outcome == Outcome::Unknown) reject(fmt::format("{}{}", prefix, setting));
  }

  [[noreturn]] static void reject(std::string_view spelling) {
    throw OptionError{fmt::format("invalid option {}  (-h will show valid options)", spelling)};
  }

  [[noreturn]] void reject_missing_value() const {
    if (spelling_ == "-e") throw OptionError{"no code specified for -e"};
    throw OptionError{fmt::format("missing argument for {}", spelling_)};
  }

  Options& options_;
  Words words_;
  std::string_view variable_;
  std::string_view typed_;      // The word that is being read.
  std::string spelling_;        // The switch within it.
  std::string program_switch_;  // The last one that is about a program, which --exec has none of.
};

}  // namespace

Words read_switches(Options& options, Words words, std::string_view variable) {
  return Reader(options, words, variable).read();
}

}  // namespace cli

std::string help_text() {
  return fmt::format(
      "Usage: rvm [options] [--] [script] [arguments]\n       rvm [options] --exec command [arguments]\n"
      "       rvm [options] --compile=OUT script [arguments]\n\n{}\n{}",
      cli::Grammar(cli::ruby_sections()).help(), cli::Grammar(cli::jit_sections()).help());
}

}  // namespace rvm
