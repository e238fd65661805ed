// Runs a pattern's instructions on a text. It never recurses: its choices, and what to undo for each, are on the heap.
#pragma once

#include <span>

#include "runtime/core/regexp/pattern/program.h"

namespace rvm::pattern {

// Called now and then during a long search. It may run Ruby code and raise. False abandons the search.
class Supervisor {
 public:
  virtual bool check_in() = 0;

 protected:
  ~Supervisor() = default;
};

class Backtracker {
 public:
  enum class Outcome : uint8_t { Match, NoMatch, OverBudget, Abandoned };

  // `origin` is the place of \G. No attempt starts before `lowest`. After `budget` steps in all, attempts give up.
  Backtracker(const Tree& tree, const Program& program, std::string_view text, int origin, int lowest, long budget,
              Supervisor& supervisor);
  ~Backtracker();

  Outcome attempt(int start);
  std::span<const int> groups() const { return std::span(registers_).first(frame_register_); }  // After a match.

 private:
  // A way that is still to be tried.
  struct Choice {
    static constexpr int kPlain = -1;
    static constexpr int kCheckpoint = -2;  // Not a way, but a note that all ways from there have failed.

    int next;
    int position;
    int floor;  // One of the above, or the position down to which a Run can give back.
    int undo_height;
  };
  struct Undo {
    int index;
    int value;
  };
  struct Memory {
    std::vector<bool> failed;
    std::vector<int> ends;  // Where the scope ended, or 0.
  };
  struct Buffers {
    std::vector<int> registers;
    std::vector<Choice> choices;
    std::vector<Undo> undos;
  };
  static Buffers spare_;

  int size() const { return static_cast<int>(text_.size()); }
  int& slot(int index) { return registers_[registers_[frame_register_] + index]; }
  void set(int index, int value);
  void set_slot(int index, int value) { set(registers_[frame_register_] + index, value); }
  int allocate(int count);
  void push(int next, int position, int floor = Choice::kPlain);
  void undo_to(int height);
  void cut(int height, int position);
  bool backtrack(int& next, int& position);
  std::optional<Outcome> refuel();

  int member_length(const ByteTable& set, int position) const;
  bool passes(int guard, int position) const;
  int before(int position) const;
  bool is_newline(int position) const;
  bool holds(const Instruction& assertion, int position) const;
  bool run_over(const Instruction& run, int next, int& position);
  bool run_with_checkpoint(const Instruction& run, int next, int& position);
  bool has_failed(int checkpoint, int position) const;
  void note_failures(int checkpoint, int first, int last);
  bool step_back(int count, int& position) const;
  bool pass_checkpoint(const Instruction& checkpoint, int& next, int& position);

  // These are for what few patterns use.
  bool perform_rare(const Instruction& instruction, int& next, int& position);
  void close_called_group(const Instruction& close, int position);
  bool match_reference(const Node& reference, int& position);
  bool match_again(int start, int end, bool ignores_case, int& position) const;
  void count(const Instruction& loop, int& next, int position);
  bool end_round(const Instruction& end, int& next, int position);
  bool probe(const Instruction& instruction, int& next, int& position);

  const Tree& tree_;
  const Program& program_;
  std::string_view text_;
  int origin_;
  int lowest_;
  long budget_;
  long fuel_ = 0;
  Supervisor& supervisor_;
  // The start and end of each group; then where the running call's slots are, the first free register, and the last
  // capture that recursion has made; then the calls.
  std::vector<int> registers_;
  int frame_register_;
  std::vector<Choice> choices_;
  std::vector<Undo> undos_;
  std::vector<Memory> memories_;  // By checkpoint, and then by position from `lowest_`.
};

}  // namespace rvm::pattern
