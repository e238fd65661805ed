// From a pattern's tree to instructions.
#include <algorithm>
#include <map>

#include "runtime/core/encoding/text.h"
#include "runtime/core/regexp/pattern/program.h"

namespace rvm::pattern {
namespace {

// Up to these sizes, a counted repetition is written out. Only then can it have checkpoints inside.
constexpr int kLargestUnrolled = 64;
constexpr int kLargestUnrolledForCheckpoints = 20'000;

class Compiler {
 public:
  Compiler(const Tree& tree, bool with_checkpoints) : tree_(tree), with_checkpoints_(with_checkpoints) {}

  Program run() {
    for (const Node& node : tree_.nodes) {
      if (node.kind == Kind::Call) subroutines_[node.group] = 0;
    }
    subroutines_.contains(0) ? call(0) : add(*tree_.groups[0]);
    emit({.op = Op::Accept});
    for (auto& [group, start] : subroutines_) {
      start = here();
      group == 0 ? add(*tree_.groups[0]) : capture(*tree_.groups[group]);
      emit({.op = Op::Return});
    }
    for (int index = 0; index < here(); ++index) link(program_.code[index], index);
    return std::move(program_);
  }

 private:
  int here() const { return static_cast<int>(program_.code.size()); }
  int emit(const Instruction& instruction) {
    program_.code.push_back(instruction);
    return here() - 1;
  }
  void land(int jump) { program_.code[jump].target = here(); }
  void land(const std::vector<int>& jumps) {
    for (const int jump : jumps) land(jump);
  }
  int new_slots(int count) { return std::exchange(program_.slots, program_.slots + count); }
  void call(int group) { emit({.op = Op::Call, .index = group}); }

  int set_of(const Node& node) {
    const auto [entry, added] = node_sets_.try_emplace(&node, program_.sets.size());
    if (added) program_.sets.emplace_back().add(node.set, tree_.encoding);
    return entry->second;
  }

  int set_of_byte(char byte) {
    const auto [entry, added] = byte_sets_.try_emplace(byte, program_.sets.size());
    if (added) program_.sets.emplace_back().answers[static_cast<uint8_t>(byte)] = ByteTable::kYes;
    return entry->second;
  }

  // The set in which the next byte must be for the code from `index` on to match, or -1.
  int guard_at(int index) {
    while (program_.code[index].op == Op::Open || program_.code[index].op == Op::Close) ++index;
    const Instruction& first = program_.code[index];
    if (first.op == Op::Byte || first.op == Op::Text) return set_of_byte(first.node->text[0]);
    return first.op == Op::Set || (first.op == Op::Run && first.least > 0) ? first.index : -1;
  }

  void link(Instruction& instruction, int index) {
    if (instruction.op == Op::Call) instruction.target = subroutines_[instruction.index];
    if (instruction.op == Op::Split || instruction.op == Op::Run) instruction.guard = guard_at(index + 1);
    if (instruction.op == Op::SplitLazily) instruction.guard = guard_at(instruction.target);
  }

  void checkpoint() {
    if (with_checkpoints_) {
      scope_checkpoints_.push_back(emit({.op = Op::Checkpoint, .index = program_.checkpoints++}));
    } else {
      program_.is_linear = false;
    }
  }

  template <class Body>
  void without_checkpoints_if(bool condition, const Body& body) {
    const bool outer = with_checkpoints_;
    with_checkpoints_ &= !condition;
    body();
    with_checkpoints_ = outer;
  }

