// Describing the frames of a path, for an exit to rebuild them.
#include <algorithm>

#include "jit/builder/path_builder.h"

namespace rvm::jit {

InlineFrame& PathBuilder::root() const {
  InlineFrame* outermost = frame;
  while (outermost->caller != nullptr) outermost = outermost->caller;
  return *outermost;
}

std::vector<InlineFrame*> PathBuilder::frames() const {
  std::vector<InlineFrame*> all(frame->depth + 1);
  for (InlineFrame* each = frame; each != nullptr; each = each->caller) all[each->depth] = each;
  return all;
}

void PathBuilder::begin_instruction() {
  const InlineFrame* context = frame;
  while (context->code->is_core() && context->caller != nullptr) context = context->caller;
  const Origin* call = frame->caller != nullptr ? frame->caller->origin : nullptr;
  origin_ = frame->origin = &function.origins.emplace_back(
      Origin{frame->code, &frame->instruction(), context->code, &context->instruction(), call});
  if (path.checkpoint == nullptr) path.checkpoint = make_state();
}

bool PathBuilder::is_live(const InlineFrame& owner, uint32_t index) const {
  if (owner.is_local(index)) {
    if (owner.locals_in_env) return false;
    const bool keeps_all = (request.keeps_dead_locals && !owner.code->is_core()) || owner.facts->may_be_inspected();
    return keeps_all || owner.facts->is_live(owner.position, index);
  }
  if (&owner == frame || index == rtl::kSelf) return owner.facts->is_live(owner.position, index);
  // It is in the middle of a call, whose operands are spent.
  return owner.facts->is_live(owner.position + 1, index) && static_cast<int32_t>(index) != owner.instruction().a;
}

Node* PathBuilder::make_state(const Exposure& exposure, Node* call_result) {
  FrameLayout& layout = function.layouts.emplace_back();
  std::vector<Node*> values;
  const auto pass = [&](Node* value) {
    values.push_back(value);
    return FrameLayout::kPassed;
  };
  for (const InlineFrame* owner : frames()) {
    FrameLayout::Frame& saved = layout.frames.emplace_back();
    saved.code = owner->code;
    saved.instruction = &owner->instruction();
    saved.flags = owner->flags;
    const bool still_exists = owner->is_replaced_loop();
    if (still_exists) {
      // Only its changed registers are needed.
    } else if (owner->outer != nullptr || owner->outer_env != nullptr) {
      saved.outer = owner->outer != nullptr ? owner->outer->depth : pass(owner->outer_env);
    } else if (owner->block.owner != nullptr) {
      saved.block_owner = owner->block.owner->depth;
      saved.block_code = owner->block.code;
    } else if (!owner->block.is_none()) {
      saved.block_owner = pass(owner->block.value);
    }
    const bool in_env = owner->locals_in_env || exposure.contains(owner->depth);
    saved.locals_in_env = in_env && !still_exists;
    if (saved.locals_in_env) pass(owner->locals_in_env ? owner->env : exposure.at(owner->depth));
    for (uint32_t index = 0; index < owner->code->body().rtl.register_count; ++index) {
      Node* value = reg(*owner, index);
      if (value == nullptr || !is_live(*owner, index) || (in_env && owner->is_local(index))) continue;
      if (still_exists ? !owner->assigned[index] : value == nil()) continue;
      saved.registers.push_back(index);
      values.push_back(value);
    }
  }
  layout.after_call = call_result != nullptr;
  if (call_result != nullptr) values.push_back(call_result);
  Node* state = make(Op::State, std::move(values));
  state->pointer = &layout;
  return place(state);
}

}  // namespace rvm::jit
