// From the hottest targets to the compiler, and from its results to installed units.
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
  std::vector<Draft> drafts;
  size_t size = 0;
  for (Target* target = &first; target != nullptr && size < room; target = queue_.hottest()) {
    const bool fits = size + CodeHistory::of(*target->entry.code).size().with_blocks * kNodesPerInstruction <= room;
    if (size != 0 && (!fits || queue_.heat_of(*target) < heat * kLeastShareOfHottest)) break;
    queue_.remove(*target);
    std::optional<Draft> drafted = target->needs_code() ? draft(*target) : std::nullopt;
    if (!drafted) continue;
    adopt(*drafted);
    size += drafted->unit->facts.size;
    drafts.push_back(std::move(*drafted));
  }
  submit(std::move(drafts), heat);
}

void Engine::submit(std::vector<Draft> drafts, double priority) {
  std::map<int, Batch> by_level;
  for (Draft& drafted : drafts) {
    by_level[drafted.level].units.push_back(drafted.unit);
    by_level[drafted.level].texts.push_back(std::move(drafted.text));
  }
  for (auto& [level, batch] : by_level) {
    batches_[++last_batch_] = std::move(batch.units);
    service_.submit(last_batch_, std::move(batch.texts), level, priority);
  }
}

// Makes the draft its target's next version.
void Engine::adopt(const Draft& drafted) {
  if (settings_.dumps_ir) dump(drafted.ir);
  if (settings_.dumps_c) dump(drafted.text);
  Target& target = drafted.unit->target;
  ++target.versions;
  target.pending = drafted.unit;
  target.events = 0;
  queue_.remove(target);
  track(*drafted.unit);

  target.history->note();
  CodeHistory::of(*target.entry.code).note();
  for (Code* code : drafted.inlined) CodeHistory::of(*code).note();
  if (settings_.counts_exactly()) return;
  for (const Code* code : drafted.inlined) cool_down(*code);
  if (!target.entry.loop) cool_down(*target.entry.code);
}

// What is now part of another unit has to get hot again to be compiled by itself.
void Engine::cool_down(const Code& code) {
  CodeHistory* history = CodeHistory::existing(code);
  if (history == nullptr) return;
  for (Target& target : history->targets) {
    if (target.installed != nullptr) continue;
    target.events = 0;
    queue_.remove(target);
  }
}

void Engine::collect_finished() {
  const profiling::Optimising counted_apart;
  for (CompileResult& result : service_.take_finished()) {
    auto batch = batches_.extract(result.id);
    const auto object = std::make_shared<SharedObject>(std::move(result.object));
    const std::string library = batch && *object ? archive_.keep_library(result.image) : "";
    for (size_t position = 0; batch && position < batch.mapped().size(); ++position) {
      Unit& unit = *batch.mapped()[position];
      if (finish(unit, object, position, result) && !library.empty()) file_unit(unit, library, position);
    }
    save_now_and_then();
  }
}

// Returns whether the unit is now installed.
bool Engine::finish(Unit& unit, const std::shared_ptr<SharedObject>& object, size_t position,
                    const CompileResult& result) {
  if (unit.is_cancelled) return false;
  const auto* exported = static_cast<const RvmExport*>(object->symbol(export_name(position).c_str()));
  if (exported == nullptr) {
    ++report_.statistics.failed;
    unit.target.is_abandoned = true;
    cancel(unit, result.failure.empty() ? "the compiler left it out" : result.failure);
    return false;
  }
  unit.object = object;
  unit.entry = exported->entry;
  unit.table = exported->table;
  if (unit.map) map_code(unit, position);
  if (settings_.perf_map) perf_map_.add(reinterpret_cast<const void*>(unit.entry), unit.name());
  ++report_.statistics.compiled;
  report_.statistics.from_store += unit.is_from_store ? 1 : 0;
  if (settings_.verbosity != 0) {
    report_.log(1, "compiled {}: version {}, tier {}, {} nodes, {} in {:.0f} ms", unit.name(), unit.target.versions,
                unit.facts.tier, unit.facts.size, unit.is_from_store ? "from the store" : "by the compiler",
                result.milliseconds);
  }
  install(unit);
  return true;
}

}  // namespace rvm::jit
