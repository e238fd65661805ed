// Leaving units, profiles and unfinished work in the store. A run that has learned nothing writes nothing.
#include "jit/engine/engine.h"
#include "jit/records/traits.h"

namespace rvm::jit {
namespace {

// A server is often killed, and never gets to its exit.
constexpr std::chrono::seconds kTimeBetweenSaves(10);
constexpr uint32_t kRunsToSettle = 2;

}  // namespace

CodeRecord* Engine::record_to_change(CodeHistory& history) {
  if (archive_.store_for_writing() == nullptr) return nullptr;
  record_of(history);
  return history.place ? archive_.change(*history.place) : nullptr;
}

void Engine::file_unit(Unit& unit, const std::string& library, size_t position) {
  const std::shared_ptr<UnitRecord> filed = std::exchange(unit.unfiled_record, nullptr);
  CodeRecord* record = filed ? record_to_change(*unit.target.history) : nullptr;
  if (record == nullptr) return;
  filed->library = library;
  filed->position = static_cast<uint32_t>(position);
  filed->facts = unit.facts;
  TargetRecord& target = record->at(key_of(unit.target.entry));
  target.lessons = unit.target.lessons;
  target.add(filed);
  unit.serial = filed->serial;
  unit.target.has_met_record = true;
}

void Engine::file_profile(CodeHistory& history) {
  if (!has_run(history.code)) return;
  Profile profile = record_profile(history.code, history.failures, *this);
  const CodeRecord* stored = whole_record_of(history);
  if (stored != nullptr && !stored->profile.facts.empty() && profile.fact_count <= stored->profile.fact_count) return;
  history.profile_has_grown = history.has_stored_profile = true;
  if (CodeRecord* record = record_to_change(history)) record->profile = std::move(profile);
}

void Engine::file_unfinished_work(CodeHistory& history) {
  // If a run is too short for even the first of it, the next will be too.
  const bool is_hopeless = has_carried_on_ && report_.statistics.compiled == report_.statistics.from_store;
  for (Target& target : history.targets) {
    const bool is_left = (target.is_queued || target.pending != nullptr) && !is_hopeless;
    const TargetRecord* stored = record_of(target);
    if (is_left == (stored != nullptr && stored->heat_when_left != 0)) continue;
    CodeRecord* record = record_to_change(history);
    if (record == nullptr) return;
    TargetRecord& changed = record->at(key_of(target.entry));
    changed.heat_when_left = is_left ? static_cast<uint64_t>(queue_.heat_of(target)) + 1 : 0;
    changed.lessons = target.lessons;
  }
}

void Engine::save_now_and_then() {
  const auto now = std::chrono::steady_clock::now();
  if (now - saved_at_ < kTimeBetweenSaves || is_recalling_) return;
  saved_at_ = now;
  const heap::NoCollection while_nouns_are_held;
  // Training needs to know all that was warm, at the end.
  if (!settings_.trains) {
    for (CodeHistory* history : CodeHistory::take_noted()) file_profile(*history);
  }
  archive_.save();
}

void Engine::save_at_exit() {
  const Statistics& counts = report_.statistics;
  if (!archive_.is_in_use() || (counts.queued == 0 && counts.compiled == 0)) return;
  const heap::NoCollection while_nouns_are_held;
  for (Unit* unit : units_) learn_from_exits(*unit);
  for (CodeHistory* history : CodeHistory::take_noted()) {
    const CodeRecord* stored = record_of(*history);
    const bool is_settled = stored != nullptr && stored->runs >= kRunsToSettle;
    if (counts.queued != 0 || !is_settled) file_profile(*history);
    if (!service_.broken()) file_unfinished_work(*history);
    if (CodeRecord* record = is_settled ? nullptr : record_to_change(*history))
      record->runs = history->earlier_runs + 1;
  }
  archive_.save();
}

}  // namespace rvm::jit
