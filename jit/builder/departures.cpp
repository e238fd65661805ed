// `break` and `return` in a block, on their way through frames and `ensure` clauses.
//
// Within a unit they are jumps. Between units they unwind as they do in the interpreter, and the unit of their target
// takes them up after its call.
#include <algorithm>

#include "jit/builder/translator.h"

namespace rvm::jit {
namespace {

using rtl::Opcode;

constexpr double kShareOfDepartures = 0.3;

bool is_lambda(const InlineFrame& frame) { return (frame.flags & RVM_ENV_LAMBDA) != 0; }
bool is_left_by_return(const InlineFrame& frame) { return is_lambda(frame) || frame.code->parent() == nullptr; }

// The frame that a `return` here leaves, or else the outermost block around it that is in the unit.
InlineFrame& home_of(InlineFrame& frame) {
  return is_left_by_return(frame) || frame.outer == nullptr ? frame : home_of(*frame.outer);
}

// Only blocks that have run count.
bool may_do(const Code* block, Opcode opcode) {
  const Body* body = block != nullptr ? block->existing_body() : nullptr;
  if (body == nullptr) return false;
  return std::ranges::count(body->rtl.instructions, opcode, &rtl::Instruction::opcode) != 0 ||
         (opcode == Opcode::Return &&
          std::ranges::any_of(body->blocks, [&](const Code* inner) { return may_do(inner, opcode); }));
}

// The innermost frame on the way that has an `ensure` clause to run, or null.
InlineFrame* first_holding_up(InlineFrame* frame, Departure departure) {
  for (; frame != (departure.ends_call ? departure.target : departure.target->caller); frame = frame->caller) {
    if (frame->facts->ensure_around(frame->position) != nullptr) return frame;
  }
  return nullptr;
}

}  // namespace

void Translator::jump_out(const Insn& insn) {
  const bool ends_call = insn.opcode == Opcode::Break && !is_lambda(*frame);
  InlineFrame& block = ends_call ? *frame : home_of(*frame);
  if (ends_call ? block.outer != nullptr : is_left_by_return(block))
    return depart({ends_call ? block.outer : &block, ends_call}, get(insn.a));

  if (&block != &root() || request.entry.loop || is_under_handler()) return exit(ExitReason::Interpreted);
  Node* unwinding = make(Op::Execute, {function.address(frame->code), address_here(Question::InstructionAt),
                                       get(insn.a), block.outer_env});
  unwinding->pointer = make_site({}, false);
  add(Op::Return, {place(unwinding)});
  path = {};
}

void Translator::depart(Departure departure, Node* value) {
  if (InlineFrame* holder = first_holding_up(frame, departure)) return enter_ensure(*holder, departure, value);
  if (departure.ends_call) return finish_call(*departure.target, value);
  leave(*departure.target, value);
}

// The clause catches what the interpreter could go on with, should the clause exit: see `resume_caught`.
void Translator::enter_ensure(InlineFrame& owner, Departure departure, Node* value) {
  const stack::Handler& handler = *owner.facts->ensure_around(owner.position);
  if (owner.is_replaced_loop() || owner.departures.try_emplace(handler.target, departure).first->second != departure)
    return exit(ExitReason::Interpreted);
  const Value distance = Value::fixnum(owner.depth - departure.target->depth);
  Node* caught = new_array(*this, {value, constant(distance), constant(Value::boolean(departure.ends_call))});
  path.registers.resize(owner.first_register + owner.code->body().rtl.register_count);
  set_in(owner, rtl::kFirstLocal + handler.local, caught);
  owner.pending[handler.target].push_back(take_path());
}

// Compiled code enters a handler only by `enter_ensure`.
void Translator::rethrow(const Insn& insn) {
  for (const stack::Handler& handler : frame->code->body().rtl.handlers) {
    const bool ends_here = handler.target_end == frame->position + 1 && frame->departures.contains(handler.target);
    if (ends_here) return depart(frame->departures.at(handler.target), add(Op::ArrayAt, {get(insn.a), integer(0)}));
  }
  exit(ExitReason::Interpreted);
}

// After a call that was given blocks of this unit. The path goes on if the call did not end in one of their departures.
void Translator::take_up_departures(Node* result, Node* is_undisturbed, const Exposure& exposure) {
  const auto take_up = [&](Departure departure, Node* tag) {
    InlineFrame& target = *departure.target;
    if (first_holding_up(frame, departure) != nullptr || (!departure.ends_call && target.is_replaced_loop())) return;
    Node* env = target.locals_in_env ? target.env : exposure.at(target.depth);
    Path other = fork(add(Op::Both, {add(Op::IsDeparture, {result, env, tag}), is_undisturbed}), kShareOfDepartures);
    Node* value = add(Op::DepartingValue, {result});
    reload_locals(exposure);
    depart(departure, value);
    path = std::move(other);
  };
  std::set<InlineFrame*> homes;
  for (InlineFrame* owner : frames()) {
    const CallSite* site = exposure.contains(owner->depth) ? owner->instruction().call_site() : nullptr;
    if (site == nullptr || !site->has_literal_block()) continue;
    const Code* block = owner->code->body().blocks[site->block_index];
    if (may_do(block, Opcode::Break))
      take_up({owner, true}, constant(fetch(Question::BlockOf, owner->code, site->block_index)));
    InlineFrame& home = home_of(*owner);
    const bool is_method = is_lambda(home) || home.code->outline().kind == stack::CodeKind::Method;
    if (is_method && may_do(block, Opcode::Return) && homes.insert(&home).second) take_up({&home, false}, nil());
  }
}

}  // namespace rvm::jit
