// From the hottest targets to the store or the compiler, and from their results to installed units.
#include "jit/emit/emit.h"
#include "jit/engine/engine.h"
#include "runtime/core/profiling/profiling.h"
#include "runtime/interp/tracing.h"

namespace rvm::jit {
namespace {

// In nodes. Starting the compiler costs as much as a few hundred, so small units share a file.
constexpr size_t kLargestBatch = 450;
constexpr size_t kNodesPerInstruction = 3;
constexpr double kLeastShareOfHottest = 0.1;

struct Batch {
  std::vector<Unit*> units;
  std::vector<std::string> texts;
};

void dump(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

// What was inlined from the header belongs to the statement before it.
void map_code(Unit& unit, size_t position) {
  std::optional<NumberedPlace> current;
  for (const LineSpan& span : unit.object->lines()) {
    if (const std::optional<NumberedPlace> numbered = place_of_line(span.line)) current = numbered;
    if (current && current->position == position && span.start < span.end)
      unit.map->add_code(span.start, span.end, current->place);
  }
}

}  // namespace

bool Engine::may_compile() const { return !is_paused_ && trace_hook == nullptr && !service_.broken(); }

void Engine::start_compiling() {
  const profiling::Optimising counted_apart;
  while (may_compile() && batches_.size() < settings_.threads.value_or(1)) {
    Target* hottest = queue_.hottest();
    if (hottest == nullptr) return;
    submit_batch(*hottest);
    while (settings_.wait && !batches_.empty()) wait_for_oldest_batch();
  }
}

void Engine::wait_for_oldest_batch() {
  service_.wait_for(batches_.begin()->first);
  collect_finished();
}

void Engine::submit_batch(Target& first) {
  const double heat = queue_.heat_of(first);
  // A profiler is told of whole files.
  const size_t room = settings_.perf_map ? 1 : kLargestBatch;
  std::map<int, Batch> by_level;
  size_t size = 0;
  for (Target* target = &first; target != nullptr && size < room; target = queue_.hottest()) {
    const bool fits = size + CodeRecord::of(*target->entry.code).size().with_blocks * kNodesPerInstruction <= room;
    if (size != 0 && (!fits || queue_.heat_of(*target) < heat * kLeastShareOfHottest)) break;
    queue_.remove(*target);
    std::optional<Draft> drafted = target->needs_code() ? draft(*target) : std::nullopt;
    if (!drafted || take_from_store(*drafted)) continue;
    adopt(*drafted);
    size += drafted->unit->size;
    by_level[drafted->level].units.push_back(drafted->unit);
    by_level[drafted->level].texts.push_back(std::move(drafted->text));
  }
  for (auto& [level, batch] : by_level) {
    batches_[++last_batch_] = std::move(batch.units);
    service_.submit(last_batch_, std::move(batch.texts), level, heat);
  }
}

bool Engine::take_from_store(const Draft& drafted) {
  CompileResult stored = service_.find_stored(drafted.text, drafted.level);
  if (!stored.object) {
    ++store_misses_;
    return false;
  }
  if (report_.statistics.from_store == 0) is_third_run_ = stored.has_served_before;
  adopt(drafted);
  finish(*drafted.unit, stored, std::make_shared<SharedObject>(std::move(stored.object)), stored.position);
  return true;
}

// Makes the draft its target's next version.
void Engine::adopt(const Draft& drafted) {
  if (settings_.dumps_ir) dump(drafted.ir);
  if (settings_.dumps_c) dump(drafted.text);
  Target& target = drafted.unit->target;
  ++target.versions;
  target.pending = drafted.unit;
  target.events = target.events_at_last_look = 0;
  queue_.remove(target);
  track(*drafted.unit);

  if (settings_.counts_exactly()) return;
  for (const Code* code : drafted.inlined) cool_down(*code);
  if (!target.entry.loop) cool_down(*target.entry.code);
}

// What is now part of another unit has to get hot again to be compiled by itself.
void Engine::cool_down(const Code& code) {
  CodeRecord* record = CodeRecord::existing(code);
  if (record == nullptr) return;
  for (Target& target : record->targets) {
    if (target.installed != nullptr) continue;
    target.events = target.events_at_last_look = 0;
    queue_.remove(target);
  }
}

void Engine::collect_finished() {
  const profiling::Optimising counted_apart;
  for (CompileResult& result : service_.take_finished()) {
    auto batch = batches_.extract(result.id);
    const auto object = std::make_shared<SharedObject>(std::move(result.object));
    for (size_t position = 0; batch && position < batch.mapped().size(); ++position) {
      finish(*batch.mapped()[position], result, object, position);
    }
  }
}

void Engine::finish(Unit& unit, const CompileResult& result, const std::shared_ptr<SharedObject>& object,
                    size_t position) {
  if (unit.is_cancelled) return;
  const auto* exported = static_cast<const RvmExport*>(object->symbol(export_name(position).c_str()));
  if (exported == nullptr) {
    ++report_.statistics.failed;
    unit.target.is_abandoned = true;
    return cancel(unit, result.failure.empty() ? "the compiler left it out" : result.failure);
  }
  unit.object = object;
  unit.entry = exported->entry;
  unit.table = exported->table;
  if (unit.map) map_code(unit, position);
  if (settings_.perf_map) perf_map_.add(reinterpret_cast<const void*>(unit.entry), unit.name);
  ++report_.statistics.compiled;
  report_.statistics.from_store += result.from_store ? 1 : 0;
  report_.log(1, "compiled {}: version {}, tier {}, {} nodes, {} in {:.0f} ms", unit.name, unit.target.versions,
              unit.tier, unit.size, result.from_store ? "from the store" : "by the compiler", result.milliseconds);
  install(unit);
}

}  // namespace rvm::jit