  void add(const Node& node) {
    check_stack_depth();
    switch (node.kind) {
      case Kind::Text:
        emit({.op = node.text.size() == 1 ? Op::Byte : Op::Text, .index = node.text[0] & 0xff, .node = &node});
        break;
      case Kind::Set: emit({.op = Op::Set, .index = set_of(node)}); break;
      case Kind::Grapheme: emit({.op = Op::Grapheme}); break;
      case Kind::Sequence:
        for (const Node* item : node.children) add(*item);
        break;
      case Kind::Alternation: alternation(node); break;
      case Kind::Repeat: repetition(node); break;
      case Kind::Capture: subroutines_.contains(node.group) ? call(node.group) : capture(node); break;
      case Kind::Atomic: scope(node, Op::Leave); break;
      case Kind::LookAhead: scope(node, node.negated ? Op::Reject : Op::LeaveLooking); break;
      case Kind::LookBehind: node.negated ? scope(node, Op::Reject) : look_behind(node); break;
      case Kind::Absent: absence(node); break;
      case Kind::Reference: emit({.op = Op::Reference, .node = &node}); break;
      case Kind::Call: call(node.group); break;
      case Kind::Condition: condition(node); break;
      case Kind::Keep: emit({.op = Op::Keep}); break;
      case Kind::Boundary: emit({.op = Op::Assert, .index = set_of(node), .node = &node}); break;
      default: emit({.op = Op::Assert, .node = &node});
    }
  }

  void alternation(const Node& node) {
    std::vector<int> exits;
    for (const Node* choice : std::span(node.children).first(node.children.size() - 1)) {
      const int split = emit({.op = Op::Split});
      add(*choice);
      exits.push_back(emit({.op = Op::Jump}));
      land(split);
    }
    add(*node.children.back());
    land(exits);
    if (with_checkpoints_) checkpoint();
  }

  // A group that is entered again by recursion keeps its own start in a slot.
  void capture(const Node& node) {
    const int slot = subroutines_.empty() ? -1 : new_slots(1);
    emit({.op = Op::Open, .index = node.group, .slot = slot});
    add(node.child());
    emit({.op = Op::Close, .index = node.group, .slot = slot});
  }

  void condition(const Node& node) {
    const int test = emit({.op = Op::IfUnset, .index = node.group});
    add(*node.children[0]);
    const int exit = emit({.op = Op::Jump});
    land(test);
    add(*node.children[1]);
    land(exit);
  }

  void look_behind(const Node& node) {
    emit({.op = Op::StepBack, .least = node.child().shortest});
    const bool was_linear = program_.is_linear;
    without_checkpoints_if(true, [&] { add(node.child()); });
    program_.is_linear = was_linear;
  }

  // A checkpoint inside also remembers where it led to the end, and then skips there, past any groups.
  void scope(const Node& node, Op ending) {
    const int slot = new_slots(2);
    emit({.op = Op::Enter, .slot = slot});
    const int split = ending == Op::Reject ? emit({.op = Op::Split}) : -1;
    std::vector<int> outer_checkpoints = std::exchange(scope_checkpoints_, {});
    const bool was_in_scope = std::exchange(in_scope_, true);
    const bool keeps_groups = ending != Op::Leave && node.has_captures;
    program_.is_linear &= !keeps_groups;
    without_checkpoints_if(keeps_groups,
                           [&] { node.kind == Kind::LookBehind ? look_behind(node) : add(node.child()); });
    in_scope_ = was_in_scope;
    land(std::exchange(scope_checkpoints_, std::move(outer_checkpoints)));
    emit({.op = ending, .slot = slot});
    if (split >= 0) land(split);
    if (ending == Op::Leave && with_checkpoints_) checkpoint();
  }

  void absence(const Node& node) {
    const int slot = new_slots(3);
    emit({.op = Op::StartAbsence, .slot = slot});
    const int probe = emit({.op = Op::Probe, .slot = slot});
    add(node.child());
    emit({.op = Op::Exclude, .slot = slot});
    land(probe);
    const int split = emit({.op = Op::Split});
    emit({.op = Op::SkipAllowed, .slot = slot});
    emit({.op = Op::Jump, .target = split});
    land(split);
  }

  void repetition(const Node& node) {
    const Node& body = node.child();
    if (node.most == 0 || (node.greedy && try_run(node))) return;
    const int largest = with_checkpoints_ ? kLargestUnrolledForCheckpoints : kLargestUnrolled;
    const bool is_plus = node.least == 1 && node.most == kUnbounded && !body.may_be_empty();
    const bool has_one_copy = is_plus || (node.least == 0 && (node.most == 1 || node.most == kUnbounded));
    // After an empty round, a way to the end of a scope that is open to a first round is closed.
    without_checkpoints_if(in_scope_ && body.may_be_empty() && node.most > 1, [&] {
      if (is_plus) return one_or_more(node);
      has_one_copy || node.unrolled_size <= largest ? unrolled(node) : counted(node);
    });
    if (node.least != node.most) checkpoint();
  }

