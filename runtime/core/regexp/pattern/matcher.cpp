#include "runtime/core/regexp/pattern/matcher.h"

#include <array>
#include <climits>

#include "runtime/core/encoding/text.h"
#include "runtime/core/regexp/pattern/escapes.h"
#include "runtime/core/regexp/pattern/pcre_dialect.h"
#include "runtime/object/hash.h"

namespace rvm::pattern {
namespace {

// Work is counted in bytes searched. Making machine code takes about as long as this much searching does.
constexpr long kWorkOfOneSearch = 128;
constexpr long kWorkOfCompiling = 16'384;
constexpr long kWorkOfCompilingRange = 128;
constexpr long kNeverCompile = -1;

// In a text this short, scanning the rest of it from every start costs little.
constexpr long kLongestHarmlessText = 2048;

// A search takes this many steps before it turns to checkpoints.
constexpr long kFreeSteps = 10'000;
constexpr long kStepsForByte = 8;

constexpr long kNoStart = -1;

// It may be outside the text.
inline long next_place(std::string_view text, long place, Mode mode, EncodingId encoding) {
  const bool is_narrow = has_one_byte_characters(encoding);
  if (mode == Mode::Backwards) return is_narrow || place == 0 ? place - 1 : character_start(text, place - 1, encoding);
  if (is_narrow || place == std::ssize(text)) return place + 1;
  return place + decode_character(text.substr(place), encoding).length;
}

}  // namespace

class Matcher::Engine {
 public:
  Engine(std::string_view source, EncodingId encoding, int options);

  const Tree& tree() const { return tree_; }
  bool is_linear();
  Outcome run_quickly(std::string_view text, long& from, Mode mode);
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

