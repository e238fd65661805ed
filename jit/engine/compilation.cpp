// From the hottest targets to C files, and from the compiler's results to installed units.
#include "jit/emit/emit.h"
#include "jit/engine/engine.h"
#include "jit/passes/passes.h"
#include "runtime/interp/tracing.h"

namespace rvm::jit {
namespace {

// In nodes. Starting the compiler costs as much as a few hundred, so small units share a file.
constexpr size_t kLargestBatch = 450;
constexpr size_t kLargestForSecondTierAtOnce = 1000;
constexpr uint32_t kRoomInFirstVersion = 700;
constexpr uint32_t kRoomInSecondTier = 3000;
constexpr double kLeastShareOfHottest = 0.1;

constexpr uint32_t kMostExtensions = 6;
constexpr uint32_t kMostVersions = 24;
constexpr unsigned kMostCancellationsByOneName = 6;

size_t node_count(const Function& function) {
  size_t size = 0;
  function.each_node([&](const Node* node) { size += node->op == Op::State ? node->inputs.size() / 4 : 1; });
  return size;
}

void dump(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace

unsigned Engine::failures_of(const Origin& origin, ExitReason reason) {
  const CodeRecord* record = CodeRecord::existing(*origin.context_code);
  if (record == nullptr) return 0;
  const auto found = record->failures.find({origin.context, origin.instruction, reason});
  return found != record->failures.end() ? found->second : 0;
}

bool Engine::is_settled(Symbol name) {
  const auto found = cancellations_.find(name.id);
  return found == cancellations_.end() || found->second < kMostCancellationsByOneName;
}

void Engine::start_compiling() {
  while (!is_paused_ && trace_hook == nullptr && batches_.size() < settings_.threads.value_or(1) &&
         !service_.broken()) {
    Target* hottest = queue_.hottest();
    if (hottest == nullptr) return;
    const UnitId batch = submit_batch(*hottest);
    if (!settings_.wait || batch == 0) continue;
    service_.wait_for(batch);
    collect_finished();
  }
}

UnitId Engine::submit_batch(Target& first) {
  const double heat = queue_.heat_of(first);
  std::vector<Unit*> units;
  std::string text;
  size_t size = 0;
  for (Target* target = &first; target != nullptr && size < kLargestBatch; target = queue_.hottest()) {
    const bool fits = size + CodeRecord::of(*target->entry.code).size().with_blocks * 3 <= kLargestBatch;
    const bool belongs = target->deserves_second_tier == first.deserves_second_tier &&
                         queue_.heat_of(*target) >= heat * kLeastShareOfHottest;
    if (!units.empty() && !(fits && belongs)) break;
    queue_.remove(*target);
    Unit* unit = target->needs_code() ? build(*target, units.size(), text) : nullptr;
    if (unit == nullptr) continue;
    units.push_back(unit);
    size += unit->size;
  }
  if (units.empty()) return 0;
  const bool is_worth_more = size <= kLargestForSecondTierAtOnce || first.deserves_second_tier;
  const int level = static_cast<int>(settings_.tier.value_or(is_worth_more ? 2 : 1));
  std::string heading;
  for (size_t index = 0; index < units.size(); ++index) {
    units[index]->tier = std::min(units[index]->tier, level);
    heading += heat_switch(index, units[index]->tier == 1 && !settings_.tier);
  }
  text.insert(0, heading);
  if (settings_.dumps_c) dump(text);
  batches_[++last_batch_] = std::move(units);
  service_.submit(last_batch_, std::move(text), level, heat);
  return last_batch_;
}

Request Engine::request_for(Target& target) {
  Request request{.entry = target.entry, .explain = {}};
  request.speculates =
      target.mutations < settings_.most_mutations() + (target.versions == 0 ? 1 : 0) && !settings_.ahead_of_time;
  request.skips_unreached_code = target.extensions < kMostExtensions;
  request.skips_early_shapes = request.speculates && !target.met_other_receivers;
  request.expects_captures = target.met_captures || !request.speculates;
  request.keeps_dead_locals = keeps_dead_locals_;
  request.room = target.deserves_second_tier || settings_.tier == 2U ? kRoomInSecondTier : kRoomInFirstVersion;
  request.inlines = settings_.inlining;
  request.inline_size = settings_.largest_inlined();
  request.hot_inline_size = settings_.largest_hot_inlined();
  if (settings_.verbosity >= 2)
    request.explain = [this](const std::string& decision) { report_.log(2, "  {}", decision); };
  return request;
}

Unit* Engine::build(Target& target, size_t index, std::string& text) {
  if (target.installed != nullptr) learn_from_exits(*target.installed);
  BuiltUnit built;
  Function& function = built.function;
  function.name = describe(target.entry);
  report_.log(2, "building {}", function.name);
  const Request request = request_for(target);
  PassSettings passes{settings_.escape_analysis, {}, {}};
  passes.may_hoist = [&](const Origin& origin) { return failures_of(origin, ExitReason::Hoisted) == 0; };
  if (settings_.verbosity >= 3) {
    passes.after_each = [this](const char* pass, const Function& result) {
      report_.log(3, "after {}: {}", pass, print(result));
    };
  }
  std::string problem =
      ++target.versions > kMostVersions + settings_.most_mutations() ? "it has had too many versions" : "";
  if (problem.empty())
    problem = build_unit(request, *this, built) ? optimise(function, passes) : "it jumps into a loop";
  if (!problem.empty()) {
    report_.log(1, "gave up on {}: {}", function.name, problem);
    ++report_.statistics.failed;
    target.is_abandoned = true;
    return nullptr;
  }
  if (settings_.dumps_ir) dump(print(function));

  EmitSettings style{
      index, target.entry.loop.has_value(), settings_.force_exit.has_value(), settings_.counts_calls(), {}};
  if (settings_.save_temps) style.annotate = [this](const Origin& origin) { return report_.quote_line(origin); };
  EmittedUnit emitted = emit(function, style);
  text += emitted.text;

  Unit& unit = make_internal<Unit>(target);
  unit.name = function.name;
  unit.size = node_count(function);
  unit.tier = static_cast<int>(settings_.tier.value_or(built.ran_out_of_room && !target.deserves_second_tier ? 1 : 2));
  unit.keeps_locals_in_env = built.keeps_locals_in_env;
  unit.objects = std::move(built.objects);
  unit.dependencies = std::move(built.dependencies);
  unit.sites = std::move(function.sites);
  unit.constants = std::move(emitted.constants);
  unit.exits = std::move(emitted.exits);
  for (const auto& site : unit.sites) site->unit = &unit;
  target.pending = &unit;
  target.events = 0;
  track(unit);

  // What is now inlined has to get hot again to be compiled by itself.
  built.inlined.push_back(target.entry.loop ? nullptr : target.entry.code);
  for (const Code* code : built.inlined) {
    CodeRecord* record = code != nullptr && !settings_.counts_exactly() ? CodeRecord::existing(*code) : nullptr;
    if (record == nullptr) continue;
    for (Target& inner : record->targets) {
      if (inner.installed != nullptr) continue;
      inner.events = 0;
      queue_.remove(inner);
    }
  }
  return &unit;
}

void Engine::collect_finished() {
  for (CompileResult& result : service_.take_finished()) {
    auto batch = batches_.extract(result.id);
    const auto object = std::make_shared<SharedObject>(std::move(result.object));
    for (size_t index = 0; batch && index < batch.mapped().size(); ++index) {
      Unit& unit = *batch.mapped()[index];
      const auto* exported =
          static_cast<const RvmExport*>(*object ? object->symbol(export_name(index).c_str()) : nullptr);
      if (unit.is_cancelled) continue;
      if (exported == nullptr) {
        ++report_.statistics.failed;
        unit.target.is_abandoned = true;
        cancel(unit, result.failure.empty() ? "the compiler left it out" : result.failure);
        continue;
      }
      unit.object = object;
      unit.entry = exported->entry;
      unit.table = exported->table;
      ++report_.statistics.compiled;
      report_.statistics.from_store += result.from_store ? 1 : 0;
      report_.log(1, "compiled {}: version {}, tier {}, {} nodes, {} in {:.0f} ms", unit.name, unit.target.versions,
                  unit.tier, unit.size, result.from_store ? "from the store" : "by the compiler", result.milliseconds);
      install(unit);
    }
  }
}

}  // namespace rvm::jit
