// The calls of PCRE2. Searches run one at a time, so they share their memory.
#include "runtime/core/regexp/pattern/pcre_program.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <bit>
#include <chrono>

#include "runtime/core/encoding/text.h"

namespace rvm::pattern {
namespace {

constexpr size_t kFirstStack = 32L << 10;
constexpr size_t kLargestStack = 8L << 20;

struct Workspace {
  Workspace() {
    pcre2_set_newline(compiling, PCRE2_NEWLINE_LF);
    pcre2_jit_stack_assign(matching, nullptr, pcre2_jit_stack_create(kFirstStack, kLargestStack, nullptr));
  }

  pcre2_compile_context* compiling = pcre2_compile_context_create(nullptr);
  pcre2_match_context* matching = pcre2_match_context_create(nullptr);
  pcre2_match_data* groups = pcre2_match_data_create(PcreProgram::kMostGroups, nullptr);
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(groups);
};

// Made when the first pattern is compiled.
Workspace* workspace = nullptr;

PCRE2_SPTR bytes_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

// The library counts afresh at each place where a match may start, and does not count what a loop over one set scans.
uint32_t most_backtracking(size_t length) {
  return std::clamp((1U << 24) >> std::bit_width(length >> 1), 1000U, 50'000U);
}

}  // namespace

void PcreProgram::Release::operator()(pcre2_code* code) const { pcre2_code_free(code); }

PcreProgram::PcreProgram(const std::string& pattern, bool utf8, bool anchored) : utf8_(utf8) {
  if (workspace == nullptr) workspace = new Workspace;
  // Looking ahead for a character that the match needs would cost a scanner far more than it saves.
  const uint32_t options = PCRE2_MULTILINE | (utf8 ? PCRE2_UTF | PCRE2_NO_UTF_CHECK : 0) |
                           (anchored ? PCRE2_ANCHORED | PCRE2_NO_START_OPTIMIZE : PCRE2_USE_OFFSET_LIMIT);
  int error = 0;
  PCRE2_SIZE position = 0;
  code_.reset(pcre2_compile(bytes_of(pattern), pattern.size(), options, &error, &position, workspace->compiling));
  if (code_ && pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE) != 0) code_.reset();
}

PcreProgram::Outcome PcreProgram::run(std::string_view text, long from, std::span<int> offsets) const {
  pcre2_set_match_limit(workspace->matching, most_backtracking(text.size() - from));
  const int status =
      pcre2_jit_match(code_.get(), bytes_of(text), text.size(), from, 0, workspace->groups, workspace->matching);
  if (status < 0) return status == PCRE2_ERROR_NOMATCH ? Outcome::NoMatch : Outcome::Undecided;
  for (size_t index = 0; index < offsets.size(); ++index) {
    offsets[index] = index < 2UL * status ? static_cast<int>(workspace->offsets[index]) : -1;
  }
  return Outcome::Match;
}

// It tries a few hundred starts at a time. The library has no count of its work, so the clock stands in for one.
PcreProgram::Outcome PcreProgram::run_warily(std::string_view text, long& from, std::span<int> offsets) const {
  using Clock = std::chrono::steady_clock;
  constexpr long kStarts = 512;
  constexpr std::chrono::nanoseconds kTimeForStart{200};
  constexpr std::chrono::milliseconds kGrace{1};
  std::optional<Clock::time_point> deadline;
  while (true) {
    long end = from + kStarts;
    while (utf8_ && end < std::ssize(text) && is_continuation(text[end])) ++end;
    if (end >= std::ssize(text)) return run(text, from, offsets);
    pcre2_set_offset_limit(workspace->matching, end);
    const Outcome outcome = run(text, from, offsets);
    pcre2_set_offset_limit(workspace->matching, PCRE2_UNSET);
    if (outcome != Outcome::NoMatch) return outcome;
    from = end;
    const Clock::time_point now = Clock::now();
    deadline = deadline.value_or(now + kGrace) + kStarts * kTimeForStart;
    if (now > deadline) return Outcome::Undecided;
  }
}

}  // namespace rvm::pattern