  Tree tree_;
  Starts starts_;
  long work_of_compiling_ = kWorkOfCompiling;
  std::optional<Program> program_;  // These are made when they are first needed.
  std::optional<Program> program_with_checkpoints_;
  Compiled searching_;
  Compiled anchored_;
};

Found found;
SearchCounts search_counts;

std::shared_ptr<Matcher> Matcher::find(std::string_view source, EncodingId encoding, int options) {
  static auto& recent = *new std::array<std::shared_ptr<Matcher>, 1024>;
  options &= kIgnoreCase | kExtended | kMultiline;
  const size_t hash = hash_bytes(source.data(), source.size()) + 8L * static_cast<int>(encoding) + options;
  std::shared_ptr<Matcher>& entry = recent[hash % recent.size()];
  if (!entry || entry->source_ != source || entry->encoding_ != encoding || entry->options_ != options) {
    entry = std::make_shared<Matcher>(source, encoding, options);
    keep_parsed_for_now(entry);
  }
  return entry;
}

void Matcher::keep_parsed_for_now(const std::shared_ptr<Matcher>& matcher) {
  static auto& latest = *new std::array<std::weak_ptr<Matcher>, 16>;
  static size_t count = 0;
  const std::shared_ptr<Matcher> oldest = std::exchange(latest[count++ % latest.size()], matcher).lock();
  if (oldest && !oldest->has_run_) oldest->engine_.reset();
}

Matcher::Matcher(std::string_view source, EncodingId encoding, int options)
    : source_(source),
      encoding_(encoding),
      options_(options),
      engine_(std::make_unique<Engine>(source, encoding, options)) {
  names_ = engine_->tree().names;
  warnings_ = engine_->tree().warnings;
  heap::note_external_growth(sizeof(Matcher) + source.size());
}

Matcher::~Matcher() = default;

Matcher::Engine& Matcher::start_engine() {
  if (!engine_) engine_ = std::make_unique<Engine>(source_, encoding_, options_);
  has_run_ = true;
  heap::note_external_growth(1024 + 2 * sizeof(Node) * engine_->tree().nodes.size());
  return *engine_;
}

bool Matcher::is_linear() { return engine().is_linear(); }

Matcher::Outcome Matcher::run_quickly(std::string_view text, long& from, Mode mode) {
  return engine().run_quickly(text, from, mode);
}

Matcher::Outcome Matcher::run(std::string_view text, long from, Mode mode, Supervisor& supervisor) {
  return engine().run(text, from, mode, supervisor);
}

Matcher::Engine::Engine(std::string_view source, EncodingId encoding, int options)
    : tree_(parse(normalise_escapes(source, encoding, options).text, encoding, options)), starts_(tree_) {
  for (const Node& node : tree_.nodes) work_of_compiling_ += kWorkOfCompilingRange * std::ssize(node.set.ranges());
}

bool Matcher::Engine::is_linear() {
  if (depends_on_history(tree_)) return false;
  if (!program_with_checkpoints_) program_with_checkpoints_ = compile(tree_, true);
  return program_with_checkpoints_->is_linear;
}

bool Matcher::Engine::warm_up(Compiled& compiled, long bytes, Mode mode) {
  if (compiled.work == kNeverCompile) return false;
  compiled.work += kWorkOfOneSearch + bytes;
  if (compiled.work < work_of_compiling_) return false;
  compiled.work = kNeverCompile;
  const std::optional<std::string> spelling = spell_for_pcre(tree_);
  if (!spelling || tree_.groups.size() > PcreProgram::kMostGroups) return false;
  compiled.machine_code = {*spelling, family_of(tree_.encoding) == EncodingFamily::Utf8, mode == Mode::Anchored};
  return static_cast<bool>(compiled.machine_code);
}

long Matcher::Engine::first_start(std::string_view text, long from) const {
  const long earliest = std::ssize(text) - starts_.most_bytes_before_end;
  return earliest > from && !tree_.has(Kind::SearchStart) ? character_start(text, earliest, tree_.encoding) : from;
}

Matcher::Outcome Matcher::Engine::run_quickly(std::string_view text, long& from, Mode mode) {
  if (mode == Mode::Backwards) return Outcome::Undecided;
  if (starts_.anchor == Kind::TextStart || starts_.anchor == Kind::SearchStart) mode = Mode::Anchored;
  if (mode == Mode::Anchored && !starts_.allows(text, from)) return Outcome::NoMatch;
  if (mode == Mode::Forwards) from = first_start(text, from);
  const long rest = std::ssize(text) - from;
  if (rest < tree_.groups[0]->shortest) return Outcome::NoMatch;
  const bool has_loop = tree_.has(Kind::Repeat) || tree_.has(Kind::Absent);
  const bool may_rescan = mode == Mode::Forwards && rest > kLongestHarmlessText && has_loop;
  if (may_rescan && find_bytes(text, starts_.needed_text, from) < 0) return Outcome::NoMatch;
  Compiled& compiled = mode == Mode::Anchored ? anchored_ : searching_;
  if (!compiled.machine_code && !warm_up(compiled, mode == Mode::Anchored ? 0 : rest, mode)) return Outcome::Undecided;
  // A scanner can be put in the middle of a character, which PCRE2 must not be.
  if (rest > 0 && is_continuation(text[from]) && family_of(tree_.encoding) == EncodingFamily::Utf8) {
    return Outcome::Undecided;
  }
  if (may_rescan && tree_.has(Kind::SearchStart)) return Outcome::Undecided;
  found.offsets.resize(2 * tree_.groups.size());
  const Outcome outcome = may_rescan ? compiled.machine_code.run_warily(text, from, found.offsets)
                                     : compiled.machine_code.run(text, from, found.offsets);
  found.attempt_start = found.offsets[0];
  search_counts.machine_code += outcome != Outcome::Undecided ? 1 : 0;
  return outcome;
}

long Matcher::Engine::start_after_failure(std::string_view text, long start, Mode mode) const {
  long end = start;
  while (starts_.leading_loop && mode == Mode::Forwards && end < std::ssize(text) &&
         starts_.leading_loop->answers[static_cast<uint8_t>(text[end])] == ByteTable::kYes) {
    ++end;
  }
  return end > start ? end : next_place(text, start, mode, tree_.encoding);
}

// The first place from `start` on, in the direction of the search, at which an attempt may succeed.
long Matcher::Engine::find_start(std::string_view text, long start, long origin, Mode mode) const {
  const long size = std::ssize(text);
  if (starts_.anchor == Kind::SearchStart || mode == Mode::Anchored) return start == origin ? start : kNoStart;
  if (starts_.anchor == Kind::TextStart) return start == 0 || (mode == Mode::Backwards && start > 0) ? 0 : kNoStart;
  const bool has_prefix = starts_.prefix.size() > 1 && is_self_synchronising(tree_.encoding);
  if (has_prefix && mode == Mode::Forwards) return start > size ? kNoStart : find_bytes(text, starts_.prefix, start);
  const bool needs_line_start = starts_.anchor == Kind::LineStart && is_ascii_compatible(tree_.encoding);
  const ByteTable* first = starts_.first_bytes ? &*starts_.first_bytes : nullptr;
  const EncodingId encoding = tree_.encoding;
  const auto may_start = [&](long place) {
    return first->answers[static_cast<uint8_t>(text[place])] != ByteTable::kNo;
  };
  // ASCII can be skipped byte by byte in most encodings.
  const bool skips_ascii = first != nullptr && is_self_synchronising(encoding);
  const long step = mode == Mode::Backwards ? -1 : 1;
  for (; start >= 0 && start <= size; start = next_place(text, start, mode, encoding)) {
    while (skips_ascii && start > 0 && start < size && !may_start(start) && (text[start] | text[start - 1]) >= 0) {
      start += step;
    }
    if (first != nullptr && (start == size || !may_start(start))) continue;
    if (!needs_line_start || start == 0 || text[start - 1] == '\n') return start;
  }
  return kNoStart;
}

Backtracker::Outcome Matcher::Engine::try_starts(const Program& program, std::string_view text, long& start,
                                                 long origin, Mode mode, long budget, Supervisor& supervisor) const {
  const int lowest = mode == Mode::Backwards ? 0 : static_cast<int>(start);
  Backtracker backtracker(tree_, program, text, static_cast<int>(origin), lowest, budget, supervisor);
  for (; start != kNoStart; start = find_start(text, start, origin, mode)) {
    const Backtracker::Outcome outcome = backtracker.attempt(static_cast<int>(start));
    if (outcome == Backtracker::Outcome::Match) {
      found.offsets.assign(backtracker.groups().begin(), backtracker.groups().end());
      found.attempt_start = static_cast<int>(start);
    }
    if (outcome != Backtracker::Outcome::NoMatch) return outcome;
    start = start_after_failure(text, start, mode);
  }
  return Backtracker::Outcome::NoMatch;
}

Matcher::Outcome Matcher::Engine::run(std::string_view text, long from, Mode mode, Supervisor& supervisor) {
  long start = find_start(text, mode == Mode::Forwards ? first_start(text, from) : from, from, mode);
  Backtracker::Outcome outcome = Backtracker::Outcome::NoMatch;
  if (start != kNoStart) {
    if (!program_) program_ = compile(tree_, false);
    const long length = std::ssize(text) - (mode == Mode::Backwards ? 0 : start);
    const long budget = depends_on_history(tree_) ? LONG_MAX : kFreeSteps + kStepsForByte * length;
    outcome = try_starts(*program_, text, start, from, mode, budget, supervisor);
  }
  const bool needs_checkpoints = outcome == Backtracker::Outcome::OverBudget;
  if (needs_checkpoints) {
    if (!program_with_checkpoints_) program_with_checkpoints_ = compile(tree_, true);
    outcome = try_starts(*program_with_checkpoints_, text, start, from, mode, LONG_MAX, supervisor);
  }
  if (outcome == Backtracker::Outcome::Abandoned) return Outcome::Undecided;
  ++(needs_checkpoints ? search_counts.with_checkpoints : search_counts.backtracking);
  return outcome == Backtracker::Outcome::Match ? Outcome::Match : Outcome::NoMatch;
}

}  // namespace rvm::pattern
