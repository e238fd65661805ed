// The libFuzzer target: any bytes must give either a syntax error or stack code that keeps its promises, also with the
// counters of coverage, and an outline whose steps fit together.
#include <fmt/core.h>

#include <cstdlib>

#include "gen/rtl/code.h"
#include "gen/stack/compile.h"
#include "gen/stack/coverage.h"
#include "gen/stack/spots.h"
#include "gen/syntax/outline.h"
#include "test/gen/stack_verifier.h"

namespace {

using namespace rvm;

void require(bool holds, std::string_view fault) {
  if (holds) return;
  fmt::print(stderr, "{}\n", fault);
  std::abort();
}

void check_code(std::string_view text, const stack::CompileOptions& options) {
  const auto compilation = stack::compile(text, options);
  if (!compilation.code) return;
  const std::string fault = stack::verify(*compilation.code);
  require(fault.empty(), fault);
  rtl::disassemble(*compilation.code);
}

void check_outline(const syntax::Outline& outline, size_t size) {
  for (const syntax::Lexeme& lexeme : outline.lexemes()) {
    require(lexeme.span.begin <= lexeme.span.end && lexeme.span.end <= size, "a lexeme lies outside the text");
  }
  size_t depth = 0;
  for (const syntax::Step& step : outline.steps()) {
    const bool is_token = step.form == syntax::Form::Token;
    require(is_token ? step.operand < outline.lexemes().size() : step.operand <= depth, "a step has no operand");
    depth += 1 - (is_token ? 0 : size_t{step.operand});
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t count) {  // NOLINT(readability-identifier-naming)
  const std::string_view text(reinterpret_cast<const char*>(bytes), count);
  stack::CompileOptions options;
  options.path = "fuzz.rb";
  check_code(text, options);

  syntax::Outline outline;
  stack::CoveragePlan plan{.counts_lines = true, .counts_branches = true, .counts_calls = true};
  std::vector<stack::Spot> spots;
  options.outline = &outline;
  options.coverage = &plan;
  options.spots = &spots;
  check_code(text, options);
  check_outline(outline, count);
  return 0;
}
