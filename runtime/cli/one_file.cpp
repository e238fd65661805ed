#include "runtime/cli/one_file.h"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "runtime/cli/option_values.h"
#include "runtime/core/boot.h"
#include "runtime/core/library.h"
#include "runtime/interp/globals.h"
#include "runtime/packed/archive.h"
#include "runtime/packer/packer.h"

namespace rvm {
namespace {

// The rest name things on this machine, or are for the packer to act on.
bool is_kept(const Setting& setting) {
  const std::string& start = setting.start;
  const bool is_plain_jit = start == "-j" || start == "--jit";
  return !setting.is_path && !is_plain_jit && !start.ends_with(":train") && start != "-r" && start != "--profile";
}

std::vector<std::string> kept_settings(const Options& options) {
  std::vector<std::string> words;
  if (options.jit.enabled) words.emplace_back("-j");
  for (const Setting& setting : options.settings) {
    if (is_kept(setting)) words.push_back(setting.start + setting.value);
  }
  return words;
}

bool is_about_speed(std::string_view word) {
  return word.starts_with("-j") || word.starts_with("--jit") || word.starts_with("--profile");
}

}  // namespace

void check_compile_options(Options& options) {
  const bool has_script = options.script && !options.script->empty() && *options.script != "-";
  const bool has_program_switch = options.loop_over_lines || options.split_lines || options.chomp_lines ||
                                  options.switch_globals || options.skip_to_shebang || options.check_syntax ||
                                  options.in_place_extension || options.field_pattern ||
                                  options.input_separator != "\n";
  if (options.action != Action::Compile) {
    if (!options.includes.empty()) options.error = "--include can only be used with --compile";
  } else if (!has_script || options.inline_code) {
    options.error = "--compile needs a script, as in: rvm --compile=OUT script.rb";
  } else if (has_program_switch) {
    options.error = "--compile takes switches such as -n, -s and -0 only from the script's #! line";
  }
}

void compile_program(const Options& options) {
  std::string script = *options.script;
  if (options.search_path)
    script = call(internal_module("Switches"_sym), "search"_sym, String::make(script)).as<String>().view();
  write_global(global_cell("$0"_sym), String::make(script));
  call(internal_module("Preloaded"_sym), "enable_gems"_sym);
  packer::pack({options.executable, script, options.arguments, options.includes, options.load_paths, options.libraries,
                kept_settings(options), options.jit});
}

Options options_of_packed_program(int argc, const char* const* argv) {
  const std::string command = *packed::read_entry(packed::kCommandEntry);
  std::vector<std::string_view> words = cli::split(command, std::string(1, '\0'));
  std::vector<std::string_view> given = cli::split(std::getenv("RVMOPT") ?: "", cli::kBlanks);
  std::erase_if(given, std::not_fn(is_about_speed));
  words.insert(words.end() - 1, given.begin(), given.end());
  Options options = parse_options(words, "", "");
  options.arguments.assign(argv + std::min(argc, 1), argv + argc);
  return options;
}

void start_packed_program() {
  load_embedded("core/loading/packed.rb");
  const std::string manifest = *packed::read_entry(packed::kManifestEntry);
  call(internal_module("Packed"_sym), "start"_sym, String::make(manifest, EncodingId::Binary));
}

}  // namespace rvm
