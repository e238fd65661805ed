// Every option, defined once: its spellings, its value, its line of help and its effect.
#include "runtime/cli/option_table.h"

#include "runtime/cli/option_values.h"

namespace rvm::cli {
namespace {

constexpr uint32_t kMostThreads = 64;

template <bool Options::*Flag>
void set(const Use& use) {
  use.options.*Flag = true;
}

template <Action Chosen>
void choose(const Use& use) {
  use.options.action = Chosen;
}

template <bool JitOptions::*Flag, bool On = true>
void set_jit(const Use& use) {
  use.options.jit.*Flag = On;
}

template <JitOptions::Number JitOptions::*Field, uint32_t Least, uint32_t Most = INT32_MAX>
void set_jit_number(const Use& use) {
  use.options.jit.*Field = number(use, Least, Most);
}

void act_on_store(const Use& use) {
  if (!use.value.empty() && use.value != "clear")
    throw OptionError{"--store takes only `clear`; to choose a folder, use -j:store=DIR"};
  use.options.store_command = use.value.empty() ? StoreCommand::Show : StoreCommand::Clear;
}

void enable_jit(const Use& use) { switch_jit(use.options, true); }
void add_directory(const Use& use) { use.options.directories.emplace_back(use.value); }
void ignore(const Use&) {}

void be_verbose(const Use& use) {
  use.options.script_is_optional = true;
  set_warning_level(use.options, 2);
}

template <bool Joins>
void set_profile(const Use& use) {
  if (!use.value.empty() && !use.value.ends_with(".html") && !use.value.ends_with(".json"))
    throw OptionError{"invalid value for --profile: '" + std::string(use.value) +
                      "' (expected FILE.html or FILE.json)"};
  use.options.profile = use.value;
  use.options.joins_profile = Joins;
  use.options.jit.maps_code = true;
}

constexpr Option kProgramOptions[] = {
    {'e', "", Takes::Required, "CODE", "Run this line of code instead of a script; may be repeated",
     [](const Use& use) {
       std::optional<std::string>& code = use.options.inline_code;
       if (!code) code.emplace();
       code->append(use.value).push_back('\n');
     }},
    {'c', "", Takes::Nothing, "", "Check the syntax and stop", set<&Options::check_syntax>},
    {'n', "", Takes::Nothing, "", "Run the program once for each line of input", set<&Options::loop_over_lines>},
    {'p', "", Takes::Nothing, "", "As -n, and print $_ after each line",
     [](const Use& use) { use.options.loop_over_lines = use.options.print_lines = true; }},
    {'a', "", Takes::Nothing, "", "With -n or -p, split each line into $F", set<&Options::split_lines>},
    {'F', "", Takes::Attached, "PATTERN", "Split fields at this pattern ($;)",
     [](const Use& use) {
       if (!use.value.empty()) use.options.field_pattern = use.value;
     }},
    {'l', "", Takes::Nothing, "", "Chomp each line read, and end each print with $/",
     [](const Use& use) {
       use.options.chomp_lines = true;
       use.options.output_separator = use.options.input_separator;
     }},
    {'0', "", Takes::Octal, "OCTAL", "End input lines at this byte; -00 reads paragraphs, -0777 whole files",
     set_input_separator},
    {'i', "", Takes::Attached, "SUFFIX", "Edit ARGF's files in place, keeping backups if given a suffix",
     [](const Use& use) { use.options.in_place_extension = use.value; }},
    {'s', "", Takes::Nothing, "", "Turn switches after the script into global variables",
     set<&Options::switch_globals>},
    {'S', "", Takes::Nothing, "", "Look for the script on RUBYPATH and PATH", set<&Options::search_path>},
    {0, "exec", Takes::Nothing, "", "Run the command that follows, with rvm as every Ruby below it",
     choose<Action::Exec>},
    {0, "compile", Takes::Required, "OUT", "Write the script and all that it needs as one executable",
     [](const Use& use) {
       use.options.action = Action::Compile;
       use.options.executable = use.value;
     }},
    {0, "include", Takes::Required, "GLOB", "With --compile, add these data files; may be repeated",
     [](const Use& use) { use.options.includes.emplace_back(use.value); }},
    {'x', "", Takes::Attached, "DIR", "Skip the text before the #!ruby line, and change to DIR",
     [](const Use& use) {
       use.options.skip_to_shebang = true;
       if (!use.value.empty()) add_directory(use);
     }},
    {'C', "", Takes::Required, "DIR", "Change to this folder first", add_directory},
    {'X', "", Takes::Required, "DIR", "The same as -C", add_directory},
    {'y', "yydebug", Takes::Nothing, "", "", ignore},
    {0, "store", Takes::Attached, "clear", "Say where the JIT's store is and what it holds, or empty it", act_on_store},
    {0, "copyright", Takes::Nothing, "", "Print the copyright notice", choose<Action::ShowCopyright>},
    {0, "version", Takes::Nothing, "", "Print the version", choose<Action::ShowVersion>},
    {'h', "help", Takes::Nothing, "", "Print this text", choose<Action::ShowHelp>},
};

constexpr Option kGeneralOptions[] = {
    {'I', "", Takes::Required, "DIR", "Put this folder at the front of $LOAD_PATH", add_load_paths},
    {'r', "", Takes::Required, "LIBRARY", "Require this library first",
     [](const Use& use) { use.options.libraries.emplace_back(use.value); }},
    {'v', "", Takes::Nothing, "", "Print the version, then as --verbose",
     [](const Use& use) {
       use.options.print_version = true;
       be_verbose(use);
     }},
    {0, "verbose", Takes::Nothing, "", "As -w, but read no program from standard input", be_verbose},
    {'w', "", Takes::Nothing, "", "Show all warnings", [](const Use& use) { set_warning_level(use.options, 2); }},
    {'W', "", Takes::Level, "LEVEL|:CATEGORY", "Warning level 0, 1 or 2, or a category such as :no-deprecated",
     set_warnings},
    {'d', "", Takes::Nothing, "", "Set $DEBUG and $VERBOSE", set_debug},
    {0, "debug", Takes::Attached, "FEATURE", "As -d; with frozen-string-literal, name a literal's origin", set_debug},
    {'E', "encoding", Takes::Required, "EX[:IN]", "Default external and internal encodings", set_encodings},
    {0, "external-encoding", Takes::Required, "NAME", "Default external encoding",
     [](const Use& use) { set_external_encoding(use.options, use.value); }},
    {0, "internal-encoding", Takes::Required, "NAME", "Default internal encoding",
     [](const Use& use) { set_internal_encoding(use.options, use.value); }},
    {'U', "", Takes::Nothing, "", "Make UTF-8 the default internal encoding",
     [](const Use& use) { set_internal_encoding(use.options, "UTF-8"); }},
    {'K', "", Takes::Letter, "e|s|u|n", "Source and external encoding: EUC-JP, Windows-31J, UTF-8, binary",
     set_source_encoding},
    {0, "enable", Takes::Required, "FEATURES",
     "Switch on gems, did_you_mean, rubyopt, frozen-string-literal, jit or all",
     [](const Use& use) { set_features(use, true); }},
    {0, "disable", Takes::Required, "FEATURES", "Switch those off", [](const Use& use) { set_features(use, false); }},
    {0, "backtrace-limit", Takes::Required, "N", "Most backtrace lines shown for an error", set_backtrace_limit},
    {0, "parser", Takes::Required, "NAME", "", ignore},
    {0, "crash-report", Takes::Required, "TEMPLATE", "", ignore},
    {0, "dump", Takes::Required, "STAGES", "Print ast, stack or rtl and stop; print ir or c of each compiled unit",
     set_dumps},
    {0, "gc-stress", Takes::Attached, "N", "Collect at every Nth poll that follows an allocation",
     [](const Use& use) {
       use.options.gc_stress = true;
       if (!use.value.empty()) use.options.gc_stress_interval = number(use, 1);
     }},
    {0, "gc-log", Takes::Nothing, "", "Log each collection", [](const Use& use) { use.options.gc_log = true; }},
};

constexpr Option kSpeedOptions[] = {
    {0, "profile", Takes::Attached, "FILE", "Show where the time goes: on stderr, in FILE.html or in FILE.json",
     set_profile<false>},
    {0, "join-profile", Takes::Required, "FILE", "", set_profile<true>},
    {'j', "jit", Takes::Nothing, "", "Compile hot code", enable_jit},
    // Command lines written for CRuby's JITs keep working; their tuning values do not carry over.
    {0, "yjit", Takes::Attached, "", "The same as -j",
     [](const Use& use) { switch_jit(use.options, use.value != "disable"); }},
    {0, "zjit", Takes::Attached, "", "The same as -j",
     [](const Use& use) { switch_jit(use.options, use.value != "disable"); }},
};

using Jit = JitOptions;

constexpr Option kJitOptions[] = {
    {'0', "off", Takes::Nothing, "", "Switch the JIT off, whatever came before",
     [](const Use& use) { switch_jit(use.options, false); }},
    {'v', "verbose", Takes::Attached, "N", "Log what is queued, compiled, cancelled and unloaded; 2 adds inlining",
     [](const Use& use) { use.options.jit.verbosity = use.value.empty() ? 1 : number(use, 0); }},
    {'p', "profile", Takes::Nothing, "", "At exit, report each method's runs and exits", set_jit<&Jit::profile>},
    {0, "perf-map", Takes::Nothing, "", "Name compiled code for perf report", set_jit<&Jit::perf_map>},
    {'a', "aot", Takes::Nothing, "", "Queue each method when it is created; wait for it when called",
     set_jit<&Jit::ahead_of_time>},
    {0, "train", Takes::Nothing, "", "After the run, compile all that was warm for the store", set_jit<&Jit::trains>},
    {0, "wait", Takes::Nothing, "", "Wait for each compilation, which makes runs repeatable", set_jit<&Jit::wait>},
    {0, "threshold", Takes::Required, "N", "Calls plus loop iterations before queueing",
     set_jit_number<&Jit::threshold, 1>},
    {0, "osr-threshold", Takes::Required, "N", "Iterations before a running loop is replaced",
     set_jit_number<&Jit::osr_threshold, 1>},
    {0, "tier", Takes::Required, "1|2", "Use only the quick tier, or only the optimised one",
     set_jit_number<&Jit::tier, 1, 2>},
    {'m', "mutations", Takes::Required, "N", "Most new versions of a method after wrong guesses",
     set_jit_number<&Jit::max_mutations, 0>},
    {'c', "cache", Takes::Required, "N", "Most units kept loaded; the coldest go first",
     set_jit_number<&Jit::max_loaded_units, 1>},
    {0, "no-inline", Takes::Nothing, "", "Do not inline", set_jit<&Jit::inlining, false>},
    {0, "no-escape", Takes::Nothing, "", "Do not remove short-lived objects", set_jit<&Jit::escape_analysis, false>},
    {0, "no-osr", Takes::Nothing, "", "Do not replace running loops", set_jit<&Jit::osr, false>},
    {0, "inline-size", Takes::Required, "N", "Largest method inlined", set_jit_number<&Jit::inline_size, 0>},
    {0, "hot-inline-size", Takes::Required, "N", "Largest method inlined at a hot call",
     set_jit_number<&Jit::hot_inline_size, 0>},
    {0, "force-exit", Takes::Required, "N", "For testing: make every Nth guard that runs fail",
     set_jit_number<&Jit::force_exit, 1>},
    {'t', "threads", Takes::Required, "N", "Compiler threads", set_jit_number<&Jit::threads, 1, kMostThreads>},
    {'l', "llvm", Takes::Nothing, "", "Use Clang", [](const Use& use) { use.options.jit.compiler = "clang"; }},
    {0, "cc", Takes::Required, "PATH", "Use this C compiler",
     [](const Use& use) { use.options.jit.compiler = use.value; }},
    {0, "timeout", Takes::Required, "SECONDS", "Kill a compiler that runs longer",
     set_jit_number<&Jit::timeout_seconds, 1>},
    {'s', "save-temps", Takes::Nothing, "", "Keep the header, .c and .so files, and say where",
     set_jit<&Jit::save_temps>},
    {'w', "warnings", Takes::Nothing, "", "Show the C compiler's warnings", set_jit<&Jit::warnings>},
    {'d', "debug", Takes::Nothing, "", "Build units for a debugger", set_jit<&Jit::debug>},
    {0, "store", Takes::Required, "DIR", "Keep machine code between runs in this folder",
     [](const Use& use) {
       use.options.jit.store = true;
       use.options.jit.store_folder = use.value;
     }},
    {0, "no-store", Takes::Nothing, "", "Keep no machine code between runs", set_jit<&Jit::store, false>},
    {0, "store-size", Takes::Required, "MB", "Largest size of the store", set_jit_number<&Jit::store_megabytes, 1>},
};

constexpr Section kRubySections[] = {
    {"The program", kProgramOptions, Subject::Program},
    {"Settings (also read from RUBYOPT and RVMOPT)", kGeneralOptions, Subject::Behaviour},
    {"Speed (likewise)", kSpeedOptions, Subject::Speed},
};
constexpr Section kJitSections[] = {
    {"The JIT (each implies -j; -j:NAME is short for --jit:NAME)", kJitOptions, Subject::Speed, "-j:", "--jit:"},
};

}  // namespace

std::span<const Section> ruby_sections() { return kRubySections; }
std::span<const Section> jit_sections() { return kJitSections; }

void switch_jit(Options& options, bool on) {
  options.jit.enabled = on;
  options.jit_switched_off = !on;
}

}  // namespace rvm::cli
