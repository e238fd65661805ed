// What the command line, RUBYOPT, RVMOPT and a shebang line ask for, as plain data.
//
// Parsing prints nothing and touches no file: acting on the options is the caller's job.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jit/options.h"

namespace rvm {

enum class Action { Run, Exec, Compile, ShowHelp, ShowVersion, ShowCopyright };
// It takes the place of running a program. Options that follow still count, since one may name the store.
enum class StoreCommand { None, Show, Clear };

// An option of the command line that RVMOPT could hold too.
struct Setting {
  std::string start;  // The word up to the value, such as "-I" or "--enable=".
  std::string value;
  bool is_path = false;
  bool is_about_speed = false;  // It does not change what a program does.
};

struct DumpOptions {
  bool ast = false;
  bool stack = false;
  bool rtl = false;
  bool ir = false;
  bool c = false;
};

// Switched by --enable and --disable.
struct Features {
  bool gems = true;
  bool did_you_mean = true;
  bool error_highlight = true;
  bool syntax_suggest = true;
  bool rubyopt = true;
  std::optional<bool> frozen_string_literal;  // Empty means chilled literals.
};

// The initial values of Warning[category].
struct WarningCategories {
  bool deprecated = false;
  bool experimental = true;
  bool performance = false;
  bool strict_unused_block = false;
};

struct Options {
  Action action = Action::Run;
  StoreCommand store_command = StoreCommand::None;

  // The program: `inline_code` if there is any, else `script`, else standard input (also named by "-").
  std::optional<std::string> inline_code;  // Every -e, each followed by a newline.
  std::optional<std::string> script;
  std::vector<std::string> arguments;  // ARGV, or the command of --exec.
  bool script_is_optional = false;     // -v and --verbose: with no program, exit instead of reading standard input.
  bool print_version = false;          // -v
  bool check_syntax = false;           // -c
  bool search_path = false;            // -S
  bool skip_to_shebang = false;        // -x
  bool switch_globals = false;         // -s

  std::string executable;             // What --compile writes.
  std::vector<std::string> includes;  // Its patterns for data files.

  std::vector<std::string> directories;  // -C, -X and -x: change to each in turn.
  std::vector<std::string> load_paths;   // -I, in $LOAD_PATH order and not yet expanded.
  std::vector<std::string> libraries;    // -r, in loading order.

  // Line processing. An empty separator is nil.
  bool loop_over_lines = false;                       // -n or -p
  bool print_lines = false;                           // -p
  bool split_lines = false;                           // -a
  bool chomp_lines = false;                           // -l
  std::optional<std::string> field_pattern;           // $; as the source of a Regexp.
  std::optional<std::string> input_separator = "\n";  // $/
  std::optional<std::string> output_separator;        // The output record separator.
  std::optional<std::string> in_place_extension;      // -i

  // Encoding names, not yet looked up. Empty means not given.
  std::string external_encoding;
  std::string internal_encoding;
  std::string source_encoding;  // -K. It is also the external encoding if that is not given.

  int warning_level = 1;  // $VERBOSE is nil, false or true for 0, 1 and 2.
  WarningCategories warning_categories;
  bool debug = false;
  bool debug_frozen_string_literal = false;
  std::optional<uint32_t> backtrace_limit;
  Features features;

  DumpOptions dump;
  std::optional<std::string> profile;  // The file for the report, or empty for standard error.
  bool joins_profile = false;          // Another process of the same command has started that file.
  bool gc_log = false;
  bool gc_stress = false;
  std::optional<uint32_t> gc_stress_interval;
  JitOptions jit;
  bool jit_switched_off = false;  // By name, so that a shebang line does not switch it on again.

  std::vector<Setting> settings;

  // One line each, for the caller to print as "rvm: warning: TEXT" and "rvm: TEXT (RuntimeError)".
  std::vector<std::string> warnings;
  std::optional<std::string> error;
};

// `words` is argv without the program's name; the other two are the variables' values.
Options parse_options(const std::vector<std::string_view>& words, std::string_view rubyopt, std::string_view rvmopt);

// Reads the two variables from the environment.
Options parse_options(int argc, const char* const* argv);

// Adds the options on a script's first line, if that is a shebang line naming ruby or rvm.
void apply_shebang(Options& options, std::string_view source);

std::string help_text();

}  // namespace rvm
