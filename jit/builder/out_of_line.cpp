// Calls that leave the unit.
//
// A frame's variables are in C locals. Around a call that is given one of its blocks, they are copied to an environment
// on the native stack and read back afterwards. If the callee captured that environment, the unit exits.
#include <algorithm>

#include "jit/builder/translator.h"

namespace rvm::jit {

Node* Translator::expose(InlineFrame& owner, Exposure& exposure) {
  if (owner.locals_in_env) return owner.env;
  if (exposure.contains(owner.depth)) return exposure.at(owner.depth);
  const uint32_t end_of_locals = rtl::kFirstLocal + owner.code->local_count;
  if (owner.env != nullptr) {
    // The interpreter's own frame is out of the checkpoint's reach, so writing to it is no side effect.
    Node* checkpoint = path.checkpoint;
    for (uint32_t index = rtl::kFirstLocal; index < end_of_locals; ++index) {
      if (owner.assigned[index] && is_live(owner, index)) {
        store(owner.env, kFirstRegisterWord + index, get_in(owner, index), kLocals, key_of(*owner.code));
      }
    }
    path.checkpoint = checkpoint;
    return exposure[owner.depth] = owner.env;
  }
  Node* outer = owner.outer != nullptr ? expose(*owner.outer, exposure) : owner.outer_env;
  std::vector<Node*> fields = {function.address(owner.code), outer != nullptr ? outer : function.address(nullptr),
                               outer == nullptr ? pass_block(owner.block, exposure) : nil()};
  // An environment that lasts is made before any instruction, and all its parameters count.
  const bool lasts = origin() == nullptr;
  for (uint32_t index = 0; index < end_of_locals; ++index)
    fields.push_back(lasts || is_live(owner, index) ? get_in(owner, index) : nil());
  Node* env = make(Op::MakeEnv, std::move(fields));
  env->key = owner.depth;
  env->number = owner.flags & RVM_ENV_LAMBDA;
  return exposure[owner.depth] = place(env);
}

Node* Translator::pass_block(const BlockSource& block, Exposure& exposure) {
  if (block.owner == nullptr) return block.value;
  return add(Op::MakeBlock, {function.address(block.code), expose(*block.owner, exposure)});
}

bool Translator::is_under_handler() const {
  return std::ranges::any_of(frames(),
                             [](const InlineFrame* each) { return each->facts->has_handler(each->position); });
}

const CompiledSite* Translator::make_site(const Exposure& exposure, bool defers) {
  CompiledSite& site = *function.sites.emplace_back(std::make_unique<CompiledSite>());
  site.defers_frame_access = defers;
  std::map<Node*, int> slots;
  for (const InlineFrame* each = frame; each != nullptr; each = each->caller) {
    // A block without an environment of its own still shares `$~` with the code around it.
    const InlineFrame* holder = each;
    while (!exposure.contains(holder->depth) && holder->outer != nullptr) holder = holder->outer;
    Node* env = exposure.contains(holder->depth) ? exposure.at(holder->depth) : holder->env;
    for (Code* around = holder->code->parent(); env == nullptr && around != nullptr; around = around->parent()) {
      if (knowledge.needs_env(*around)) env = holder->outer_env;
    }
    if (env != nullptr && slots.emplace(env, slots.size()).second) {
      Node* publication = make(Op::PublishEnv, {env});
      publication->number = slots.at(env);
      place(publication);
    }
    site.positions.push_back({each->code, &each->instruction(), env != nullptr ? slots.at(env) : CompiledSite::kNoEnv});
  }
  return &site;
}

void Translator::call_out(Node* call, const Exposure& exposure, Node* constructed, bool defers) {
  call->pointer = make_site(exposure, defers);
  Node* result = place(call);
  if (constructed != nullptr) result = add(Op::ResultOr, {result, constructed});
  const bool may_run_ruby = call->writes == kEverything;
  if ((call->writes & kShapes) != 0) forget_changeable_shapes();

  const bool may_stop_unwinding = !exposure.empty() || root().locals_in_env || is_under_handler();
  if (may_stop_unwinding || defers) {
    Node* is_undisturbed = may_run_ruby ? add(Op::Not, {add(Op::IsCancelled, {})}) : function.truth(true);
    for (const auto& [depth, env] : exposure)
      is_undisturbed = add(Op::Both, {is_undisturbed, add(Op::Not, {add(Op::IsCaptured, {env})})});
    take_up_departures(result, is_undisturbed, exposure);
    Node* check = make(Op::Guard, {add(Op::Both, {add(Op::Returned, {result}), is_undisturbed})});
    check->state = make_state(exposure, result);
    place(check, ExitReason::AfterCall);
    reload_locals(exposure);
    return produce(constructed != nullptr ? constructed : result);
  }

  add(Op::PassOnUnwinding, {result});
  produce(constructed != nullptr ? constructed : result);
  if (!may_run_ruby) return;
  // This exit shares its state with the guards that follow.
  std::vector<Path>& continuations = frame->pending.at(frame->position + 1);
  path = std::move(continuations.back());
  ++frame->position;
  path.checkpoint = make_state();
  --frame->position;
  guard(add(Op::Not, {add(Op::IsCancelled, {})}), ExitReason::Cancelled);
  continuations.back() = take_path();
}

void Translator::reload_locals(const Exposure& exposure) {
  for (InlineFrame* owner : frames()) {
    for (uint32_t index = rtl::kFirstLocal; exposure.contains(owner->depth) && owner->is_local(index); ++index) {
      if (!owner->facts->is_written_by_blocks(index)) continue;
      reg(*owner, index) = load(exposure.at(owner->depth), kFirstRegisterWord + index, kLocals, key_of(*owner->code));
    }
  }
}

}  // namespace rvm::jit
