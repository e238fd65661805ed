// Deciding what to inline, and inlining methods and blocks.
#include <fmt/core.h>

#include <algorithm>

#include "jit/builder/translator.h"
#include "runtime/interp/env.h"
#include "runtime/interp/site_calls.h"

namespace rvm::jit {
namespace {

// In instructions that have run. A trivial method is no larger than the call to it.
constexpr uint32_t kTrivialSize = 8;
constexpr uint32_t kNodesPerInstruction = 3;
constexpr uint32_t kRoomForWhatIsSmall = 6000;
constexpr uint32_t kLeastShareOfRoom = 12;  // Compiled code that is larger is not compiled a second time.
constexpr int kDeepestNest = 40;
constexpr int kDeepestRecursion = 3;
// An exit may have to push its frames into the register stack's headroom.
constexpr uint32_t kMostFrameBytes = 6 << 10;
constexpr double kRare = 0.02;
constexpr double kInInnerLoop = 20;

}  // namespace

const char* Translator::obstacle_to_inlining(Code& code, bool passes_block) {
  if (!request.inlines) return "inlining is off";
  if (!knowledge.has_run(code)) return "it has never run";
  if (CodeFacts::is_too_large(code)) return "it is too large";
  // The core library's code may have been captured for some other caller.
  const bool is_captured = code.body().was_captured && (!code.is_core() || request.expects_captures);
  if (is_captured || knowledge.facts_of(code).needs_env()) return "its variables are needed in memory";

  uint32_t frame_bytes = code.frame_bytes;
  int activations = 0;
  for (const InlineFrame* each : frames()) {
    frame_bytes += each->code->frame_bytes;
    activations += each->code == &code ? 1 : 0;
  }
  if (frame->depth == kDeepestNest || frame_bytes > kMostFrameBytes) return "the nest is too deep";
  const CodeSize size = knowledge.size_of(code);
  const bool is_part_of_iterator = code.is_core() && (passes_block || code.parent() != nullptr);
  if (activations > 0 && !is_part_of_iterator) {
    if (activations > kDeepestRecursion || size.own > request.inline_size || size.has_loop) return "it is recursive";
    // Each level doubles the code of a method that calls itself twice, so only what stays hot gets more than one.
    if (activations > 1 && !request.is_second_tier) {
      unit.ran_out_of_room = true;
      return "it is recursive";
    }
  }
  const bool is_own_block = code.parent() != nullptr && frame->instruction().origin() == rtl::Opcode::Yield;
  const bool is_trivial = size.own <= std::min(kTrivialSize, request.inline_size) && !passes_block && !size.has_loop;
  if (is_trivial || is_own_block)
    return placed_count() < request.room + kRoomForWhatIsSmall ? nullptr : "the unit is full";

  const double frequency = path.block->frequency;
  if (frequency < kRare) return "the call is rare";
  if (size.own > (frequency >= 0.5 || passes_block ? request.hot_inline_size : request.inline_size))
    return "it is too large";
  if (!passes_block && size.spends_its_time_in_loops(request.inline_size)) return "it spends its time in loops";
  if (code.compiled != nullptr && !code.is_core() && !passes_block && activations == 0 &&
      size.nest > request.room / kLeastShareOfRoom) {
    unit.ran_out_of_room = true;
    return "it has code of its own";
  }
  // A block that is passed out of line costs far more than a call.
  const uint32_t room = passes_block || frequency >= kInInnerLoop ? 2 * request.room : request.room;
  if (placed_count() + (code.is_core() ? 0 : kNodesPerInstruction * std::min(size.nest, 4 * size.own)) <= room)
    return nullptr;
  unit.ran_out_of_room = true;
  return "the unit is full";
}

void Translator::explain(std::string_view decision) const {
  if (!request.explain) return;
  const Code& code = *origin()->context_code;
  request.explain(fmt::format("{} at {}:{}", decision, code.script().path, code.line_at(origin()->context)));
}

bool Translator::should_inline(Code& code, bool passes_block) {
  const char* obstacle = obstacle_to_inlining(code, passes_block);
  if (request.explain) {
    explain(obstacle == nullptr ? "inlined " + code.label()
                                : fmt::format("did not inline {}, as {},", code.label(), obstacle));
  }
  return obstacle == nullptr;
}

void Translator::inline_frame(InlineFrame callee, Node* self, const std::vector<Node*>& parameters) {
  Code& code = *callee.code;
  callee.facts = &knowledge.facts_of(code);
  callee.caller = frame;
  callee.depth = frame->depth + 1;
  callee.first_register = static_cast<uint32_t>(path.registers.size());
  if (callee.outer_env == nullptr && !callee.facts->uses_block() && !request.keeps_dead_locals)
    callee.block = {.value = nil()};
  path.registers.push_back(self);
  path.registers.insert(path.registers.end(), parameters.begin(), parameters.end());
  path.registers.resize(callee.first_register + rtl::kFirstLocal + code.local_count, nil());
  path.registers.resize(callee.first_register + code.body().rtl.register_count);
  keep_alive(code);
  unit.inlined.push_back(&code);

  const Origin* call_origin = origin();
  frame = &callee;
  translate_frame(0, static_cast<uint32_t>(code.body().rtl.instructions.size() - 1));
  frame = callee.caller;
  restore_origin(call_origin);
}

BlockSource Translator::home_block() {
  const InlineFrame* home = frame;
  while (home->outer != nullptr) home = home->outer;
  BlockSource block = home->block;
  if (home->outer_env != nullptr) block.value = add(Op::HomeBlock, {home->outer_env});
  return block;
}

void Translator::translate_yield(CallSite& site) {
  const BlockSource block = home_block();
  Call call{nullptr, get_all(site.operands, site.operand_count), site.keywords(), {.value = nil()}};
  const bool is_yield = is_plain_yield(site);
  if (is_yield && site.has(stack::kCallBlockParameter)) learn(here(Question::IsPlainYield));
  const bool is_direct = is_yield && !site.has(stack::kCallKeywordSplat | stack::kCallBlockArgument) &&
                         (!site.has(stack::kCallSplat) || expand_splat(*this, call));
  if (is_direct && block.code != nullptr && inline_block(block, call)) return;
  if (is_direct && block.owner == nullptr && block.value->is_constant() && block.value->is(type::kSymbol) &&
      call.positional_count() > 0) {
    Call sent = call;
    sent.receiver = sent.arguments.front();
    sent.arguments.erase(sent.arguments.begin());
    if (send_to_symbol(block.value->value().as_symbol(), sent)) return;
  }
  Exposure exposure;
  std::vector<Node*> inputs = {pass_block(block, exposure)};
  const bool is_simple = is_direct && call.keywords.empty() && !site.has(stack::kCallBlockParameter);
  if (!is_simple) {
    inputs.insert(inputs.begin(), address_here(Question::OperandAt));
    call.arguments = get_all(site.operands, site.operand_count);
  }
  inputs.insert(inputs.end(), call.arguments.begin(), call.arguments.end());
  call_out(make(is_simple ? Op::CallBlock : Op::YieldSite, std::move(inputs)), exposure);
}

// The yield's own site is shared by every block, so the receivers are those that the symbol has been sent to anywhere.
bool Translator::send_to_symbol(Symbol name, const Call& call) {
  if (likely_shape(call.receiver) != RVM_SHAPE_INTERNAL) return send_to_known_shape(name, call, false);
  const ShapeId shape = only_receiver_of_symbol_block(name);
  if (shape == RVM_SHAPE_INTERNAL || shape_table[shape] == nullptr || !may_guess(ExitReason::Argument)) return false;
  Call checked = call;
  checked.receiver = expect_shape(call.receiver, shape, ExitReason::Argument);
  return send_to_known_shape(name, checked, false);
}

bool Translator::inline_block(const BlockSource& block, const Call& call) {
  if (!should_inline(*block.code, false)) return false;
  const auto parameters = match_arguments(*this, *block.code, call, false);
  if (!parameters) return false;
  InlineFrame callee{.code = block.code, .outer = block.owner, .block = {.value = nil()}};
  if (block.owner == nullptr) callee.outer_env = add(Op::EnvOfBlock, {block.value});
  if (!block.further.empty()) callee.block = {.code = block.further.front(), .further = block.further.subspan(1)};
  Node* self = block.owner != nullptr ? reg(*block.owner, rtl::kSelf) : load(callee.outer_env, kFirstRegisterWord, 0);
  inline_frame(std::move(callee), self, *parameters);
  return true;
}

// Inlines the Proc that is a constant, or the only code that the site has called.
bool Translator::inline_proc(const Call& call) {
  const CallSite& site = *frame->instruction().call_site();
  const bool is_constant = call.receiver->is_constant();
  if (!is_constant && (site.proc == nullptr || site.proc_varies || !may_guess(ExitReason::Argument))) return false;
  const Proc& example = is_constant ? call.receiver->value().as<Proc>() : *site.proc;
  if (example.code == nullptr || !should_inline(*example.code, false)) return false;
  learn(is_constant ? Query{Question::CodeOf, {operand_word(&example)}} : here(Question::ProcCodeAt));
  const auto parameters = match_arguments(*this, *example.code, call, example.lambda);
  if (!parameters) return false;

  const auto* words = reinterpret_cast<const RvmValue*>(&example);
  const auto word_of = [&](const void* field) { return static_cast<const RvmValue*>(field) - words; };
  Node* env = is_constant ? function.address(fetch<Env*>(Question::EnvOf, &example)) : nullptr;
  if (!is_constant) {
    guard(add(Op::Same, {load(call.receiver, word_of(&example.code), 0), constant(example.code)}),
          ExitReason::Argument);
    Node* is_lambda = make(Op::IsFlagSet, {call.receiver});
    is_lambda->number = reinterpret_cast<const char*>(&example.lambda) - reinterpret_cast<const char*>(words);
    is_lambda = place(is_lambda);
    guard(example.lambda ? is_lambda : add(Op::Not, {is_lambda}), ExitReason::Argument);
    env = load(call.receiver, word_of(&example.env), 0);
  }
  const unsigned flags = example.lambda ? unsigned{RVM_ENV_LAMBDA} : 0;
  Node* self = is_constant ? constant(fetch(Question::SelfOf, &example)) : load(env, kFirstRegisterWord, 0);
  inline_frame({.code = example.code, .flags = flags, .outer_env = env, .block = {.value = nil()}}, self, *parameters);
  return true;
}

}  // namespace rvm::jit
