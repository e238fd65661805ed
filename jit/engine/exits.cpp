// What generated code asks of the engine: exits, polls, and promotion to the second tier.
#include "jit/deopt/rebuild.h"
#include "jit/engine/engine.h"
#include "runtime/interp/call.h"
#include "runtime/interp/invoke.h"
#include "runtime/interp/polls.h"

namespace rvm::jit {
namespace {

// An exit and the interpreting that follows cost about as much as this many calls.
constexpr uint64_t kEventsPerExit = 100;

Unit& unit_at(RvmValue bits) { return Value::from_bits(bits).as<Unit>(); }

Value begin_stack_overflow() {
  return protect([]() -> Value { raise_stack_overflow(); });
}

bool is_any_captured(size_t innermost_count) {
  const RvmLink* link = rvm_machine.frame;
  for (; innermost_count > 0; --innermost_count, link = link->caller) {
    if (static_cast<const Frame*>(link)->env.has(RVM_ENV_CAPTURED)) return true;
  }
  return false;
}

}  // namespace

// The unit stays installed until its successor is ready, since it is still right.
Value Engine::take_exit(Unit& unit, unsigned id, const RvmValue* raw, Frame* replaced) {
  Exit& exit = unit.exits().exits[id];
  const ExitState& state = unit.exits().states[exit.state];
  if (!frames_fit(state, replaced)) return begin_stack_overflow();
  const bool unwinds = rebuild_frames(state, raw, replaced);
  ++exit.count;
  report_.statistics.exits += exit.reason == ExitReason::LoopEnd ? 0 : 1;

  const size_t frames_in_registers = state.layout.frames.size() - (unit.facts.keeps_locals_in_env ? 1 : 0);
  const bool was_captured = exit.reason == ExitReason::AfterCall && is_any_captured(frames_in_registers);
  unit.target.lessons.met_captures = unit.target.lessons.met_captures || was_captured;
  const bool is_costly = was_captured || kind_of(exit.reason) != ExitKind::Routine;
  if (is_costly && !unit.is_cancelled) {
    if (exit.count == 1 && settings_.verbosity >= 2) {
      const Code& code = *exit.origin.context_code;
      report_.log(2, "exit from {} at {}:{}: {}", unit.name(), code.script().path, code.line_at(exit.origin.context),
                  describe(was_captured ? ExitReason::Captured : exit.reason));
    }
    // The first exit only widens the profile: the interpreter has yet to run the instruction.
    unit.target.is_outdated = ++unit.costly_exits > 1;
    credit(&unit.target, settings_.counts_exactly() ? 1 : kEventsPerExit);
  }
  if (replaced != nullptr) return unwinds ? Value::unwind() : Value::unset();
  if (unwinds) return interpret_from_unwinding();
  if (register_stack.top <= register_stack.limit) return interpret();
  begin_stack_overflow();
  return interpret_from_unwinding();
}

void Engine::learn_from_exits(Unit& unit) {
  if (unit.costly_exits == 0) return;
  bool guessed_wrong = false;
  for (Exit& exit : unit.exits().exits) {
    if (exit.count == 0 || kind_of(exit.reason) == ExitKind::Routine) continue;
    guessed_wrong = guessed_wrong || kind_of(exit.reason) != ExitKind::NewCode;
    if (std::exchange(exit.was_learned_from, true)) continue;
    if (exit.reason == ExitReason::Receiver || exit.reason == ExitReason::Hoisted) {
      unit.target.lessons.met_other_receivers = true;
      lingering_shapes_.insert(unit.skipped_shapes.begin(), unit.skipped_shapes.end());
    }
    ++CodeHistory::of(*exit.origin.context_code).failures[{exit.origin.context, exit.origin.instruction, exit.reason}];
  }
  if (unit.costly_exits > 1 && !std::exchange(unit.was_held_against_target, true))
    ++(guessed_wrong ? unit.target.lessons.mutations : unit.target.lessons.extensions);
}

void Engine::unit_is_hot(Unit& unit) {
  unit.table[RVM_TABLE_COUNTDOWN] = unit.events_between_reports();
  if (unit.is_cancelled) return;
  unit.target.is_outdated = unit.target.lessons.deserves_second_tier = true;
  // Code that is still interpreted gains more from the compiler's time.
  credit(&unit.target, settings_.hot() / 2 + 1);
}

extern "C" {

RvmValue rvm_exit(RvmValue unit, unsigned exit_id, const RvmRawValue* raw, RvmValue replaced_env) {
  Frame* replaced = replaced_env != 0 ? Frame::of(*reinterpret_cast<Env*>(replaced_env)) : nullptr;
  const Value result = engine()->take_exit(unit_at(unit), exit_id, &raw->word, replaced);
  asm volatile("" : : "r"(unit));  // This returns into the unit, so the collector has to see it until then.
  return result.bits();
}

RvmValue rvm_cold_poll(RvmValue unit) {
  const bool has_more_to_do = poll_without_ruby_code();
  return has_more_to_do || unit_at(unit).is_cancelled || native_stack_is_full();
}

RvmValue rvm_cold_heat(RvmValue unit) {
  engine()->unit_is_hot(unit_at(unit));
  return 0;
}

int rvm_must_force_exit() { return engine()->must_force_exit(); }
}

}  // namespace rvm::jit
