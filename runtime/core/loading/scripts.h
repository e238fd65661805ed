// From source text to a Script that can run, with Ruby's errors and warnings.
#pragma once

#include "gen/stack/compile.h"
#include "gen/stack/coverage.h"
#include "runtime/interp/code.h"

namespace rvm {

// What the command line asks of every compilation.
extern std::optional<bool> frozen_string_literals_by_default;
extern bool notes_string_origins;

// Set while Coverage is measuring.
struct CoverageHooks {
  bool measures_evals = false;
  stack::CoveragePlan (*plan)() = nullptr;
  // `last_line` is that of the text, before any __END__.
  void (*record)(Script& script, const stack::CoveragePlan& plan, int last_line) = nullptr;
};
extern CoverageHooks coverage_hooks;

struct CompileFindings {
  std::optional<size_t> data_offset;  // Of the line after __END__.
  bool has_warnings = false;          // Whether or not they were printed.
};

// Raises SyntaxError, and prints the compiler's warnings.
Script& compile_script(std::string_view source, stack::CompileOptions options, CompileFindings* findings = nullptr);

// For TracePoint, just before the script runs. `eval_text` is nil for a file.
void announce_script(Script& script, Value eval_text);

// With the settings that `compile_script` would use, but silent and without coverage. For tools.
stack::Compilation compile_quietly(std::string_view source, stack::CompileOptions options);

// The file's bytes. Nothing if it cannot be read, and errno then says why.
std::optional<std::string> read_source_file(const std::string& path);
std::optional<std::string> read_source(int descriptor);
std::string real_path(const std::string& path);  // The path itself if there is no such file.

}  // namespace rvm
