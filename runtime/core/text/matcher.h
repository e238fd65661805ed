// A pattern compiled for text in one encoding. Nothing here runs Ruby code.
//
// Oniguruma runs every pattern at first, and defines what it means. Once a pattern has done some work it is compiled to
// machine code by PCRE2 as well, if that library reads it alike.
#pragma once

#include <memory>
#include <vector>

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
  bool is_linear() const;

  // Undecided unless the pattern has machine code, and that finishes soon.
  Outcome run_quickly(std::string_view text, long from, Mode mode) {
    const PcreProgram& program = machine_code_[static_cast<int>(mode)];
    return program ? program.run(text, from, offsets_) : warm_up(text, from, mode);
  }
  // Undecided if it backtracks more often than `budget`.
  Outcome run(std::string_view text, long from, Mode mode, unsigned long budget);
  // True if there is certainly no match. It does not backtrack, so it settles most searches that would never end.
  bool rules_out(std::string_view text, long from, Mode mode) const;
  std::span<int> offsets() { return offsets_; }  // Of the last match.

 private:
  struct Release {
    void operator()(re_pattern_buffer* program) const;
  };

  void compile(bool wraps_assertions);
  std::optional<PcrePattern> pcre_pattern() const;
  Outcome warm_up(std::string_view text, long from, Mode mode);
  int search_backwards(std::string_view text, long from);
  int search(std::string_view text, long from, Mode mode);

  std::string source_;
  EncodingId encoding_;
  int options_;
  bool has_names_ = false;
  std::string error_;
  std::unique_ptr<re_pattern_buffer, Release> program_;
  std::vector<int> offsets_;
  PcreProgram machine_code_[3];  // By mode; there is never any for searching backwards.
  long work_[3] = {};
};

}  // namespace rvm
