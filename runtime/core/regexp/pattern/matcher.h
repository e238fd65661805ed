// A pattern, ready to search text in one encoding.
//
// The backtracker runs every pattern at first. Once a pattern has done some work it is compiled to machine code by
// PCRE2 as well, if that library reads it alike. A search that backtracks too much goes on with checkpoints.
//
// Most patterns of an application are never used, and a tree is large. So one that is not used soon after it has been
// checked is parsed again when its time comes.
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
  ~Matcher();

  EncodingId encoding() const { return encoding_; }
  const std::vector<NamedGroup>& names() const { return names_; }
  const std::vector<Warning>& warnings() const { return warnings_; }
  bool is_linear();

  // Undecided unless the pattern has machine code, and that finishes soon. No match starts before the new `from`.
  Outcome run_quickly(std::string_view text, long& from, Mode mode);
  // Undecided only if the supervisor abandons it.
  Outcome run(std::string_view text, long from, Mode mode, Supervisor& supervisor);

 private:
  class Engine;

  Engine& engine() { return has_run_ ? *engine_ : start_engine(); }
  Engine& start_engine();
  static void keep_parsed_for_now(const std::shared_ptr<Matcher>& matcher);

  std::string source_;
  EncodingId encoding_;
  int options_;
  bool has_run_ = false;
  std::vector<NamedGroup> names_;
  std::vector<Warning> warnings_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace rvm::pattern
