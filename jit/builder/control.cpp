// Jumps, branches and the ways to leave a frame.
#include <algorithm>

#include "jit/builder/translator.h"

namespace rvm::jit {
namespace {

constexpr size_t kLongestChainOfSymbols = 12;

}  // namespace

bool Translator::leaves_unit(uint32_t position) const {
  if (frame->caller != nullptr || !request.entry.loop) return false;
  return position < *request.entry.loop || position > frame->facts->loop_ends.at(*request.entry.loop);
}

void Translator::jump_to(uint32_t position) {
  if (!is_alive()) return;
  if (leaves_unit(position)) {
    const uint32_t from = std::exchange(frame->position, position);
    path.checkpoint = make_state();
    frame->position = from;
    exit(ExitReason::LoopEnd);
  } else if (position > frame->position) {
    frame->pending[position].push_back(take_path());
  } else if (frame->loops.contains(position)) {
    close_loop(frame->loops.at(position));
  } else {
    failed_ = true;
  }
}

// The condition is true if the branch is taken.
void Translator::branch(const Insn& insn, Node* condition) {
  const BranchCounts counts = insn.as<format::Branch>().counts;
  const uint32_t target = frame->position + insn.b;
  const bool is_one_sided = (counts.taken == 0) != (counts.skipped == 0) && condition->op != Op::Truth;
  if (is_one_sided && !leaves_unit(target) && may_guess(ExitReason::Unreached)) {
    guard(counts.taken != 0 ? condition : add(Op::Not, {condition}), ExitReason::Unreached);
    if (counts.taken != 0) jump_to(target);
    return;
  }
  // Rounded, so that a second run of the program comes to the same decisions.
  const double share = (counts.taken + 0.5) / (counts.taken + 1.0 + counts.skipped);
  const double rarer = std::min(share, 1 - share);
  const double rounded = rarer < 0.003 ? 0.001 : (rarer < 0.15 ? 0.04 : 0.5);
  Path skipped = fork(condition, share < 0.5 ? rounded : 1 - rounded);
  jump_to(target);
  path = std::move(skipped);
}

void Translator::branch_if_given(const Insn& insn) {
  Path missing = fork(add(Op::Not, {is(get(insn.a), type::kUnset)}), 0.5);
  jump_to(frame->position + insn.b);
  path = std::move(missing);
  if (is_alive()) set_in(*frame, insn.a, nil());
}

void Translator::take_arm(const CaseTable::Arm& arm) {
  if (is_alive() && (arm.taken || !skip_unreached())) jump_to(frame->position + arm.distance);
}

void Translator::case_jump(const format::Case& insn) {
  CaseTable& table = *insn.table;
  if (!relies_on(here(Question::IsCaseUsable))) return;
  std::vector<std::pair<Value, CaseTable::Arm>> arms;
  for (const auto& [bits, arm] : table.immediates) arms.emplace_back(Value::from_bits(bits), arm);
  std::ranges::sort(arms, [](const auto& left, const auto& right) { return left.first.bits() < right.first.bits(); });
  const bool has_only_immediates = table.strings.empty() && !table.has_other_strings && !table.fell_through;
  const auto all_are = [&](Type type) {
    return has_only_immediates &&
           std::ranges::all_of(arms, [&](const auto& arm) { return type_of(arm.first) == type; });
  };
  // If `else` has never run, one exit serves for all that has not.
  if (!table.otherwise.taken && may_guess(ExitReason::Unreached) &&
      (all_are(type::kSymbol) || all_are(type::kFixnum))) {
    const auto is_unreached = [](const auto& arm) { return !arm.second.taken; };
    if (!std::ranges::all_of(arms, is_unreached)) std::erase_if(arms, is_unreached);
  }

  Node* subject = get(insn.subject);
  if (all_are(type::kSymbol) && arms.size() <= kLongestChainOfSymbols) {
    for (const auto& [key, arm] : arms) {
      Path other = fork(add(Op::Same, {subject, constant(key)}), 0.5);
      take_arm(arm);
      path = std::move(other);
      if (!is_alive()) return;
    }
    return take_arm(table.otherwise);
  }

  std::vector<int64_t> cases;
  std::vector<CaseTable::Arm> targets;
  if (Node* fixnum = all_are(type::kFixnum) ? expect(subject, type::kFixnum) : nullptr) {
    for (const auto& [key, arm] : arms) {
      cases.push_back(key.as_fixnum());
      targets.push_back(arm);
    }
    targets.push_back(table.otherwise);
    subject = unbox_integer(*this, fixnum);
  } else {
    std::map<int32_t, bool> taken;  // By distance.
    table.each_arm([&](const CaseTable::Arm& arm) { taken[arm.distance] |= arm.taken; });
    for (const auto& [distance, was_taken] : taken) {
      cases.push_back(distance);
      targets.push_back({distance, was_taken});
    }
    targets.push_back({1, table.fell_through});
    subject = add(Op::CaseArm, {address_here(Question::OperandAt), subject});
  }
  std::vector<Path> paths = fork_on_cases(subject, cases);
  for (size_t index = 0; index < paths.size(); ++index) {
    path = std::move(paths[index]);
    take_arm(targets[index]);
  }
}

void Translator::leave(InlineFrame& leaving, Node* value) {
  if ((leaving.flags & RVM_ENV_CONSTRUCTOR) != 0) value = reg(leaving, rtl::kSelf);
  if (leaving.caller != nullptr) return finish_call(*leaving.caller, value);
  if (request.entry.loop) return exit(ExitReason::LoopEnd);
  add(Op::Return, {value});
  path = {};
}

}  // namespace rvm::jit
