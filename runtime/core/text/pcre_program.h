// A pattern compiled by PCRE2, whose machine code runs several times as fast as Oniguruma's interpreter.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

struct pcre2_real_code_8;

namespace rvm {

class PcreProgram {
 public:
  enum class Outcome : uint8_t { Match, NoMatch, Undecided };

  PcreProgram() = default;
  // Each gives an empty program if the library refuses the pattern.
  static PcreProgram to_machine_code(const std::string& pattern, bool utf8, bool anchored);
  static PcreProgram to_automaton(const std::string& pattern, bool utf8, bool anchored);

  explicit operator bool() const { return code_ != nullptr; }

  // Fills in the offsets of a match. Undecided if the search takes too much backtracking or too much stack.
  Outcome run(std::string_view text, long from, std::span<int> offsets) const;
  // Follows every choice at once, so that it never backtracks, but finds no offsets.
  Outcome run_automaton(std::string_view text, long from) const;

 private:
  struct Release {
    void operator()(pcre2_real_code_8* code) const;
  };
  static PcreProgram compile(const std::string& pattern, bool utf8, uint32_t options);

  std::unique_ptr<pcre2_real_code_8, Release> code_;
};

constexpr int kMostPcreGroups = 128;

}  // namespace rvm
