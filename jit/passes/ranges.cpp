#include "jit/passes/ranges.h"

#include <algorithm>

namespace rvm::jit {
namespace {

using Bound = Interval::Bound;

constexpr int kLongestChainOfSteps = 6;

Node* plain(Node* node) {
  while (node->is_refinement() || node->op == Op::Fit) node = node->inputs[0];
  return node;
}

Interval spanning(std::initializer_list<Bound> corners) { return {std::min(corners), std::max(corners)}; }
Interval joined(Interval left, Interval right) { return spanning({left.low, left.high, right.low, right.high}); }

Interval product(Interval left, Interval right) {
  return spanning({left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high});
}

// All numbers with no more significant bits than these have.
Interval same_width(Interval left, Interval right) {
  const auto widest = static_cast<uint64_t>(std::max({left.high, right.high, ~left.low, ~right.low, Bound{0}}));
  const Bound limit = Bound{1} << std::bit_width(widest);
  return {left.low >= 0 && right.low >= 0 ? 0 : -limit, limit - 1};
}

Interval combine(Op op, Interval left, Interval right) {
  switch (op) {
    case Op::Add:
    case Op::AddChecked: return {left.low + right.low, left.high + right.high};
    case Op::Subtract:
    case Op::SubtractChecked: return {left.low - right.high, left.high - right.low};
    case Op::Multiply:
    case Op::MultiplyChecked: return product(left, right);
    case Op::ShiftLeft:
    case Op::ShiftLeftChecked:
      if (!right.is_within({0, 62})) return {Bound{INT64_MIN} - 1, Bound{INT64_MAX} + 1};
      return product(left, {Bound{1} << right.low, Bound{1} << right.high});
    case Op::ShiftRight: {
      const Bound least = std::clamp<Bound>(right.low, 0, 63);
      return spanning({left.low >> least, left.high >> least, left.low >> 63, left.high >> 63});
    }
    case Op::Divide:
    case Op::DivideNatural:
      if (right.low <= 0) return spanning({left.low, left.high, -left.low, -left.high});
      return {left.low < 0 ? left.low / right.low - 1 : 0, left.high < 0 ? 0 : left.high / right.low};
    case Op::Modulo:
    case Op::ModuloNatural:
      return spanning({0, right.low < 0 ? right.low + 1 : 0, right.high > 0 ? right.high - 1 : 0});
    case Op::And:
      if (left.low < 0 && right.low < 0) return same_width(left, right);
      return {0, std::min(left.low < 0 ? right.high : left.high, right.low < 0 ? left.high : right.high)};
    default: return same_width(left, right);
  }
}

}  // namespace

void Ranges::enter(BasicBlock* block) {
  block_ = block;
  if (block->predecessors.size() == 1 && block->dominator->end()->op == Op::Branch) {
    learn(*block->dominator->end()->inputs[0], block == block->dominator->successors[0]);
  }
  for (Node* phi : block->phis) {
    if (phi->representation == Representation::Integer) ranges_[phi] = range_of_phi(phi);
  }
}

void Ranges::define(Node* node) {
  if (node->op == Op::Guard || node->op == Op::Checked) learn(*node->inputs.back(), true);
  if (node->representation != Representation::Integer) return;
  const Interval exact = exact_result(*node);
  const bool may_wrap = !node->has(kExits) && !exact.is_within(Interval::word());
  ranges_[node] = may_wrap ? Interval::word() : exact.clamped_to(Interval::word());
}

Interval Ranges::exact_result(const Node& node) const {
  if (node.has(kOnTwoWords)) return combine(node.op, of(node.inputs[0]), of(node.inputs[1]));
  switch (node.op) {
    case Op::Refine:
    case Op::Checked: return of(node.inputs[0]);
    case Op::Fit: return of(node.inputs[0]).clamped_to(Interval::fixnum());
    case Op::Select: return joined(of(node.inputs[1]), of(node.inputs[2]));
    case Op::MultiplyModulo:
    case Op::RandomBelow: return {0, of(node.inputs.back()).high};
    case Op::HashNext: return {-1, INT32_MAX};
    case Op::HashSize:
    case Op::CharacterCount:
    case Op::LoadLength:
    case Op::StringLength: return {0, INT32_MAX};
    case Op::StringByte: return {0, UINT8_MAX};
    case Op::UnboxInteger:
    case Op::Truncate: return Interval::fixnum();
    default: return Interval::word();
  }
}

Interval Ranges::of(Node* value) const { return range_in(value, block_); }

Interval Ranges::range_in(Node* value, const BasicBlock* block) const {
  if (value->op == Op::Integer) return {value->number, value->number};
  const auto defined = ranges_.find(value);
  Interval range = defined != ranges_.end() ? defined->second : Interval::word();
  const auto facts = facts_.find(plain(value));
  if (facts == facts_.end()) return range;
  for (const Fact& fact : facts->second) {
    if (fact.from->dominates(block)) range = range.clamped_to(fact.range);
  }
  return range.low <= range.high ? range : Interval{range.low, range.low};  // Empty where nothing runs.
}

// A phi carries only what could have been boxed.
Interval Ranges::range_of_phi(Node* phi) const {
  Interval range = range_in(phi->inputs[0], phi->block->predecessors[0]);
  if (phi->block->is_loop_header()) {
    const Interval change = change_per_iteration(phi).value_or(Interval::word());
    if (change.low < 0) range.low = INT64_MIN;
    if (change.high > 0) range.high = INT64_MAX;
  } else {
    for (size_t index = 1; index < phi->inputs.size(); ++index) {
      range = joined(range, range_in(phi->inputs[index], phi->block->predecessors[index]));
    }
  }
  return range.clamped_to(Interval::fixnum());
}

std::optional<Interval> Ranges::change_since(Node* phi, Node* value, int depth) const {
  value = plain(value);
  if (value == phi) return Interval{0, 0};
  if (depth == kLongestChainOfSteps || !phi->block->loop->contains(value->block)) return std::nullopt;
  if (value->op == Op::Phi && !value->block->is_loop_header() && value->inputs.size() == 2) {
    const auto first = change_since(phi, value->inputs[0], depth + 1);
    const auto second = first ? change_since(phi, value->inputs[1], depth + 1) : std::nullopt;
    return second ? std::optional(joined(*first, *second)) : std::nullopt;
  }
  const bool is_step = value->op == Op::Add || value->op == Op::AddChecked || value->op == Op::Subtract ||
                       value->op == Op::SubtractChecked;
  const auto before = is_step ? change_since(phi, value->inputs[0], depth + 1) : std::nullopt;
  return before ? std::optional(combine(value->op, *before, of(value->inputs[1]))) : std::nullopt;
}

std::optional<Interval> Ranges::change_per_iteration(Node* phi) const {
  std::optional<Interval> all;
  for (size_t index = 1; index < phi->inputs.size(); ++index) {
    const auto change = change_since(phi, phi->inputs[index], 0);
    if (!change) return std::nullopt;
    all = joined(all.value_or(*change), *change);
  }
  return all;
}

std::optional<Bound> Ranges::least_growth(Node* phi) const {
  const auto change = change_per_iteration(phi);
  return change && change->low >= 0 ? std::optional(change->low) : std::nullopt;
}

void Ranges::learn(const Node& condition, bool truth) {
  if (condition.op == Op::Not) return learn(*condition.inputs[0], !truth);
  if (condition.op == Op::Less) {
    return truth ? learn_order(condition.inputs[0], condition.inputs[1], 1)
                 : learn_order(condition.inputs[1], condition.inputs[0], 0);
  }
  if (condition.op == Op::Below && truth && of(condition.inputs[1]).low >= 0) {
    facts_[plain(condition.inputs[0])].push_back({block_, {0, INT64_MAX}});
    learn_order(condition.inputs[0], condition.inputs[1], 1);
  }
}

void Ranges::learn_order(Node* smaller, Node* larger, int gap) {
  const Interval below = {INT64_MIN, of(larger).high - gap};
  const Interval above = {of(smaller).low + gap, INT64_MAX};
  facts_[plain(smaller)].push_back({block_, below, gap > 0 ? plain(larger) : nullptr});
  facts_[plain(larger)].push_back({block_, above});
}

bool Ranges::is_less(Node* left, Node* right) const {
  if (of(left).high < of(right).low) return true;
  const auto facts = facts_.find(plain(left));
  return facts != facts_.end() && std::ranges::any_of(facts->second, [&](const Fact& fact) {
           return fact.less_than == plain(right) && fact.from->dominates(block_);
         });
}

std::optional<bool> Ranges::decide(const Node& condition) const {
  constexpr Bound kLargestExact = Bound{1} << 53;
  if (condition.op == Op::Not) {
    const auto inner = decide(*condition.inputs[0]);
    return inner ? std::optional(!*inner) : std::nullopt;
  }
  if (condition.op == Op::IsExact && of(condition.inputs[0]).is_within({-kLargestExact, kLargestExact})) return true;
  if (condition.op != Op::Less && condition.op != Op::Below) return std::nullopt;
  Node* left = condition.inputs[0];
  Node* right = condition.inputs[1];
  if (condition.op == Op::Below && (of(left).low < 0 || of(right).low < 0)) return std::nullopt;
  if (is_less(left, right)) return true;
  return of(left).low >= of(right).high ? std::optional(false) : std::nullopt;
}

}  // namespace rvm::jit
