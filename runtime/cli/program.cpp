#include "gen/syntax/parse.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "gen/rtl/code.h"
#include "gen/syntax/parse.h"
#include "runtime/cli/exec.h"
#include "runtime/cli/one_file.h"
#include "runtime/cli/settings.h"
#include "runtime/core/boot.h"
#include "runtime/core/concurrency/blocking_calls.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/core/library.h"
#include "runtime/core/loading/features.h"
#include "runtime/core/loading/scripts.h"
#include "runtime/core/process/redirection.h"
#include "runtime/core/profiling/profiling.h"
#include "runtime/core/reflection/binding.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/execution.h"
#include "runtime/interp/globals.h"
#include "runtime/interp/unwind.h"
#include "runtime/packed/archive.h"

namespace rvm {
namespace {

// A mistake on the command line, which gets one line and no backtrace.
struct Refusal {
  std::string message;
  const char* kind;
};

struct MainSource {
  std::string path;
  std::string text = {};
  size_t start = 0;  // Past what -x skips.
  bool is_file = false;

  std::string_view program() const { return std::string_view(text).substr(start); }
};

void print(std::string_view text) { call(read_global(global_cell("$stdout"_sym)), "write"_sym, String::make(text)); }

void print_constant(Symbol name) {
  print(fmt::format("{}\n", get_constant(*classes.Object, name).as<String>().view()));
}

// Byte by byte, so that whatever follows an __END__ line is left for the program to read.
std::string read_standard_input() {
  std::string text;
  for (char byte = 0; read(STDIN_FILENO, &byte, 1) == 1;) {
    text += byte;
    const bool may_end = byte == '\n' && (text.ends_with("__END__\n") || text.ends_with("__END__\r\n"));
    if (may_end && syntax::parse(text)->data_offset) break;  // Within a string, it is only text.
  }
  return text;
}

MainSource read_main_source(const Options& options) {
  if (options.inline_code) return {"-e", *options.inline_code};
  if (!options.script || options.script->empty() || *options.script == "-") return {"-", read_standard_input()};
  std::string path = *options.script;
  if (options.search_path)
    path = call(internal_module("Switches"_sym), "search"_sym, String::make(path)).as<String>().view();
  std::optional<std::string> text = read_source_file(path);
  if (!text) throw Refusal{fmt::format("{} -- {}", std::strerror(errno), path), "LoadError"};
  return {path, std::move(*text), 0, true};
}

bool is_own_shebang(std::string_view line) {
  return line.starts_with("#!") && (line.find("ruby") != line.npos || line.find("rvm") != line.npos);
}

// Also done without -x if the first line is a shebang for some other program.
void skip_to_shebang(MainSource& source) {
  while (!is_own_shebang(source.program().substr(0, source.program().find('\n')))) {
    const size_t end = source.text.find('\n', source.start);
    if (end == std::string::npos) throw Refusal{"no Ruby script found in input", "LoadError"};
    source.start = end + 1;
  }
}

stack::CompileOptions compile_options(const Options& options, const MainSource& source) {
  stack::CompileOptions result;
  result.path = source.path;
  if (!source.is_file) result.encoding = encoding_name(locale_encoding());
  if (!options.source_encoding.empty()) result.encoding = options.source_encoding;
  result.loop_over_lines = options.loop_over_lines;
  result.print_lines = options.print_lines;
  result.split_lines = options.split_lines;
  result.chomp_lines = options.chomp_lines;
  return result;
}

// True if the program is not to be run.
bool print_stages(const Options& options, const MainSource& source, const Script& script) {
  syntax::ParseOptions parsing;
  parsing.name_groups = names_of_groups;
  if (options.dump.ast) print(syntax::dump(*syntax::parse(source.program(), parsing)->program));
  if (options.dump.stack) print(stack::disassemble(*script.code));
  if (options.dump.rtl) print(rtl::disassemble(*script.code));
  if (options.check_syntax) print("Syntax OK\n");
  return options.dump.ast || options.dump.stack || options.dump.rtl || options.check_syntax;
}

void change_directory(const Options& options) {
  for (const std::string& directory : options.directories) {
    if (chdir(directory.c_str()) != 0) throw Refusal{"Can't chdir to " + directory, "fatal"};
  }
}

MainSource find_program(Options& options) {
  change_directory(options);
  MainSource source = read_main_source(options);
  if (options.inline_code) return source;
  if (options.skip_to_shebang || source.text.starts_with("#!")) skip_to_shebang(source);
  apply_shebang(options, source.program());
  if (!options.error) prepare_profile(options);
  if (options.error) throw Refusal{*options.error, "RuntimeError"};
  return source;
}

// `bundle exec` puts Bundler's set-up in RUBYOPT, whose libraries come last. But the lockfile has to be known before a
// built-in library is chosen, and the RubyGems that knows of BUNDLER_SETUP runs it before any library at all.
void require_libraries(const Options& options) {
  std::vector<std::string> libraries = options.libraries;
  const auto setup =
      std::ranges::find_if(libraries, [](const std::string& name) { return name.ends_with("bundler/setup"); });
  const bool is_first = options.features.gems && getenv("BUNDLER_SETUP") != nullptr;
  if (setup != libraries.end() && getenv("BUNDLE_BIN_PATH") != nullptr)
    std::rotate(is_first ? libraries.begin() : std::find_if(libraries.begin(), setup, is_builtin_feature), setup,
                setup + 1);
  for (const std::string& library : libraries) call(main_object(), "require"_sym, make_external_string(library));
}

Value run_program(Options options) {
  if (options.action == Action::ShowCopyright) print_constant("RUBY_COPYRIGHT"_sym);
  if (options.action == Action::ShowVersion || options.print_version) print_constant("RUBY_DESCRIPTION"_sym);
  if (options.action == Action::Compile) {
    change_directory(options);
    compile_program(options);
  }
  if (options.action != Action::Run || (options.script_is_optional && !options.script && !options.inline_code))
    return {};

  const MainSource source = find_program(options);
  apply_settings(options);
  if (options.profile) profiling::start(*options.profile, frame_of_blocking_call);
  std::erase_if(options.settings, [](const Setting& setting) { return !setting.is_about_speed; });
  options_for_children = spell_for_children(options.settings);
  if (source.path.ends_with("extconf.rb")) call(internal_module("Identity"_sym), "assume"_sym);
  write_global(global_cell("$0"_sym), make_external_string(source.path));
  if (packed::is_running()) start_packed_program();
  require_libraries(options);

  CompileFindings findings;
  Script& script = compile_script(source.program(), compile_options(options, source), &findings);
  if (print_stages(options, source, script)) return {};
  if (source.is_file) script.absolute_path = real_path(source.path);
  if (findings.data_offset && !options.inline_code) {
    call(internal_module("Switches"_sym), "open_data"_sym, String::make(source.path),
         Value::fixnum(static_cast<long>(source.start + *findings.data_offset)), encoding_object(script.encoding));
  }
  set_main_script(script);
  announce_script(script, Value::nil());
  return run_file(script, make_internal<Scope>(*classes.Object, nullptr), main_object());
}

}  // namespace

int run_main_program(const Options& options) {
  Value result;
  try {
    result = protect([&] { return run_program(options); });
  } catch (const Refusal& refusal) {
    fmt::print(stderr, "rvm: {} ({})\n", refusal.message, refusal.kind);
    return 1;
  }
  const Value error =
      result.is_unwind() && pending_unwind.reason == Unwind::Reason::Raise ? pending_unwind.value : Value();
  const Value status = protect([&] { return call(internal_module("Shutdown"_sym), "finish"_sym, error); });
  if (status.is_fixnum()) return static_cast<int>(status.as_fixnum());
  // Even the report failed, so say what can be said without running Ruby code.
  for (const Value failure : {error, pending_unwind.value}) {
    const Value message = get_ivar(failure, "@__message"_sym);
    if (message.is<String>()) fmt::print(stderr, "rvm: {} ({})\n", message.as<String>().view(), class_name_of(failure));
  }
  return 1;
}

}  // namespace rvm
