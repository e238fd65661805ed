// What the JIT tells the user: -j:v as it goes, -j:p at exit, and the numbers of RVM::JIT.stats.
#pragma once

#include <fmt/core.h>

#include <chrono>

#include "jit/engine/histories.h"
#include "jit/engine/settings.h"

namespace rvm::jit {

struct Statistics {
  uint64_t queued = 0;
  uint64_t compiled = 0;
  uint64_t from_store = 0;
  uint64_t failed = 0;
  uint64_t invalidated = 0;
  uint64_t unloaded = 0;
  uint64_t exits = 0;
};

class Report {
 public:
  explicit Report(const Settings& settings) : settings_(settings) {}

  template <class... Arguments>
  void log(uint32_t level, fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    if (settings_.verbosity >= level) print_line(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  // These two gather the profile. A unit is noted once, when it is cancelled or at exit.
  void note_interpreted(CodeHistory& history);
  void note_unit(Unit& unit);
  void print_profile();

  void note_queued(const Target& target);
  // What became of records.
  void note_acceptance(const Target& target);
  void note_refusal(const Target& target, std::string_view why);
  void note_unrecordable(const Unit& unit);

  // A comment for generated C: the place, and the line of Ruby with whatever could end the comment taken out.
  std::string quote_line(const Origin& origin);

  Statistics statistics;

 private:
  struct Row {
    uint64_t interpreted = 0;
    uint64_t compiled = 0;
    uint64_t versions = 0;
    uint64_t exits = 0;
    bool is_uncounted = false;
  };

  std::string describe_records() const;

  void print_line(const std::string& text) const;

  const Settings& settings_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<CodeHistory*> histories_;
  std::map<std::string, Row> rows_;
  std::map<std::string, uint64_t> exits_;        // By place and reason.
  std::map<std::string, std::string> refusals_;  // The last reason, by target, for those that no record served.
  uint64_t nodes_ = 0;
  uint64_t nodes_from_store_ = 0;
  uint64_t unrecordable_ = 0;
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace rvm::jit
