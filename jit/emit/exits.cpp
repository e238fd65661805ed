#include "jit/emit/exits.h"

#include <fmt/format.h>

#include <algorithm>

namespace rvm::jit {

std::string ExitWriter::jump_for(const Node& node, ExitReason reason) {
  const auto known = states_.find(node.state);
  const uint32_t state = known != states_.end() ? known->second : add_state(*node.state);
  table_.exits.push_back({state, reason, *node.origin});
  return fmt::format("{{ exit_id = {}; goto save{}; }}", table_.exits.size() - 1, label_of_state_[state]);
}

uint32_t ExitWriter::add_state(const Node& state) {
  const auto index = static_cast<uint32_t>(table_.states.size());
  ExitState& described = table_.states.emplace_back();
  described.layout = *static_cast<const FrameLayout*>(state.pointer);
  raw_values_.clear();
  removed_objects_.clear();
  for (const Node* value : state.inputs) described.values.push_back(describe(value, described));

  std::string stores;
  for (size_t slot = 0; slot < raw_values_.size(); ++slot) {
    const std::string value = expressions_.operand(raw_values_[slot]);
    const bool is_float = raw_values_[slot]->representation == Representation::Float;
    stores += fmt::format(" raw[{}].{} = {};", slot, is_float ? "real" : "word", value);
  }
  const auto [label, is_new] = labels_by_stores_.emplace(stores, labels_by_stores_.size());
  if (is_new) labels_ += fmt::format("save{}:{} goto leave;\n", label->second, stores);
  label_of_state_.push_back(label->second);
  most_raw_values_ = std::max(most_raw_values_, raw_values_.size());
  return states_[&state] = index;
}

ExitValue ExitWriter::describe(const Node* value, ExitState& state) {
  using Source = ExitValue::Source;
  if (value->is_constant()) {
    const Word word = word_of(*value);
    return {Source::Constant, value->representation, word.bits, false, word.sort};
  }
  if (value->op != Op::Virtual) {
    const uint64_t slot = std::ranges::find(raw_values_, value) - raw_values_.begin();
    if (slot == raw_values_.size()) raw_values_.push_back(value);
    return {Source::Raw, value->representation, slot, value->op == Op::UnmadeFloat};
  }
  if (std::ranges::find(removed_objects_, value->number) == removed_objects_.end()) {
    RemovedObject object{static_cast<Kind>(value->key), {}};
    for (const Node* part : value->inputs) object.parts.push_back(describe(part, state));
    state.objects.push_back(std::move(object));
    removed_objects_.push_back(value->number);
  }
  const uint64_t index = std::ranges::find(removed_objects_, value->number) - removed_objects_.begin();
  return {Source::Removed, Representation::Value, index};
}

}  // namespace rvm::jit
