#include "runtime/core/regexp/pattern/backtracker.h"

#include <algorithm>

#include "runtime/core/encoding/text.h"
#include "runtime/core/regexp/pattern/case_folds.h"

namespace rvm::pattern {
namespace {

constexpr long kStepsBetweenChecks = 100'000;
constexpr size_t kMostSpareEntries = 4096;

// The registers that follow the one for the running call.
constexpr int kFree = 1;
constexpr int kLastCapture = 2;
// What a call keeps below its slots.
constexpr int kReturnTo = -1;
constexpr int kCaller = -2;
constexpr int kDepth = -3;
constexpr int kCallHeader = 3;
// A capture that was made in recursion.
enum CaptureField : uint8_t { kGroup, kStart, kEnd, kCaptureDepth, kEarlier, kCaptureSize };

}  // namespace

Backtracker::Buffers Backtracker::spare_;

Backtracker::Backtracker(const Tree& tree, const Program& program, std::string_view text, int origin, int lowest,
                         long budget, Supervisor& supervisor)
    : tree_(tree),
      program_(program),
      text_(text),
      origin_(origin),
      lowest_(lowest),
      budget_(budget),
      fuel_(std::min(budget, kStepsBetweenChecks)),
      supervisor_(supervisor),
      registers_(std::move(spare_.registers)),
      frame_register_(2 * static_cast<int>(tree.groups.size())),
      choices_(std::move(spare_.choices)),
      undos_(std::move(spare_.undos)),
      memories_(program.checkpoints) {
  const int frame = frame_register_ + kLastCapture + 1 + kCallHeader;
  registers_.assign(frame + program.slots, -1);
  registers_[frame_register_] = frame;
  registers_[frame_register_ + kFree] = frame + program.slots;
}

Backtracker::~Backtracker() {
  if (registers_.capacity() + choices_.capacity() + undos_.capacity() > kMostSpareEntries) return;
  choices_.clear();
  undos_.clear();
  spare_ = {std::move(registers_), std::move(choices_), std::move(undos_)};
}

inline void Backtracker::set(int index, int value) {
  undos_.push_back({index, registers_[index]});
  registers_[index] = value;
}

int Backtracker::allocate(int count) {
  const int start = registers_[frame_register_ + kFree];
  if (start > kUnbounded - count) raise_no_memory();
  if (start + count > std::ssize(registers_)) registers_.resize(start + count);
  set(frame_register_ + kFree, start + count);
  return start;
}

inline void Backtracker::push(int next, int position, int floor) {
  choices_.push_back({next, position, floor, static_cast<int>(undos_.size())});
}

inline void Backtracker::undo_to(int height) {
  for (; std::ssize(undos_) > height; undos_.pop_back()) registers_[undos_.back().index] = undos_.back().value;
}

// The length of the character there if it is in the set, or else 0.
inline int Backtracker::member_length(const ByteTable& set, int position) const {
  if (position >= size()) return 0;
  const ByteTable::Answer answer = set.answers[static_cast<uint8_t>(text_[position])];
  if (answer != ByteTable::kDecode) return answer;
  const Character character = decode_multibyte(text_.substr(position), tree_.encoding);
  return set.members->contains(character.code) ? character.length : 0;
}

inline bool Backtracker::passes(int guard, int position) const {
  if (guard < 0) return true;
  return position < size() && program_.sets[guard].answers[static_cast<uint8_t>(text_[position])] != ByteTable::kNo;
}

inline int Backtracker::before(int position) const {
  const EncodingFamily family = family_of(tree_.encoding);
  const bool is_one_byte =
      has_one_byte_characters(tree_.encoding) || (family == EncodingFamily::Utf8 && text_[position - 1] >= 0);
  return is_one_byte ? position - 1 : static_cast<int>(character_start(text_, position - 1, tree_.encoding));
}

bool Backtracker::is_newline(int position) const {
  return decode_character(text_.substr(position), tree_.encoding).code == '\n';
}

bool Backtracker::holds(const Instruction& assertion, int position) const {
  const int unit = is_ascii_compatible(tree_.encoding) ? 1 : min_character_length(tree_.encoding);
  switch (assertion.node->kind) {
    case Kind::LineStart:
      return position == 0 || (position >= unit && position < size() && is_newline(position - unit));
    case Kind::LineEnd: return position == size() || is_newline(position);
    case Kind::TextStart: return position == 0;
    case Kind::TextEnd: return position == size();
    case Kind::LastLineEnd: return position == size() || (position + unit == size() && is_newline(position));
    case Kind::SearchStart: return position == origin_;
    default: break;
  }
  const ByteTable& word = program_.sets[assertion.index];
  const bool follows_word = position > 0 && member_length(word, before(position)) > 0;
  return (follows_word != (member_length(word, position) > 0)) != assertion.node->negated;
}

inline bool Backtracker::run_over(const Instruction& run, int next, int& position) {
  const ByteTable& set = program_.sets[run.index];
  int end = position;
  int count = 0;
  for (; count < run.least; ++count) {
    const int length = member_length(set, end);
    if (length == 0) break;
    end += length;
  }
  const int floor = end;
  if (count == run.least) {
    const char* const bytes = text_.data();
    const auto limit = static_cast<int>(std::min<long>(size(), static_cast<long>(end) + run.most - count));
    while (end < limit && set.answers[static_cast<uint8_t>(bytes[end])] == ByteTable::kYes) ++end;
    count += end - floor;
  }
  for (int length = 0; count >= run.least && count < run.most && (length = member_length(set, end)) > 0; ++count) {
    end += length;
  }
  fuel_ -= count;
  if (end > floor) push(next, end, floor);
  position = end;
  return count >= run.least;
}

inline bool Backtracker::has_failed(int checkpoint, int position) const {
  const std::vector<bool>& failed = memories_[checkpoint].failed;
  const size_t place = position - lowest_;
  return place < failed.size() && failed[place];
}

void Backtracker::note_failures(int checkpoint, int first, int last) {
  std::vector<bool>& failed = memories_[checkpoint].failed;
  const size_t end = last - lowest_ + 1;
  if (end > failed.size()) failed.resize(std::max(end, 2 * failed.size()));
  for (size_t place = first - lowest_; place < end; ++place) failed[place] = true;
}

// It stops short of a place where it has failed, since it has then also failed from all that lie beyond.
bool Backtracker::run_with_checkpoint(const Instruction& run, int next, int& position) {
  if (has_failed(run.slot, position)) return false;
  push(run.slot, position, Choice::kCheckpoint);
  const ByteTable& set = program_.sets[run.index];
  int end = position;
  for (int length = 0; (length = member_length(set, end)) > 0 && !has_failed(run.slot, end + length);) end += length;
  fuel_ -= end - position;
  if (end > position) push(next, end, position);
  position = end;
  return true;
}

bool Backtracker::step_back(int count, int& position) const {
  for (; count > 0 && position > 0; --count) position = before(position);
  return count == 0;
}

bool Backtracker::pass_checkpoint(const Instruction& checkpoint, int& next, int& position) {
  const Memory& memory = memories_[checkpoint.index];
  const size_t place = position - lowest_;
  if (has_failed(checkpoint.index, position)) return false;
  if (place < memory.ends.size() && memory.ends[place] > position) {
    position = memory.ends[place];
    next = checkpoint.target;
  } else {
    push(checkpoint.index, position, Choice::kCheckpoint);
  }
  return true;
}

// Drops the choices above `height`. The checkpoints among them have led to `position`.
void Backtracker::cut(int height, int position) {
  for (; program_.checkpoints > 0 && std::ssize(choices_) > height; choices_.pop_back()) {
    const Choice& choice = choices_.back();
    if (choice.floor != Choice::kCheckpoint) continue;
    std::vector<int>& ends = memories_[choice.next].ends;
    if (choice.position - lowest_ >= std::ssize(ends)) ends.resize(choice.position - lowest_ + 1);
    ends[choice.position - lowest_] = position;
  }
  choices_.resize(height);
}

inline bool Backtracker::backtrack(int& next, int& position) {
  for (; !choices_.empty(); choices_.pop_back()) {
    Choice& choice = choices_.back();
    if (choice.floor == Choice::kCheckpoint) {
      note_failures(choice.next, choice.position, choice.position);
      continue;
    }
    if (choice.floor != Choice::kPlain) {
      const Instruction& run = program_.code[choice.next - 1];
      int end = choice.position;
      do {
        end = std::max(before(end), choice.floor);
      } while (end > choice.floor && !passes(run.guard, end));
      if (run.slot >= 0) note_failures(run.slot, end + 1, choice.position);
      choice.position = end;
    }
    undo_to(choice.undo_height);
    next = choice.next;
    position = choice.position;
    if (choice.floor == Choice::kPlain || choice.position == choice.floor) choices_.pop_back();
    return true;
  }
  undo_to(0);
  return false;
}

// Nothing if the search may go on.
std::optional<Backtracker::Outcome> Backtracker::refuel() {
  budget_ -= std::min(budget_, kStepsBetweenChecks) - fuel_;
  if (budget_ <= 0) return Outcome::OverBudget;
  fuel_ = std::min(budget_, kStepsBetweenChecks);
  return supervisor_.check_in() ? std::nullopt : std::optional(Outcome::Abandoned);
}

Backtracker::Outcome Backtracker::attempt(int start) {
  const Instruction* const code = program_.code.data();
  registers_[0] = start;
  for (int next = 0, position = start;;) {
    const Instruction& instruction = code[next++];
    bool succeeded = false;
    switch (instruction.op) {
      case Op::Byte:
        if (position < size() && static_cast<uint8_t>(text_[position++]) == instruction.index) continue;
        break;
      case Op::Text:
        if (!same_bytes(text_.substr(position, instruction.node->text.size()), instruction.node->text)) break;
        position += static_cast<int>(instruction.node->text.size());
        continue;
      case Op::Set: {
        const int length = member_length(program_.sets[instruction.index], position);
        position += length;
        if (length > 0) continue;
        break;
      }
      case Op::Run:
        succeeded = instruction.slot < 0 ? run_over(instruction, next, position)
                                         : run_with_checkpoint(instruction, next, position);
        if (succeeded && fuel_ > 0) continue;
        break;
      case Op::Assert:
        if (holds(instruction, position)) continue;
        break;
      case Op::Split:
        passes(instruction.guard, position) ? push(instruction.target, position) : void(next = instruction.target);
        continue;
      case Op::SplitLazily:
        if (passes(instruction.guard, position)) push(std::exchange(next, instruction.target), position);
        continue;
      case Op::Open:
        set(2 * instruction.index, position);
        set(2 * instruction.index + 1, -1);
        if (instruction.slot >= 0) set_slot(instruction.slot, position);
        continue;
      case Op::Close:
        set(2 * instruction.index + 1, position);
        if (instruction.slot >= 0) close_called_group(instruction, position);
        continue;
      case Op::Accept:
        registers_[0] = std::min(registers_[0], position);
        registers_[1] = position;
        return Outcome::Match;
      case Op::Jump:
        next = instruction.target;
        succeeded = true;
        break;
      case Op::Checkpoint: succeeded = pass_checkpoint(instruction, next, position); break;
      default: succeeded = perform_rare(instruction, next, position);
    }
    if (--fuel_ < 0) {
      if (const std::optional<Outcome> outcome = refuel()) return *outcome;
    }
    if (!succeeded && !backtrack(next, position)) return Outcome::NoMatch;
  }
}

bool Backtracker::perform_rare(const Instruction& instruction, int& next, int& position) {
  switch (instruction.op) {
    case Op::Grapheme:
      if (position == size()) return false;
      position += static_cast<int>(grapheme_length(text_.substr(position), tree_.encoding));
      return true;
    case Op::StepBack: return step_back(instruction.least, position);
    case Op::Keep: set(0, position); return true;
    case Op::Reference: return match_reference(*instruction.node, position);
    case Op::IfUnset:
      if (registers_[2 * instruction.index + 1] < 0) next = instruction.target;
      return true;
    case Op::Call: {
      const int frame = allocate(kCallHeader + program_.slots) + kCallHeader;
      registers_[frame + kReturnTo] = std::exchange(next, instruction.target);
      registers_[frame + kCaller] = registers_[frame_register_];
      registers_[frame + kDepth] = slot(kDepth) + 1;
      set(frame_register_, frame);
      return true;
    }
    case Op::Return:
      next = slot(kReturnTo);
      set(frame_register_, slot(kCaller));
      return true;
    case Op::StartCount: set_slot(instruction.slot, 0); return true;
    case Op::Count: count(instruction, next, position); return true;
    case Op::EndCount: set_slot(instruction.slot, slot(instruction.slot) + 1); return true;
    case Op::StartRound:
      set_slot(instruction.slot, position);
      set_slot(instruction.slot + 1, static_cast<int>(undos_.size()));
      return true;
    case Op::EndRound: return end_round(instruction, next, position);
    case Op::Enter:
      set_slot(instruction.slot, static_cast<int>(choices_.size()));
      set_slot(instruction.slot + 1, position);
      return true;
    case Op::Leave:
    case Op::LeaveLooking:
    case Op::Reject:
      cut(slot(instruction.slot), position);
      if (instruction.op == Op::LeaveLooking) position = slot(instruction.slot + 1);
      return instruction.op != Op::Reject;
    default: return probe(instruction, next, position);
  }
}

void Backtracker::close_called_group(const Instruction& close, int position) {
  set(2 * close.index, slot(close.slot));
  if (!tree_.has(Kind::Reference)) return;
  const int capture = allocate(kCaptureSize);
  registers_[capture + kGroup] = close.index;
  registers_[capture + kStart] = slot(close.slot);
  registers_[capture + kEnd] = position;
  registers_[capture + kCaptureDepth] = slot(kDepth);
  registers_[capture + kEarlier] = registers_[frame_register_ + kLastCapture];
  set(frame_register_ + kLastCapture, capture);
}

bool Backtracker::match_reference(const Node& reference, int& position) {
  if (reference.level && tree_.has(Kind::Call)) {
    for (int at = registers_[frame_register_ + kLastCapture]; at >= 0; at = registers_[at + kEarlier], --fuel_) {
      if (registers_[at + kCaptureDepth] - slot(kDepth) != *reference.level) continue;
      if (std::ranges::count(reference.groups, registers_[at + kGroup]) == 0) continue;
      return match_again(registers_[at + kStart], registers_[at + kEnd], reference.ignores_case, position);
    }
    return false;
  }
  const auto matches = [&](int group) {
    const int start = registers_[2 * group];
    const int end = registers_[2 * group + 1];
    fuel_ -= std::max(end - start, 0) / 16;
    return end >= 0 && match_again(start, end, reference.ignores_case, position);
  };
  return reference.level.value_or(0) == 0 && std::any_of(reference.groups.rbegin(), reference.groups.rend(), matches);
}

bool Backtracker::match_again(int start, int end, bool ignores_case, int& position) const {
  std::string_view wanted = text_.substr(start, end - start);
  std::string_view rest = text_.substr(position);
  if (!ignores_case) {
    if (!rest.starts_with(wanted)) return false;
    position += end - start;
    return true;
  }
  const CaseFolds& folds = CaseFolds::of(tree_.encoding);
  const auto take_folded = [&](std::string_view& text) {
    const Character character = decode_character(text, tree_.encoding);
    text.remove_prefix(character.length);
    return folds.first_of_kind(character.code);
  };
  while (!wanted.empty()) {
    if (rest.empty() || take_folded(wanted) != take_folded(rest)) return false;
  }
  position = size() - static_cast<int>(rest.size());
  return true;
}

void Backtracker::count(const Instruction& loop, int& next, int position) {
  const int rounds = slot(loop.slot);
  if (rounds < loop.node->least) return;
  if (rounds >= loop.node->most) {
    next = loop.target;
  } else {
    push(loop.node->greedy ? loop.target : std::exchange(next, loop.target), position);
  }
}

// A round that consumed nothing still counts if it set a group that was unset or not empty. If it only moved an empty
// group, it fails.
bool Backtracker::end_round(const Instruction& end, int& next, int position) {
  if (position != slot(end.slot) || (end.index >= 0 && slot(end.index) < end.node->least)) return true;
  bool has_moved = false;
  for (size_t index = slot(end.slot + 1); end.node->has_captures && index + 1 < undos_.size(); ++index) {
    const Undo& old_start = undos_[index];
    const Undo& old_end = undos_[index + 1];
    const bool opens_group =
        old_start.index < frame_register_ && old_start.index % 2 == 0 && old_end.index == old_start.index + 1;
    if (!opens_group || (old_start.value == registers_[old_start.index] && old_end.value == registers_[old_end.index]))
      continue;
    if (old_end.value < 0 || old_start.value != old_end.value) return true;
    has_moved = true;
  }
  next = end.target;
  return !has_moved;
}

// The three slots hold where the absence starts, the furthest that it may reach, and the choices before a probe. The
// second is lowered by probes, all of which end in failure, so it is not undone.
bool Backtracker::probe(const Instruction& instruction, int& next, int& position) {
  const int start = instruction.slot;
  const int limit = start + 1;
  const int height = start + 2;
  const auto after = [&] { return position + character_length(text_.substr(position), tree_.encoding); };
  switch (instruction.op) {
    case Op::StartAbsence:
      set_slot(start, position);
      set_slot(limit, size());
      return true;
    case Op::Probe:
      if (position >= slot(limit)) {
        position = slot(start);
        next = instruction.target;
        return slot(limit) >= position;
      }
      push(next - 1, after());
      set_slot(height, static_cast<int>(choices_.size()));
      return true;
    case Op::Exclude:
      if (position > slot(limit)) return false;
      slot(limit) = position > slot(start) ? before(position) : -1;
      choices_.resize(slot(height));
      return false;
    default:
      if (position >= slot(limit)) return false;
      position = after();
      return true;
  }
}

}  // namespace rvm::pattern
