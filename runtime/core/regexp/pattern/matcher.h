// A pattern, ready to search text in one encoding.
//
// The backtracker runs every pattern at first. Once a pattern has done some work it is compiled to machine code by
// PCRE2 as well, if that library reads it alike. A search that backtracks too much goes on with checkpoints.
#pragma once

#include <memory>

#include "runtime/core/regexp/pattern/backtracker.h"
#include "runtime/core/regexp/pattern/pcre_program.h"
#include "runtime/core/regexp/pattern/starts.h"

namespace rvm::pattern {

// The last match. Every search uses this one.
struct Found {
  std::vector<int> offsets;  // The start and end of each group, or -1.
  int attempt_start = 0;     // Before the start of the match, if the pattern has \K.
};
extern Found found;

// How many searches each way of matching has decided.
struct SearchCounts {
  long backtracking = 0;
  long with_checkpoints = 0;
  long machine_code = 0;
};
extern SearchCounts search_counts;

class Matcher {
 public:
  using Outcome = PcreProgram::Outcome;

  // The matchers of recent patterns are shared, so that building a Regexp again costs little. Throws Malformed.
  static std::shared_ptr<Matcher> find(std::string_view source, EncodingId encoding, int options);
  Matcher(std::string_view source, EncodingId encoding, int options);

  const Tree& tree() const { return tree_; }
  bool is_linear();

  // Undecided unless the pattern has machine code, and that finishes soon. No match starts before the new `from`.
  Outcome run_quickly(std::string_view text, long& from, Mode mode);
  // Undecided only if the supervisor abandons it.
  Outcome run(std::string_view text, long from, Mode mode, Supervisor& supervisor);

 private:
  struct Compiled {
    PcreProgram machine_code;
    long work = 0;
  };

  bool warm_up(Compiled& compiled, long bytes, Mode mode);
  long first_start(std::string_view text, long from) const;
  long start_after_failure(std::string_view text, long start, Mode mode) const;
  long find_start(std::string_view text, long from, long origin, Mode mode) const;
  Backtracker::Outcome try_starts(const Program& program, std::string_view text, long& start, long origin, Mode mode,
                                  long budget, Supervisor& supervisor) const;

  std::string source_;
  int options_;
  Tree tree_;
  Starts starts_;
  long work_of_compiling_;
  std::optional<Program> program_;  // These are made when they are first needed.
  std::optional<Program> program_with_checkpoints_;
  Compiled searching_;
  Compiled anchored_;
};

}  // namespace rvm::pattern
