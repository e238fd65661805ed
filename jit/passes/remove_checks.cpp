// Removes the checks for overflow and bounds that the ranges of integers make needless, and the poll of an innermost
// loop that soon ends and needs no collection.
#include <algorithm>

#include "jit/passes/passes.h"
#include "jit/passes/ranges.h"

namespace rvm::jit {
namespace {

// A few hundredths of a second, or else no more than an array has elements.
constexpr Interval::Bound kMostUnpolledIterations = 1 << 25;

Op without_check(Op op) {
  switch (op) {
    case Op::AddChecked: return Op::Add;
    case Op::SubtractChecked: return Op::Subtract;
    case Op::MultiplyChecked: return Op::Multiply;
    case Op::ShiftLeftChecked: return Op::ShiftLeft;
    default: return op;
  }
}

void simplify(Function& function, Node* node, const Ranges& ranges) {
  if (node->op == Op::Guard || node->op == Op::Checked || node->op == Op::Branch) {
    if (const auto truth = ranges.decide(*node->inputs.back())) node->inputs.back() = function.truth(*truth);
  } else if (without_check(node->op) != node->op) {
    if (ranges.exact_result(*node).is_within(Interval::word())) node->become(without_check(node->op), node->inputs);
  } else if (node->op == Op::Fit) {
    if (ranges.of(node->inputs[0]).is_within(Interval::fixnum())) node->replacement = node->inputs[0];
  } else if (node->op == Op::Divide || node->op == Op::Modulo) {
    if (ranges.of(node->inputs[0]).low < 0 || ranges.of(node->inputs[1]).low < 0) return;
    node->become(node->op == Op::Divide ? Op::DivideNatural : Op::ModuloNatural, node->inputs);
  }
}

// Whether the header's branch leaves the loop once a counter reaches a near limit.
bool is_short(const Loop& loop, const Ranges& ranges) {
  const Node* end = loop.header->end();
  if (end->op != Op::Branch || end->inputs[0]->op != Op::Less) return false;
  const bool leaves_if_true = !loop.contains(loop.header->successors[0]);
  if (!leaves_if_true && loop.contains(loop.header->successors[1])) return false;
  Node* counter = end->inputs[0]->inputs[leaves_if_true ? 1 : 0];
  Node* limit = end->inputs[0]->inputs[leaves_if_true ? 0 : 1];
  if (counter->op != Op::Phi || counter->block != loop.header || ranges.least_growth(counter).value_or(0) == 0)
    return false;
  const Interval::Bound first = ranges.of(counter).low;
  return limit->op == Op::LoadLength ? first >= 0 : ranges.of(limit).high - first <= kMostUnpolledIterations;
}

bool needs_polls(const Loop& loop) {
  return std::ranges::any_of(loop.blocks, [&](const BasicBlock* block) {
    const auto allocates = [](const Node* node) { return node->has(kAllocates) && node->op != Op::BoxFloat; };
    return block->loop != &loop || std::ranges::any_of(block->nodes, allocates);
  });
}

}  // namespace

void remove_checks(Function& function) {
  Ranges ranges;
  for (BasicBlock* block : function.blocks) {
    ranges.enter(block);
    for (Node* node : block->nodes) {
      simplify(function, node, ranges);
      ranges.define(node);
    }
    if (!block->is_loop_header() || !is_short(*block->loop, ranges) || needs_polls(*block->loop)) continue;
    for (Node* node : block->nodes) node->removed = node->op == Op::Poll;
  }
  function.tidy();
}

}  // namespace rvm::jit
