// What happens when one of the interpreter's counters runs out.
#include <algorithm>

#include "jit/engine/credit.h"
#include "jit/engine/engine.h"
#include "runtime/interp/invoke.h"
#include "runtime/interp/tracing.h"

namespace rvm::jit {
namespace {

// A script that is over before this many calls and iterations starts no thread and no compiler.
constexpr uint64_t kEventsOfShortScript = 60'000;
// A core iterator's loop is shared by all blocks, so it looks for compiled code only now and then.
constexpr int32_t kIterationsBetweenLooks = 63;
constexpr uint32_t kInstructionsPerEvent = 12;
constexpr size_t kLongCode = 120;  // It is sampled more often.
// With a low threshold, the core library would otherwise be compiled method by method in every process.
constexpr uint64_t kLeastEventsOfCoreCode = 1000;
// While the compiler is this far behind, more samples would only cost time.
constexpr size_t kLongQueue = 100;
constexpr int32_t kSparserSampling = 8;
// How many times as hot as usual code has to be if an earlier run has seen it, and did without compiling it.
constexpr uint64_t kRipeness = 8;
// What two runs have left uncompiled has to cost the interpreter about as much as it would cost the compiler.
constexpr uint64_t kRipenessFromThirdRun = 128;
// What surrounds a compiled loop knows the values that it starts with, and is worth compiling after some 100 entries.
constexpr uint64_t kEventsPerLoopEntry = 125;
constexpr uint64_t kEntriesPerSample = 8;

}  // namespace

int32_t Engine::first_countdown() const {
  const uint32_t events =
      settings_.counts_exactly() ? std::min(settings_.hot(), settings_.hot_loop()) : Settings::kWarm;
  return static_cast<int32_t>(std::clamp<uint32_t>(events, 1, Settings::kEventsPerSample)) - 1;
}

void Engine::method_created(Code& code) {
  if (!settings_.ahead_of_time || CodeFacts::is_too_large(code) || code.parameter_count > kMostCompiledParameters)
    return;
  code.countdown = 0;
  credit(&CodeHistory::target({&code}), settings_.hot());
}

// Returns how many events the counter has seen since it was wound, and winds it again.
int32_t Engine::count(CodeHistory& history, Counter& counter, int32_t remaining) {
  const bool is_first = counter.total == 0;
  if (is_first && &counter == &history.calls) report_.note_interpreted(history);
  const int32_t events =
      std::max((is_first && !settings_.ahead_of_time ? first_countdown() : counter.wound_to) - remaining, 1);
  counter.total += events;
  counter.wound_to =
      settings_.counts_exactly() && !history.code.is_core() ? first_countdown() : Settings::kEventsPerSample - 1;
  const bool is_no_longer_short = events_ < kEventsOfShortScript && events_ + events >= kEventsOfShortScript;
  if (is_no_longer_short && report_.statistics.from_store == 0) service_.warm_up();
  if (counter.total >= Settings::kEventsPerSample || settings_.trains) history.note();
  events_ += events;
  if (events >= Settings::kEventsPerSample) queue_.tick();
  return events;
}

uint64_t Engine::events_needed(const Target& target) const {
  const EntryPoint& entry = target.entry;
  uint64_t needed = entry.loop ? settings_.hot_loop() : settings_.hot();
  if (entry.code->is_core() && std::ranges::all_of(entry.blocks, &Code::is_core))
    needed = std::max(needed, kLeastEventsOfCoreCode);
  // Code that keeps being cancelled has to show more before each new version.
  if (target.installed == nullptr) needed <<= target.versions;
  // Code whose stored units do not fit has not done without them.
  const bool is_deprived = target.has_met_record && target.versions == 0;
  if (settings_.counts_exactly() || settings_.trains || target.history->earlier_runs == 0 || is_deprived) return needed;
  return needed * (target.history->earlier_runs == 1 ? kRipeness : kRipenessFromThirdRun);
}

void Engine::credit(Target* target, uint64_t events) {
  if (target == nullptr || !target->needs_code() || recall(*target) || target->pending != nullptr) return;
  target->events += events;
  target->history->note();
  queue_.heat_up(*target, static_cast<double>(events));
  const uint64_t needed = events_needed(*target);
  const bool is_short = events_ < 2 * kEventsOfShortScript && report_.statistics.from_store == 0;
  if (target->events < needed || (is_short && !settings_.counts_exactly() && !settings_.osr_threshold)) return;
  if (!target->is_queued && target->versions == 0 && !settings_.counts_exactly() &&
      !reincarnations_.admit(describe(target->entry), target->events / needed)) {
    return;
  }
  if (!target->is_queued) report_.note_queued(*target);
  queue_.add(*target);
  start_compiling();
}

void Engine::code_is_hot(Code& code) {
  CodeHistory& history = CodeHistory::of(code);
  const int32_t events = count(history, history.calls, -1);
  if (!settings_.counts_exactly() && code.body().rtl.instructions.size() > kLongCode) history.calls.wound_to /= 10;
  if (!settings_.counts_exactly() && queue_.size() > kLongQueue) history.calls.wound_to *= kSparserSampling;
  code.countdown = history.calls.wound_to;
  history.runs_as_lambda = current_frame().env.has(RVM_ENV_LAMBDA);
  if (trace_hook == nullptr) meet(code);
  if (trace_hook != nullptr || code.compiled != nullptr || (events <= Settings::kWarm && !settings_.counts_exactly()))
    return;
  Frame& frame = current_frame();
  Target* target = settings_.counts_exactly() ? target_for_calls(frame) : target_to_credit(frame, settings_);
  // A call of long code counts for several.
  const uint64_t weight = settings_.counts_exactly() ? 1 : 1 + history.size().own / kInstructionsPerEvent;
  credit(target, events * weight);
  while (settings_.ahead_of_time && target != nullptr && (target->is_queued || target->pending != nullptr) &&
         !batches_.empty()) {
    wait_for_oldest_batch();
    start_compiling();
  }
}

Value Engine::loop_is_hot(Frame& frame, Insn& loop) {
  CodeHistory& history = CodeHistory::of(frame.env.code());
  const uint32_t header = history.code.body().index_of(frame.instruction());
  Counter& counter = history.loops[header];
  const uint64_t samples_before = counter.total / Settings::kEventsPerSample;
  const int32_t events = count(history, counter, loop.as<format::Loop>().countdown);
  const bool may_replace = settings_.osr && trace_hook == nullptr;
  if (may_replace && !history.code.is_core() && (events > 1 || settings_.counts_exactly())) meet_loop(frame, header);
  Target* own = may_replace && (history.has_compiled_loop || settings_.counts_exactly())
                    ? target_for_loop(frame, header)
                    : nullptr;
  const auto has_fitting_code = [&] {
    if (own == nullptr || own->installed == nullptr) return false;
    if (!frame.env.has(RVM_ENV_CAPTURED) || own->installed->facts.keeps_locals_in_env) return true;
    cancel(*own->installed, "its variables were captured");
    return false;
  };

  const bool has_code = has_fitting_code();
  if (trace_hook != nullptr || (has_code && settings_.counts_exactly())) {
    // Nothing more is needed.
  } else if (settings_.counts_exactly()) {
    if (Target* whole = history.code.is_core() ? nullptr : target_for_calls(frame)) whole->events += events;
    credit(own, events);
  } else if (has_code) {
    if (++own->loop_entries % kEntriesPerSample == 0)
      credit(target_to_credit(frame, settings_), kEntriesPerSample * kEventsPerLoopEntry);
  } else if (counter.total / Settings::kEventsPerSample != samples_before) {
    credit(target_to_credit(frame, settings_), Settings::kEventsPerSample);
  }

  const bool is_ready = has_fitting_code();  // Credit may have brought other code, from the store.
  if (history.has_compiled_loop && history.code.is_core()) counter.wound_to = kIterationsBetweenLooks;
  if (is_ready && !history.code.is_core()) counter.wound_to = 0;
  loop.as<format::Loop>().countdown = counter.wound_to;
  return is_ready ? enter_loop(*own->installed, frame) : Value::unset();
}

// The unit's activation takes the frame's place on the chain. An exit puts the frame back.
Value Engine::enter_loop(Unit& unit, Frame& frame) {
  if (frame.env.has(RVM_ENV_CAPTURED)) frame.env.current().write_barrier_for_all();
  rvm_machine.frame = frame.caller;
  const auto entry = reinterpret_cast<RvmValue (*)(Code*, Env*)>(unit.entry);
  const Value outcome = Value::from_bits(entry(nullptr, &frame.env));
  if (rvm_machine.frame == frame.caller) {  // It is unwinding, and no handler of the frame is concerned.
    rvm_machine.frame = &frame;
    frame.set_instruction(nullptr);
  }
  return outcome;
}

}  // namespace rvm::jit
