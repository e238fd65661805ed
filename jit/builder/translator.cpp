#include "jit/builder/translator.h"

#include "runtime/interp/constants.h"
#include "runtime/interp/env.h"
#include "runtime/interp/tracing.h"

namespace rvm::jit {
namespace {

using rtl::Opcode;

// The C parameters of a unit, after its Code. That of a loop has only the first, which is the frame's environment.
constexpr int kSelfParameter = 0;
constexpr int kContextParameter = 1;
constexpr int kFirstParameter = 2;

Node* parameter(PathBuilder& builder, int64_t number) {
  Node* node = builder.make(Op::Parameter);
  node->number = number;
  builder.function.parameter_count = static_cast<uint32_t>(number + 1);
  return builder.place(node);
}

}  // namespace

bool build_unit(const Request& request, Knowledge& knowledge, BuiltUnit& unit) {
  return Translator(request, knowledge, unit).run();
}

bool Translator::run() {
  Code& code = *request.entry.code;
  InlineFrame root{.code = &code, .flags = request.entry.is_lambda ? unsigned{RVM_ENV_LAMBDA} : 0};
  knowledge.has_run(code);
  root.facts = &knowledge.facts_of(code);
  unit.keeps_locals_in_env = root.locals_in_env = root.facts->needs_env() || code.body().was_captured;
  root.block = {.value = nil()};
  frame = &root;
  keep_alive(code);
  learn(Question::IsTracing);
  path.block = function.new_block(1);
  path.registers.resize(code.body().rtl.register_count);
  if (request.entry.loop) {
    enter_loop(root);
  } else {
    enter_code(root);
  }
  return !failed_;
}

void Translator::enter_code(InlineFrame& root) {
  Code& code = *root.code;
  reg(root, rtl::kSelf) = parameter(*this, kSelfParameter);
  Node* context = parameter(*this, kContextParameter);
  if (code.parent() != nullptr) {
    root.outer_env = context;
  } else if (root.facts->uses_block() || root.locals_in_env || request.keeps_dead_locals) {
    root.block.value = context;
  }
  for (uint32_t index = 0; index < code.local_count; ++index) {
    reg(root, rtl::kFirstLocal + index) =
        index < code.parameter_count ? parameter(*this, kFirstParameter + index) : nil();
  }
  if (root.locals_in_env) {
    root.locals_in_env = false;
    Exposure exposure;
    root.env = expose(root, exposure);
    root.locals_in_env = true;
  }
  begin_instruction();
  add(Op::Count, {});
  Node* poll = add(Op::PollAtEntry, {}, ExitReason::Poll);
  translate_frame(0, static_cast<uint32_t>(code.body().rtl.instructions.size() - 1));
  // Code that makes no call cannot recurse, and whoever calls it again and again polls.
  poll->removed = function.sites.empty();
  function.tidy();
}

void Translator::enter_loop(InlineFrame& root) {
  const uint32_t header = root.position = *request.entry.loop;
  root.env = parameter(*this, 0);
  root.assigned = root.facts->assigned_in_loop(header);
  if (root.code->parent() != nullptr) root.outer_env = load(root.env, word_of_env(offsetof(RvmEnv, outer)), 0);
  root.block.value = load(root.env, word_of_env(offsetof(RvmEnv, block)), 0);
  if (!request.entry.blocks.empty()) {
    root.block.code = request.entry.blocks.front();
    root.block.further = std::span(request.entry.blocks).subspan(1);
  }
  Node* registers = load(root.env, word_of_env(offsetof(RvmEnv, registers)), kRegisters);
  for (uint32_t index = 0; index < path.registers.size(); ++index) {
    if (is_live(root, index)) reg(root, index) = load(registers, index, kLocals, key_of(*root.code));
  }
  translate_frame(header, root.facts->loop_ends.at(header));
}

void Translator::translate_frame(uint32_t first, uint32_t last) {
  InlineFrame& current = *frame;
  for (current.position = first; current.position <= last && !failed_; ++current.position) {
    if (auto waiting = current.pending.extract(current.position)) {
      if (is_alive()) waiting.mapped().push_back(take_path());
      merge(std::move(waiting.mapped()));
    }
    if (!is_alive()) continue;
    if (const auto loop = current.facts->loop_ends.find(current.position); loop != current.facts->loop_ends.end()) {
      failed_ = !current.pending.empty() && current.pending.begin()->first <= loop->second;  // A jump into the loop.
      open_loop();
    }
    begin_instruction();
    translate(current.instruction());
  }
}

void Translator::produce(Node* value) { finish_call(*frame, value); }

void Translator::finish_call(InlineFrame& caller, Node* value) {
  path.registers.resize(caller.first_register + caller.code->body().rtl.register_count);
  if (rtl::format_of(caller.instruction().opcode).operands[0] == rtl::OperandKind::Out) {
    set_in(caller, caller.instruction().a, value);
  }
  caller.pending[caller.position + 1].push_back(take_path());
}

bool Translator::skip_unreached() {
  if (!may_guess(ExitReason::Unreached)) return false;
  exit(ExitReason::Unreached);
  return true;
}

void Translator::translate(const Insn& insn) {
  switch (insn.origin()) {
    case Opcode::Move: return set_in(*frame, insn.a, get(insn.b));
    case Opcode::Load: return set_in(*frame, insn.a, literal());
    case Opcode::GetOuter:
    case Opcode::SetOuter: return access_outer(insn);
    case Opcode::GetGlobal:
    case Opcode::SetGlobal: return access_global(insn);
    case Opcode::GetIvar:
    case Opcode::SetIvar: return access_ivar(insn);
    case Opcode::GetConstant:
    case Opcode::GetScopedConstant: return get_constant(insn);

    case Opcode::NewString: return make_string();
    case Opcode::NewArray: return make_array(insn.as<format::List>());
    case Opcode::NewHash: return execute(get_all(insn.as<format::List>().registers, insn.c));
    case Opcode::Interpolate: return execute(get_all(insn.as<format::List>().registers, insn.c), 0);
    case Opcode::NewRange: return make_range(insn.as<format::Range>());
    case Opcode::ToString: return get(insn.b)->is(type::kString) ? produce(get(insn.b)) : execute({get(insn.b)});
    case Opcode::ToArray: return convert_to_array(insn.as<format::Move>());
    case Opcode::ArrayElement: return produce(add(Op::ArrayAt, {get(insn.b), integer(insn.c)}));
    case Opcode::MakeLambda: return make_lambda();

    case Opcode::Operate:
    case Opcode::Call:
    case Opcode::Super: return translate_call(insn);
    case Opcode::Yield: return translate_yield(*insn.call_site());
    case Opcode::Primitive: return call_primitive(*insn.call_site());
    case Opcode::BlockGiven: {
      const BlockSource block = home_block();
      return produce(
          box_truth(*this, block.code != nullptr ? function.truth(true) : add(Op::Not, {is(block.value, type::kNil)})));
    }

    case Opcode::Jump:
    case Opcode::Loop: return jump_to(frame->position + insn.b);
    case Opcode::BranchIf: return branch(insn, is(get(insn.a), type::kTruthy));
    case Opcode::BranchUnless: return branch(insn, add(Op::Not, {is(get(insn.a), type::kTruthy)}));
    case Opcode::BranchIfNil: return branch(insn, is(get(insn.a), type::kNil));
    case Opcode::BranchIfGiven: return branch_if_given(insn);
    case Opcode::CaseJump: return case_jump(insn.as<format::Case>());
    case Opcode::Leave: return leave(*frame, get(insn.a));
    case Opcode::Break:
    case Opcode::Return: return jump_out(insn);
    case Opcode::Rethrow: return rethrow(insn);
    default: return exit(ExitReason::Interpreted);
  }
}

}  // namespace rvm::jit
