// What can be settled only once the whole pattern has been read.
#include <algorithm>
#include <tuple>

#include "runtime/core/regexp/pattern/reader.h"

namespace rvm::pattern {
namespace {

int capped(long number) { return static_cast<int>(std::min<long>(number, kUnbounded)); }

// A length that cannot be reached stays so, and any other stays finite.
int shortest_sum(long left, long right) {
  return left == kUnbounded || right == kUnbounded ? kUnbounded : std::min(capped(left + right), kUnbounded - 1);
}

void bind(Tree& tree, Node& node) {
  const bool is_numbered = node.text.empty();
  const bool calls_whole = node.kind == Kind::Call && node.group == 0;
  if (node.kind != Kind::Call && (node.groups[0] <= 0 || node.groups[0] >= std::ssize(tree.groups))) {
    Reader::fail("invalid backref number/name");
  }
  if (is_numbered && !calls_whole && !tree.names.empty()) {
    Reader::fail("numbered backref/call is not allowed. (use name)");
  }
  if (node.kind != Kind::Call) return;
  if (is_numbered) {
    if (node.group >= std::ssize(tree.groups)) Reader::fail(fmt::format("undefined group <{}> reference", node.group));
  } else {
    const NamedGroup* named = tree.find_name(node.text);
    if (named == nullptr) Reader::fail(fmt::format("undefined name <{}> reference", node.text));
    if (named->numbers.size() > 1) Reader::fail(fmt::format("multiplex definition name <{}> call", node.text));
    node.group = named->numbers[0];
  }
}

// The shortest and the longest match, given those of the children.
std::pair<int, int> lengths_of(const Tree& tree, const Node& node) {
  int shortest = node.kind == Kind::Sequence ? 0 : kUnbounded;
  int longest = 0;
  switch (node.kind) {
    case Kind::Text: return {node.least, node.least};
    case Kind::Set: return {1, 1};
    case Kind::Grapheme: return {1, kUnbounded};
    case Kind::Absent:
    case Kind::Reference: return {0, kUnbounded};
    case Kind::Capture:
    case Kind::Atomic: return {node.child().shortest, node.child().longest};
    case Kind::Call: return {tree.groups[node.group]->shortest, tree.groups[node.group]->longest};
    case Kind::Repeat:
      if (node.least == 0 || node.child().shortest < kUnbounded) {
        shortest = shortest_sum(0, std::min(static_cast<long>(node.least) * node.child().shortest, kUnbounded - 1L));
      }
      return {shortest, capped(static_cast<long>(node.most) * node.child().longest)};
    case Kind::Sequence:
      for (const Node* item : node.children) {
        shortest = shortest_sum(shortest, item->shortest);
        longest = capped(static_cast<long>(longest) + item->longest);
      }
      return {shortest, longest};
    case Kind::Alternation:
    case Kind::Condition:
      for (const Node* choice : node.children) {
        shortest = std::min(shortest, choice->shortest);
        longest = std::max(longest, choice->longest);
      }
      return {shortest, longest};
    default: return {0, 0};
  }
}

// True if a length has changed. A call takes what is known of its group so far.
bool measure(const Tree& tree, Node& node) {
  check_stack_depth();
  bool changed = false;
  long size = 0;
  node.has_captures = node.kind == Kind::Capture || node.kind == Kind::Call;
  for (Node* child : node.children) {
    changed |= measure(tree, *child);
    size += child->unrolled_size;
    node.has_captures |= child->has_captures;
  }
  if (node.kind == Kind::Repeat) size *= node.most == kUnbounded ? node.least + 1 : std::max(node.most, 1);
  node.unrolled_size = capped(size + 1);
  const std::pair<int, int> lengths = lengths_of(tree, node);
  changed |= lengths != std::pair(node.shortest, node.longest);
  std::tie(node.shortest, node.longest) = lengths;
  return changed;
}

// Finds a group that calls itself before it has consumed anything.
class LeftRecursion {
 public:
  explicit LeftRecursion(const Tree& tree) : tree_(tree), states_(tree.groups.size()) {}

  void check_group(int group) {
    if (states_[group] == State::Open || tree_.groups[group]->shortest == kUnbounded) {
      Reader::fail("never ending recursion");
    }
    if (std::exchange(states_[group], State::Open) == State::Unseen) check_start(*tree_.groups[group]);
    states_[group] = State::Sound;
  }

 private:
  enum class State : uint8_t { Unseen, Open, Sound };

  void check_start(const Node& node) {
    check_stack_depth();
    if (node.kind == Kind::Call) return check_group(node.group);
    if (node.kind == Kind::Repeat && node.most == 0) return;
    for (const Node* child : node.children) {
      check_start(*child);
      if (node.kind == Kind::Sequence && !child->may_be_empty()) return;
    }
  }

  const Tree& tree_;
  std::vector<State> states_;
};

bool may_look_behind(const Node& node, bool negated) {
  check_stack_depth();
  constexpr Kind kRefused[] = {Kind::Grapheme,  Kind::Atomic,  Kind::LookAhead,   Kind::Absent,
                               Kind::Reference, Kind::TextEnd, Kind::LastLineEnd, Kind::Condition};
  if (std::ranges::count(kRefused, node.kind) > 0 || node.shortest != node.longest) return false;
  if ((node.kind == Kind::Capture && negated) || (node.kind == Kind::Repeat && node.least != node.most)) return false;
  return std::ranges::all_of(node.children, [&](const Node* child) { return may_look_behind(*child, negated); });
}

}  // namespace

void finish_tree(Tree& tree) {
  for (Node& node : tree.nodes) {
    if (node.kind == Kind::Call || node.kind == Kind::Reference || node.kind == Kind::Condition) bind(tree, node);
  }
  while (measure(tree, *tree.groups[0]) && tree.has(Kind::Call)) continue;
  LeftRecursion recursion(tree);
  for (const Node& node : tree.nodes) {
    if (node.kind == Kind::Call) recursion.check_group(node.group);
    if (node.kind == Kind::LookBehind && !may_look_behind(node.child(), node.negated)) {
      Reader::fail("invalid pattern in look-behind");
    }
  }
}

}  // namespace rvm::pattern
