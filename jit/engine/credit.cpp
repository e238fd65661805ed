#include "jit/engine/credit.h"

#include <algorithm>

#include "runtime/interp/invoke.h"

namespace rvm::jit {
namespace {

constexpr size_t kMostKnownBlocks = 3;
constexpr size_t kDeepestNest = 32;
// In instructions that have run.
constexpr uint32_t kTrivialNest = 8;
constexpr uint32_t kLargestNest = 350;

bool is_warm(const Code& code) {
  const CodeHistory* history = CodeHistory::existing(code);
  return history != nullptr && history->calls.total != 0;
}

Frame* interpreted_caller(const Frame& frame) {
  const bool is_interpreted = frame.caller != nullptr && (frame.caller->site & RVM_SITE_TAG) == RVM_SITE_INTERPRETED;
  return is_interpreted && !frame.env.has(RVM_ENV_ENTRY) ? static_cast<Frame*>(frame.caller) : nullptr;
}

// Whether the code that a block was written in is running just below, so that a unit could span the two.
bool is_near(const Frame& frame, const Env& owner) {
  const Frame* each = &frame;
  for (size_t depth = 0; each != nullptr && depth < kDeepestNest; ++depth, each = interpreted_caller(*each)) {
    if (each->env.registers() == owner.registers()) return true;
  }
  return false;
}

bool has_nearby_block(Frame& frame) {
  const RvmBlock* block = frame.env.home().block().literal();
  return block != nullptr && is_near(frame, *reinterpret_cast<Env*>(block->env));
}

bool would_inline(Frame& callee, const Frame& caller, const Settings& settings) {
  Code& code = callee.env.code();
  const CallSite* site = caller.instruction() != nullptr ? caller.instruction()->call_site() : nullptr;
  if (site == nullptr || !settings.inlining ||
      (code.is_core() ? callee.env.has(RVM_ENV_CAPTURED) : code.body().was_captured))
    return false;
  if (site->has(stack::kCallSplat | stack::kCallKeywordSplat) || site->proc_varies) return false;
  CodeHistory& history = CodeHistory::of(code);
  if (history.facts().needs_env()) return false;
  if (caller.instruction()->origin() == rtl::Opcode::Yield) {
    const Env* outer = callee.env.outer();
    return outer != nullptr && !outer->has(RVM_ENV_HEAP) && is_near(caller, *outer);
  }
  const Method* first = site->targets[0].method;
  if ((site->megamorphic && !caller.env.code().is_core()) || (first != nullptr && first->kind == MethodKind::Send))
    return false;
  if (history.size().own > settings.largest_hot_inlined()) return false;
  if (has_nearby_block(callee)) return true;
  // A caller with more to inline than a first version has room for may well leave this one out.
  const bool is_sure =
      history.size().nest <= kTrivialNest || CodeHistory::of(caller.env.code()).size().nest <= kLargestNest;
  return is_sure && !history.size().spends_its_time_in_loops(settings.largest_inlined());
}

// The outermost of the frame's running loops that is warm and has no code.
Target* loop_to_credit(Frame& frame) {
  CodeHistory& history = CodeHistory::of(frame.env.code());
  if (frame.instruction() == nullptr || history.loops.empty()) return nullptr;
  if (history.code.is_core() && frame.env.home().block() && !has_nearby_block(frame)) return nullptr;
  const uint32_t position = history.code.body().index_of(frame.instruction());
  for (const auto& [header, counter] : history.loops) {
    if (position < header || position > history.facts().loop_ends.at(header)) continue;
    Target* target = target_for_loop(frame, header);
    if (target == nullptr) continue;
    if (target->installed != nullptr) frame.env.header.flags |= RVM_ENV_WATCHED;
    const auto block_is_warm = [](const Code* block) { return is_warm(*block); };
    if (target->needs_code() && std::ranges::all_of(target->entry.blocks, block_is_warm)) return target;
  }
  return nullptr;
}

Target* outermost_in(Frame& frame, const Settings& settings) {
  const Code& code = frame.env.code();
  // An iterator is warm from all its callers, and is no use without its block.
  const bool belongs_to_caller = code.is_core() && settings.inlining && has_nearby_block(frame);
  Target* whole = is_warm(code) && !belongs_to_caller ? target_for_calls(frame) : nullptr;
  if (whole != nullptr && whole->needs_code()) return whole;
  return settings.osr ? loop_to_credit(frame) : nullptr;
}

}  // namespace

Target* target_for_calls(Code& code, bool is_lambda) {
  const stack::CodeKind kind = code.outline().kind;
  const bool is_callable = kind == stack::CodeKind::Method || kind == stack::CodeKind::Block;
  if (!is_callable || code.parameter_count > kMostCompiledParameters || CodeFacts::is_too_large(code)) return nullptr;
  // The first of a block and a lambda with this code takes its one entry.
  if (code.compiled != nullptr && code.compiled_as_lambda != is_lambda) return nullptr;
  return &CodeHistory::target({.code = &code, .is_lambda = is_lambda});
}

Target* target_for_loop(Frame& frame, uint32_t header) {
  Code& code = frame.env.code();
  if (CodeFacts::is_too_large(code)) return nullptr;
  const CodeFacts& facts = CodeHistory::of(code).facts();
  if (facts.is_in_handler(header)) return nullptr;  // `$!` is found in interpreted frames only.
  // A loop that rescues is entered again after each exception, so this allocates nothing.
  static auto& entry = *new EntryPoint;
  entry.code = &code;
  entry.is_lambda = frame.env.has(RVM_ENV_LAMBDA);
  entry.loop = header;
  entry.blocks.clear();
  for (Env* env = &frame.env; entry.blocks.size() < kMostKnownBlocks;) {
    const RvmBlock* block = env->home().block().literal();
    if (block == nullptr || CodeFacts::is_too_large(env->code()) || !CodeHistory::of(env->code()).facts().uses_block())
      break;
    entry.blocks.push_back(static_cast<Code*>(block->code));
    env = reinterpret_cast<Env*>(block->env);
  }
  return &CodeHistory::target(entry);
}

Target* target_to_credit(Frame& frame, const Settings& settings) {
  Target* best = nullptr;
  std::vector<const Code*> nest;
  for (Frame* each = &frame; each != nullptr && !CodeFacts::is_too_large(each->env.code());) {
    Code& code = each->env.code();
    const bool is_recursive = !code.is_core() && std::ranges::find(nest, &code) != nest.end();
    if (is_recursive || nest.size() == kDeepestNest) break;
    nest.push_back(&code);
    if (Target* outer = outermost_in(*each, settings)) best = outer;
    Frame* caller = interpreted_caller(*each);
    each = caller != nullptr && would_inline(*each, *caller, settings) ? caller : nullptr;
  }
  return best;
}

}  // namespace rvm::jit
