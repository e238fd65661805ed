// Taking up what earlier runs have left: their units, their profiles, and the work that they did not finish.
#include <bit>

#include "jit/engine/credit.h"
#include "jit/engine/engine.h"
#include "jit/records/traits.h"
#include "runtime/interp/execution.h"
#include "runtime/interp/tracing.h"

namespace rvm::jit {
namespace {

// A record that does not fit may be waiting for a class or a constant. Its code is sampled this much later each time.
constexpr int32_t kCallsBetweenRecalls = 8;
constexpr uint32_t kMostVersionsFromStore = 16;

}  // namespace

CodeRecord* Engine::record_of(CodeHistory& history) {
  if (history.place) return Archive::find(*history.place);
  if (!archive_.may_hold_records()) return nullptr;
  history.place = archive_.place_of(history.code);
  CodeRecord* record = Archive::find(*history.place);
  history.earlier_runs = record != nullptr ? record->runs : 0;
  return record;
}

CodeRecord* Engine::whole_record_of(CodeHistory& history) {
  return record_of(history) != nullptr ? archive_.find_whole(*history.place) : nullptr;
}

TargetRecord* Engine::record_of(Target& target) {
  CodeRecord* record = record_of(*target.history);
  return record != nullptr ? record->find(key_of(target.entry)) : nullptr;
}

// The code has just been called, and is running in the current frame.
void Engine::meet(Code& code) {
  CodeHistory& history = CodeHistory::of(code);
  const CodeRecord* record = record_of(history);
  Target* target = record != nullptr && !record->targets.empty() ? target_for_calls(current_frame()) : nullptr;
  if (target == nullptr || recall(*target) || !target->has_met_record || !target->needs_code()) return;
  const auto later = static_cast<int32_t>(std::min<uint32_t>(target->recall_requests, Settings::kEventsPerSample));
  code.countdown = history.calls.wound_to = std::min(history.calls.wound_to, kCallsBetweenRecalls * later);
}

void Engine::meet_loop(Frame& frame, uint32_t header) {
  const CodeRecord* record = record_of(CodeHistory::of(frame.env.code()));
  if (Target* target = record != nullptr && !record->targets.empty() ? target_for_loop(frame, header) : nullptr)
    recall(*target);
}

// Returns whether a stored unit now serves the target. Each try waits twice as long as the last.
bool Engine::recall(Target& target) {
  if (!target.needs_code() || target.pending != nullptr || is_recalling_ || is_paused_ || trace_hook != nullptr)
    return false;
  if (!std::has_single_bit(++target.recall_requests)) return false;
  const bool is_first = !target.has_met_record;
  const bool is_served = install_stored(target);
  if (const TargetRecord* record = is_first && target.has_met_record ? record_of(target) : nullptr)
    carry_on(target, *record);
  return is_served;
}

bool Engine::install_stored(Target& target) {
  const TargetRecord* record = record_of(target);
  if (record != nullptr && record->has_dropped_units) {
    whole_record_of(*target.history);
    record = record_of(target);
  }
  if (record == nullptr || target.versions >= kMostVersionsFromStore) return false;
  if (!std::exchange(target.has_met_record, true) && target.versions == 0) target.lessons = record->lessons;
  if (target.installed != nullptr) target.worn_out_serial = std::max(target.worn_out_serial, target.installed->serial);

  // Making a body for a callee may run the core library's code, and so come back here.
  is_recalling_ = true;
  const heap::NoCollection while_nouns_are_held;
  const auto serves = [&](const std::shared_ptr<const UnitRecord>& unit) {
    return unit->serial > target.worn_out_serial && install_stored(target, *unit);
  };
  const bool is_served = std::ranges::any_of(std::vector(record->units), serves);
  is_recalling_ = false;
  if (TargetRecord* used = is_served ? record_of(target) : nullptr) Archive::drop_units(*target.history->place, *used);
  return is_served;
}

bool Engine::install_stored(Target& target, const UnitRecord& record) {
  const auto start = std::chrono::steady_clock::now();
  const auto refuse = [&](std::string_view why) {
    report_.note_refusal(target, why);
    return false;
  };
  if (!record.facts.precautions.covers(precautions_)) return refuse("the program now looks into its frames");
  Linkage linkage;
  PackedExits exits;
  if (const std::optional<Question> changed = link_unit(target.entry, record, *this, linkage, exits))
    return refuse(fmt::format("it relies on {}, and finds otherwise so far", info_of(*changed).text));
  const std::shared_ptr<SharedObject> object = archive_.claim(record);
  if (!object) return refuse("its machine code is lost or damaged");

  Unit& unit = make_internal<Unit>(target);
  static_cast<Linkage&>(unit) = std::move(linkage);
  unit.facts = record.facts;
  unit.exit_table = std::move(exits);
  unit.serial = record.serial;
  unit.is_from_store = true;
  ++target.versions;
  target.pending = &unit;
  target.events = 0;
  queue_.remove(target);
  track(unit);
  service_.do_without_if_broken();
  report_.note_acceptance(target);
  CompileResult loading;
  loading.milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  return finish(unit, object, record.position, loading);
}

// It has proved hot once, and its profile is in the store, so there is nothing to wait for.
void Engine::carry_on(Target& target, const TargetRecord& record) {
  if (record.heat_when_left == 0 || !may_compile()) return;
  has_carried_on_ = true;
  target.is_outdated = target.installed != nullptr;
  target.history->note();
  queue_.heat_up(target, static_cast<double>(record.heat_when_left));
  report_.note_queued(target);
  queue_.add(target);
  request_poll(Poll::Jit);
}

bool Engine::has_run(Code& code) {
  if (!archive_.may_hold_records()) return code.existing_body() != nullptr;
  CodeHistory& history = CodeHistory::of(code);
  const CodeRecord* record = history.has_stored_profile ? nullptr : whole_record_of(history);
  if (record != nullptr && !record->profile.facts.empty()) {
    history.has_stored_profile = true;
    merge_profile(Profile(record->profile), code, history.failures, *this);
    history.forget_size();
  }
  return code.existing_body() != nullptr;
}

}  // namespace rvm::jit
