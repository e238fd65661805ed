// The calls of PCRE2. Searches run one at a time, so they share their memory.
#include "runtime/core/text/pcre_program.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/format.h>
#include <pcre2.h>

#include <vector>

namespace rvm {
namespace {

constexpr size_t kFirstStack = 32L << 10;
constexpr size_t kLargestStack = 8L << 20;
// The library counts afresh at each place where a match may start, so a search gets less for each.
constexpr uint32_t kMostBacktrackingAnchored = 2'000'000;
constexpr uint32_t kMostBacktrackingPerStart = 10'000;

struct Workspace {
  Workspace() {
    pcre2_set_newline(compiling, PCRE2_NEWLINE_LF);
    pcre2_jit_stack_assign(matching, nullptr, pcre2_jit_stack_create(kFirstStack, kLargestStack, nullptr));
  }

  pcre2_compile_context* compiling = pcre2_compile_context_create(nullptr);
  pcre2_match_context* matching = pcre2_match_context_create(nullptr);
  pcre2_match_data* groups = pcre2_match_data_create(kMostPcreGroups, nullptr);
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(groups);
};

// Made when the first pattern is compiled.
Workspace* workspace = nullptr;

PCRE2_SPTR bytes_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

PcreProgram::Outcome outcome_of(int status) {
  if (status >= 0) return PcreProgram::Outcome::Match;
  return status == PCRE2_ERROR_NOMATCH ? PcreProgram::Outcome::NoMatch : PcreProgram::Outcome::Undecided;
}

}  // namespace

void PcreProgram::Release::operator()(pcre2_code* code) const { pcre2_code_free(code); }

PcreProgram PcreProgram::compile(const std::string& pattern, bool utf8, uint32_t options) {
  if (workspace == nullptr) workspace = new Workspace;
  int error = 0;
  PCRE2_SIZE position = 0;
  options |= PCRE2_MULTILINE | (utf8 ? PCRE2_UTF | PCRE2_NO_UTF_CHECK : 0);
  PcreProgram program;
  program.code_.reset(
      pcre2_compile(bytes_of(pattern), pattern.size(), options, &error, &position, workspace->compiling));
  return program;
}

PcreProgram PcreProgram::to_machine_code(const std::string& pattern, bool utf8, bool anchored) {
  // Looking ahead for a character that the match needs would cost a scanner far more than it saves.
  const std::string limited =
      fmt::format("(*LIMIT_MATCH={}){}", anchored ? kMostBacktrackingAnchored : kMostBacktrackingPerStart, pattern);
  PcreProgram program = compile(limited, utf8, anchored ? PCRE2_ANCHORED | PCRE2_NO_START_OPTIMIZE : 0);
  if (program && pcre2_jit_compile(program.code_.get(), PCRE2_JIT_COMPLETE) != 0) return {};
  return program;
}

// One pass tries every starting place if the pattern begins by skipping any amount of text.
PcreProgram PcreProgram::to_automaton(const std::string& pattern, bool utf8, bool anchored) {
  return compile(anchored ? pattern : "(?s:.*?)" + pattern, utf8, PCRE2_ANCHORED | PCRE2_NO_AUTO_POSSESS);
}

PcreProgram::Outcome PcreProgram::run(std::string_view text, long from, std::span<int> offsets) const {
  const int status =
      pcre2_jit_match(code_.get(), bytes_of(text), text.size(), from, 0, workspace->groups, workspace->matching);
  if (status < 0) return outcome_of(status);
  for (size_t index = 0; index < offsets.size(); ++index) {
    offsets[index] = index < 2UL * status ? static_cast<int>(workspace->offsets[index]) : -1;
  }
  return Outcome::Match;
}

PcreProgram::Outcome PcreProgram::run_automaton(std::string_view text, long from) const {
  std::vector<int> states(8192);
  return outcome_of(pcre2_dfa_match(code_.get(), bytes_of(text), text.size(), from,
                                    PCRE2_DFA_SHORTEST | PCRE2_NO_UTF_CHECK, workspace->groups, nullptr, states.data(),
                                    states.size()));
}

}  // namespace rvm
