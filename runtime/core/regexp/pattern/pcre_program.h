// A pattern compiled by PCRE2, whose machine code runs several times as fast as the backtracker.
#pragma once

#include <memory>
#include <span>
#include <string>

struct pcre2_real_code_8;

namespace rvm::pattern {

class PcreProgram {
 public:
  enum class Outcome : uint8_t { Match, NoMatch, Undecided };
  static constexpr int kMostGroups = 128;

  PcreProgram() = default;
  // It is empty if the library refuses the pattern.
  PcreProgram(const std::string& pattern, bool utf8, bool anchored);

  explicit operator bool() const { return code_ != nullptr; }

  // Fills in the offsets of a match. It is undecided if the search takes too much backtracking or too much stack.
  Outcome run(std::string_view text, long from, std::span<int> offsets) const;
  // For a search that may scan much of a long text from each start. It is also undecided if that is what happens, and
  // leaves in `from` how far it got.
  Outcome run_warily(std::string_view text, long& from, std::span<int> offsets) const;

 private:
  struct Release {
    void operator()(pcre2_real_code_8* code) const;
  };

  std::unique_ptr<pcre2_real_code_8, Release> code_;
  bool utf8_ = false;
};

}  // namespace rvm::pattern
