// A pattern compiled for text in one encoding. Nothing here runs Ruby code.
//
// Oniguruma runs every pattern at first, and defines what it means. Once a pattern has done some work it is compiled to
// machine code by PCRE2 as well, if that library reads it alike. A search that backtracks too much is run again with
// checkpoints.
#pragma once

#include <memory>
#include <vector>

#include "runtime/core/text/pattern.h"
#include "runtime/core/text/pcre_dialect.h"
#include "runtime/core/text/pcre_program.h"
#include "runtime/object/symbol.h"

struct re_pattern_buffer;

namespace rvm {

class Matcher {
 public:
  enum Option : uint8_t { kIgnoreCase = 1, kExtended = 2, kMultiline = 4 };
  enum class Mode : uint8_t { Forwards, Anchored, Backwards };
  using Outcome = PcreProgram::Outcome;

  struct NamedGroup {
    std::string_view name;
    std::span<const int> numbers;
  };

  // The matchers of recent patterns are shared, so that building a Regexp again costs little.
  static std::shared_ptr<Matcher> find(std::string_view source, EncodingId encoding, int options);
  Matcher(std::string_view source, EncodingId encoding, int options);

  const std::string& error() const { return error_; }  // Nothing else may be used unless this is empty.
  EncodingId encoding() const { return encoding_; }
  bool has_names() const { return has_names_; }
  std::vector<NamedGroup> named_groups() const;  // In the order of their first appearance.
  std::span<const int> groups_named(std::string_view name) const;
  bool is_linear() { return checked_program().complete; }  // When run remembering.

  // Undecided unless the pattern has machine code, and that finishes soon.
  Outcome run_quickly(std::string_view text, long from, Mode mode) {
    const PcreProgram& program = machine_code_[static_cast<int>(mode)];
    return program ? program.run(text, from, offsets_) : warm_up(text, from, mode);
  }
  // Undecided if it backtracks more often than `budget`.
  Outcome run(std::string_view text, long from, Mode mode, unsigned long budget);
  // The same, but it remembers where it has failed. Each step costs more, and few are made twice.
  Outcome run_remembering(std::string_view text, long from, Mode mode, unsigned long budget);
  // True if there is certainly no match. It does not backtrack, so it settles most searches that checkpoints cannot.
  bool rules_out(std::string_view text, long from, Mode mode);
  std::span<int> offsets() { return offsets_; }  // Of the last match.

 private:
  struct Release {
    void operator()(re_pattern_buffer* program) const;
  };

  using Program = std::unique_ptr<re_pattern_buffer, Release>;
  struct CheckedProgram {
    Program program;  // Null if the pattern can have no checkpoints.
    size_t checkpoints;
    bool complete;
  };

  Pattern translated() const;
  void compile();
  const CheckedProgram& checked_program();
  std::optional<PcrePattern> pcre_pattern() const;
  Outcome warm_up(std::string_view text, long from, Mode mode);
  Outcome run_program(re_pattern_buffer* program, std::string_view text, long from, Mode mode, unsigned long budget);
  int search_backwards(re_pattern_buffer* program, std::string_view text, long from) const;
  static int search(re_pattern_buffer* program, std::string_view text, long from, Mode mode);

  std::string source_;
  EncodingId encoding_;
  int options_;
  bool has_names_ = false;
  bool wraps_assertions_ = false;
  std::string error_;
  Program program_;
  std::optional<CheckedProgram> checked_;  // Made when it is first needed.
  std::vector<int> offsets_;
  PcreProgram machine_code_[3];  // By mode; there is never any for searching backwards.
  long work_[3] = {};
};

}  // namespace rvm
