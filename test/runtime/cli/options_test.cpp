// Each option by its effect on the Options struct, and the grammar's corners.
#include "runtime/cli/options.h"

#include "test/support/catch.h"

#include "runtime/cli/option_values.h"

namespace rvm {
namespace {

using Strings = std::vector<std::string>;

Options parse(std::string_view line, std::string_view rubyopt = "", std::string_view rvmopt = "") {
  return parse_options(cli::split(line, " "), rubyopt, rvmopt);
}

JitOptions jit(std::string_view line) {
  const Options options = parse(line);
  INFO(options.error.value_or(""));
  REQUIRE(!options.error);
  REQUIRE(options.jit.enabled);
  return options.jit;
}

Options with_shebang(std::string_view source, std::string_view line = "") {
  Options options = parse(line);
  apply_shebang(options, source);
  return options;
}

TEST_CASE("arguments after the script are the script's", "[options]") {
  const Options options = parse("-w a.rb -j --bad");
  CHECK(options.script == "a.rb");
  CHECK(options.arguments == Strings{"-j", "--bad"});
  CHECK(!options.jit.enabled);
  CHECK(parse("-- -w").script == "-w");
  CHECK(parse("- x").script == "-");
  CHECK(parse("-e 1 -e2 x").inline_code == "1\n2\n");
  CHECK(parse("-e 1 x").arguments == Strings{"x"});
}

TEST_CASE("short switches cluster", "[options]") {
  const Options options = parse("-0777W0Kupale code");
  CHECK(!options.input_separator);
  CHECK(options.warning_level == 0);
  CHECK(options.source_encoding == "UTF-8");
  CHECK((options.print_lines && options.loop_over_lines && options.split_lines && options.chomp_lines));
  CHECK(options.inline_code == "code\n");
  CHECK(parse("-pi.bak").in_place_extension == ".bak");
  CHECK(parse("-i x").in_place_extension == "");
  CHECK(parse("-nF:").field_pattern == ":");
  CHECK(parse("-wj:v").jit.verbosity == 1);
}

TEST_CASE("record separators", "[options]") {
  CHECK(parse("-0").input_separator == std::string(1, '\0'));
  CHECK(parse("-00").input_separator == "");
  CHECK(parse("-072 -l").output_separator == ":");
  CHECK(parse("-l -072").output_separator == "\n");
}

TEST_CASE("switches that find and prepare the program", "[options]") {
  const Options options = parse("-csS -Ca -X b -xc -Id:e -I f -rg -r h");
  CHECK((options.check_syntax && options.switch_globals && options.search_path && options.skip_to_shebang));
  CHECK(options.directories == Strings{"a", "b", "c"});
  CHECK(options.load_paths == Strings{"d", "e", "f"});
  CHECK(options.libraries == Strings{"g", "h"});
  CHECK(parse("--version --bad").action == Action::ShowVersion);
  CHECK(parse("--copyright").action == Action::ShowCopyright);
  CHECK(parse("-h").action == Action::ShowHelp);
  CHECK(parse("-v").print_version);
  CHECK(parse("--verbose").script_is_optional);
}

TEST_CASE("warnings, features and encodings", "[options]") {
  CHECK(parse("-W").warning_level == 2);
  CHECK(parse("-w").warning_categories.deprecated);
  CHECK(!parse("-w -W:no-deprecated").warning_categories.deprecated);
  CHECK(parse("-W:performance").warning_categories.performance);
  CHECK(parse("-W:x").warnings == Strings{"unknown warning category: 'x'"});
  CHECK(parse("-d").debug);
  CHECK(parse("--debug-frozen-string-literal").debug_frozen_string_literal);
  CHECK(parse("--enable=frozen-string-literal").features.frozen_string_literal == true);
  CHECK(parse("--disable all").features.frozen_string_literal == false);
  CHECK(!parse("--disable-gems").features.gems);
  CHECK(!parse("--disable=gem,did-you-mean").features.did_you_mean);
  CHECK(parse("--enable=x").warnings == Strings{"unknown argument for --enable: 'x'"});
  CHECK(parse("-Ea:b").internal_encoding == "b");
  CHECK(parse("--external-encoding a").external_encoding == "a");
  CHECK(parse("--internal-encoding=utf-8 -U").internal_encoding == "UTF-8");
  CHECK(parse("--backtrace-limit=2").backtrace_limit == 2U);
  CHECK(!parse("--backtrace-limit=-1").backtrace_limit);
}

TEST_CASE("dumps and collector stress", "[options]") {
  const DumpOptions dump = parse("--dump=ast,rtl,c").dump;
  CHECK((dump.ast && !dump.stack && dump.rtl && !dump.ir && dump.c));
  CHECK(parse("--gc-stress 5").gc_stress);
  CHECK(parse("--gc-stress 5").script == "5");
  CHECK(parse("--gc-stress=5").gc_stress_interval == 5U);
}

TEST_CASE("JIT options switch it on", "[options]") {
  for (const char* line : {"-j", "--jit", "--yjit", "--zjit", "--yjit-mem-size=9", "--enable=yjit", "-j:0 -j"})
    jit(line);
  CHECK(!parse("-j:v -j:0").jit.enabled);
  CHECK(jit("--jit:verbose=2").verbosity == 2);

  const JitOptions flags = jit(GENERATE("-j:p -j:a -j:s -j:w -j:d -j:l -j:t=2 -j:m=0 -j:c=4",
                                        "--jit:profile --jit:aot --jit:save-temps --jit:warnings --jit:debug "
                                        "--jit:llvm --jit:threads=2 --jit:mutations=0 --jit:cache=4"));
  CHECK((flags.profile && flags.ahead_of_time && flags.save_temps && flags.warnings && flags.debug));
  CHECK(flags.compiler == "clang");
  CHECK((flags.threads == 2U && flags.max_mutations == 0U && flags.max_loaded_units == 4U));

  CHECK(jit("-j:wait").wait);
  CHECK(jit("-j:cc=/a=b").compiler == "/a=b");
  CHECK(jit("-j:threshold=3").threshold == 3U);
  CHECK(jit("-j:osr-threshold=3").osr_threshold == 3U);
  CHECK(jit("-j:inline-size=3").inline_size == 3U);
  CHECK(jit("-j:hot-inline-size=3").hot_inline_size == 3U);
  CHECK(jit("-j:force-exit=3").force_exit == 3U);
  CHECK(jit("-j:timeout=3").timeout_seconds == 3U);
  CHECK(jit("-j:tier=2").tier == 2U);
  CHECK(!jit("-j:no-inline").inlining);
  CHECK(!jit("-j:no-escape").escape_analysis);
  CHECK(!jit("-j:no-osr").osr);
  CHECK(!jit("-j:no-store").store);
  CHECK(jit("-j:store=x").store_folder == "x");
  CHECK(jit("-j:store-size=3").store_megabytes == 3U);
}

TEST_CASE("a bad option or value is named", "[options]") {
  const std::pair<const char*, const char*> cases[] = {
      {"-wZ", "invalid option -Z"},
      {"--versions", "invalid option --versions"},
      {"-j:x", "invalid option -j:x"},
      {"-j:", "invalid option -j:"},
      {"-e", "no code specified for -e"},
      {"--enable", "missing argument for --enable"},
      {"-j:t 2", "missing argument for -j:t"},
      {"-j:t=0", "-j:t: '0'"},
      {"-j:tier=3", "-j:tier: '3'"},
      {"-j:m=1x", "-j:m: '1x'"},
      {"-j:c=99999999999999999999", "-j:c: '9"},
      {"-j:wait=1", "-j:wait takes no value"},
      {"--dump=ast,x", "--dump: 'x'"},
      {"--gc-stress=-1", "--gc-stress: '-1'"},
      {"-Ea:b:c", "extra argument for -E: c"},
      {"-Ea -Eb", "default_external already set to a"},
      {"--backtrace-limit=-2", "wrong limit"},
  };
  for (const auto& [line, message] : cases) CHECK_THAT(parse(line).error.value_or(""), containing(message));
}

TEST_CASE("the command line outranks RVMOPT, which outranks RUBYOPT", "[options]") {
  CHECK(parse("", "-j:t=1", "-j:t=2").jit.threads == 2U);
  CHECK(parse("-j:t=3", "-j:t=1", "-j:t=2").jit.threads == 3U);
  CHECK(!parse("-j:0", "-j", "-j").jit.enabled);
  CHECK(parse("-Ia", "-I c", "-Ib").load_paths == Strings{"a", "b", "c"});
  CHECK(parse("-Ea", "-Eb:c").external_encoding == "a");
  CHECK(parse("-Ea", "-Eb:c").internal_encoding == "c");
  CHECK(parse("", " w ").warning_level == 2);
  CHECK(parse("", "-wn").error == "invalid switch in RUBYOPT: -n");
  CHECK(parse("", "", "--version").error == "invalid switch in RVMOPT: --version");
  CHECK(!parse("--disable=rubyopt", "-n").error);
}

TEST_CASE("a shebang line adds options", "[options]") {
  CHECK(with_shebang("#!/usr/bin/env ruby -w -l\r\n-n").chomp_lines);
  CHECK(!with_shebang("#!ruby\n -n").loop_over_lines);
  CHECK(!with_shebang("#!/bin/sh -n").loop_over_lines);
  CHECK(!with_shebang("#!ruby -w -*- coding: utf-8 -*-").error);
  CHECK(with_shebang("#!ruby -Z").error);
  CHECK(with_shebang("#!/bin/rvm -j").jit.enabled);
  CHECK(!with_shebang("#!/bin/rvm -j", "-j:0").jit.enabled);
}

TEST_CASE("help shows both spellings", "[options]") {
  CHECK_THAT(help_text(), containing("-j:t, --jit:threads=N") && containing("-i[SUFFIX]"));
}

}  // namespace
}  // namespace rvm