  // A Run must be able to step back over a character. Its own checkpoint cannot remember the end of a scope.
  bool try_run(const Node& node) {
    const Node& body = node.child();
    const bool is_byte = body.kind == Kind::Text && body.text.size() == 1;
    if (body.kind != Kind::Set && !is_byte) return false;
    const bool has_checkpoint = with_checkpoints_ && node.most == kUnbounded;
    if (!is_self_synchronising(tree_.encoding) || (has_checkpoint && in_scope_)) return false;
    const int set = is_byte ? set_of_byte(body.text[0]) : set_of(body);
    if (has_checkpoint) {
      if (node.least > 0) emit({.op = Op::Run, .index = set, .least = node.least, .most = node.least});
      emit({.op = Op::Run, .index = set, .slot = program_.checkpoints++, .most = kUnbounded});
      return true;
    }
    emit({.op = Op::Run, .index = set, .least = node.least, .most = node.most});
    if (node.least != node.most) checkpoint();
    return true;
  }

  int split_for(const Node& node) { return emit({.op = node.greedy ? Op::Split : Op::SplitLazily}); }

  void one_or_more(const Node& node) {
    const int start = here();
    checkpoint();
    add(node.child());
    const int split = split_for(node);
    emit({.op = Op::Jump, .target = start});
    land(split);
  }

  // A round that matches nothing ends the loop.
  void optional_round(const Node& node, int count_slot, std::vector<int>& exits) {
    if (!node.child().may_be_empty() || node.most == 1) return add(node.child());
    const int slot = new_slots(2);
    emit({.op = Op::StartRound, .slot = slot});
    add(node.child());
    exits.push_back(emit({.op = Op::EndRound, .index = count_slot, .slot = slot, .node = &node}));
  }

  void unrolled(const Node& node) {
    for (int round = 0; round < node.least; ++round) add(node.child());
    std::vector<int> exits;
    if (node.most == kUnbounded) {
      const int start = here();
      checkpoint();
      exits.push_back(split_for(node));
      optional_round(node, -1, exits);
      emit({.op = Op::Jump, .target = start});
    } else {
      for (int round = node.least; round < node.most; ++round) {
        exits.push_back(split_for(node));
        optional_round(node, -1, exits);
      }
    }
    land(exits);
  }

  void counted(const Node& node) {
    const int slot = new_slots(1);
    emit({.op = Op::StartCount, .slot = slot});
    const int start = emit({.op = Op::Count, .slot = slot, .node = &node});
    std::vector<int> exits{start};
    without_checkpoints_if(true, [&] { optional_round(node, slot, exits); });
    emit({.op = Op::EndCount, .slot = slot});
    emit({.op = Op::Jump, .target = start});
    land(exits);
  }

  const Tree& tree_;
  bool with_checkpoints_;
  bool in_scope_ = false;
  Program program_;
  std::vector<int> scope_checkpoints_;
  std::map<int, int> subroutines_;  // Where each group that is called starts.
  std::map<const Node*, int> node_sets_;
  std::map<char, int> byte_sets_;
};

}  // namespace

void ByteTable::add(const CodeSet& set, EncodingId encoding) {
  members = &set;
  uint32_t narrow_end = is_ascii_compatible(encoding) ? 0x80 : 0;
  if (has_one_byte_characters(encoding)) narrow_end = 0x100;
  for (const CodeSet::Range range : set.ranges()) {
    for (uint32_t code = range.first; code <= range.last && code < narrow_end; ++code) answers[code] = kYes;
    if (range.last < narrow_end) continue;
    std::fill(answers.begin() + narrow_end, answers.end(), kDecode);
    return;
  }
}

bool depends_on_history(const Tree& tree) {
  return tree.has(Kind::Reference) || tree.has(Kind::Call) || tree.has(Kind::Absent);
}

Program compile(const Tree& tree, bool with_checkpoints) { return Compiler(tree, with_checkpoints).run(); }

}  // namespace rvm::pattern
