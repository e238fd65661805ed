// From a target and its profile to C text.
#include "jit/emit/emit.h"
#include "jit/engine/engine.h"
#include "jit/passes/passes.h"

namespace rvm::jit {
namespace {

// In nodes.
constexpr size_t kLargestForSecondTierAtOnce = 1000;
constexpr size_t kNodesWorthOneCall = 25;
constexpr uint32_t kRoomInFirstVersion = 700;
constexpr uint32_t kRoomInSecondTier = 3000;

constexpr uint32_t kMostExtensions = 6;
constexpr uint32_t kMostVersions = 24;
constexpr unsigned kMostCancellationsByOneName = 6;

size_t node_count(const Function& function) {
  size_t size = 0;
  function.each_node([&](const Node* node) { size += node->op == Op::State ? node->inputs.size() / 4 : 1; });
  return size;
}

template <class Test>
size_t count_nodes(const Function& function, const Test& test) {
  size_t count = 0;
  function.each_node([&](const Node* node) { count += test(*node) ? 1 : 0; });
  return count;
}

bool is_recursion(const Node& node) { return node.op == Op::CallUnit; }
bool calls_elsewhere(const Node& node) { return node.has(kCalls) && !is_recursion(node); }

}  // namespace

unsigned Engine::failures_of(const Origin& origin, ExitReason reason) {
  const CodeHistory* history = CodeHistory::existing(*origin.context_code);
  if (history == nullptr) return 0;
  const auto count_at = [&](const Insn* instruction) {
    const auto found = history->failures.find({origin.context, instruction, reason});
    return found != history->failures.end() ? found->second : 0;
  };
  return count_at(origin.instruction) + count_at(nullptr);
}

bool Engine::is_settled(Symbol name) {
  const auto found = cancellations_.find(name.id);
  return found == cancellations_.end() || found->second < kMostCancellationsByOneName;
}

Request Engine::request_for(Target& target) {
  Request request{.entry = target.entry, .explain = {}};
  request.speculates = target.lessons.mutations < settings_.most_mutations() + (target.versions == 0 ? 1 : 0) &&
                       !settings_.ahead_of_time;
  request.skips_unreached_code = target.lessons.extensions < kMostExtensions;
  request.skips_early_shapes = request.speculates && !target.lessons.met_other_receivers && !goes_untried(target);
  request.expects_captures = target.lessons.met_captures || !request.speculates;
  request.keeps_dead_locals = precautions_.keeps_dead_locals;
  request.is_second_tier = target.lessons.deserves_second_tier || settings_.tier == 2U;
  request.room = request.is_second_tier ? kRoomInSecondTier : kRoomInFirstVersion;
  request.inlines = settings_.inlining;
  request.inline_size = settings_.largest_inlined();
  request.hot_inline_size = settings_.largest_hot_inlined();
  if (settings_.verbosity >= 2)
    request.explain = [this](const std::string& decision) { report_.log(2, "  {}", decision); };
  return request;
}

// Returns what stood in the way, or nothing.
std::string Engine::build_optimised(Target& target, BuiltUnit& built) {
  if (target.versions >= kMostVersions + settings_.most_mutations()) return "it has had too many versions";
  if (!build_unit(request_for(target), *this, built)) return "it jumps into a loop";
  PassSettings passes{settings_.escape_analysis && !precautions_.makes_every_object, {}, {}};
  passes.may_hoist = [&](const Origin& origin) {
    return !goes_untried(target) && failures_of(origin, ExitReason::Hoisted) == 0;
  };
  if (settings_.verbosity >= 3) {
    passes.after_each = [this](const char* pass, const Function& result) {
      report_.log(3, "after {}: {}", pass, print(result));
    };
  }
  return optimise(built.function, passes);
}

std::optional<Draft> Engine::draft(Target& target) {
  const heap::NoCollection while_ir_holds_values;
  if (target.installed != nullptr) learn_from_exits(*target.installed);
  BuiltUnit built;
  Function& function = built.function;
  function.name = describe(target.entry);
  report_.log(2, "building {}", function.name);
  if (const std::string problem = build_optimised(target, built); !problem.empty()) {
    report_.log(1, "gave up on {}: {}", function.name, problem);
    ++report_.statistics.failed;
    target.is_abandoned = true;
    return std::nullopt;
  }

  Unit& unit = make_internal<Unit>(target);
  unit.facts.size = node_count(function);
  const bool is_mostly_calls = count_nodes(function, calls_elsewhere) * kNodesWorthOneCall > unit.facts.size;
  const bool repeats = !function.loops.empty() || count_nodes(function, is_recursion) != 0;
  // While other code waits for the compiler, it is better to get to that sooner.
  const bool has_time = queue_.size() == 0 || has_ended_;
  const bool is_small_loop = repeats && unit.facts.size <= kLargestForSecondTierAtOnce && has_time;
  const bool is_worth_more = target.lessons.deserves_second_tier || (is_small_loop && !is_mostly_calls);
  const bool is_final =
      target.lessons.deserves_second_tier || ((is_worth_more || is_mostly_calls) && !built.ran_out_of_room);
  unit.facts.tier = static_cast<int>(settings_.tier.value_or(is_final ? 2 : 1));

  unit.facts.is_final = is_final || settings_.tier;
  unit.facts.counts_calls = settings_.counts_calls();
  unit.facts.precautions = precautions_;

  EmitSettings style{.is_loop = target.entry.loop.has_value(),
                     .forces_exits = settings_.force_exit.has_value(),
                     .counts_calls = unit.facts.counts_calls,
                     .counts_heat = !unit.facts.is_final,
                     .annotate = {}};
  if (settings_.save_temps) style.annotate = [this](const Origin& origin) { return report_.quote_line(origin); };
  if (settings_.maps_code) {
    Code* code = target.entry.code;
    function.sites.push_back(std::make_unique<CompiledSite>());
    function.sites.back()->positions = {
        {code, code->instructions + target.entry.loop.value_or(0), CompiledSite::kNoEnv}};
    style.profiled_site = function.sites.back().get();
  }
  EmittedUnit emitted = emit(function, style);

  unit.facts.keeps_locals_in_env = built.keeps_locals_in_env;
  unit.skipped_shapes = std::move(built.skipped_shapes);
  if (archive_.is_in_use()) {
    unit.unfiled_record = record_unit(target.entry, built, emitted.constants, emitted.exits, *this);
    if (!unit.unfiled_record) report_.note_unrecordable(unit);
  }
  unit.objects = std::move(built.objects);
  for (const Premise& premise : built.premises) add_dependencies(premise, unit.dependencies);
  for (const Word constant : emitted.constants) unit.constants.push_back(constant.bits);
  unit.exit_table = std::move(emitted.exits);
  Draft result{.unit = &unit,
               .level = static_cast<int>(settings_.tier.value_or(is_worth_more ? 2 : 1)),
               .text = std::move(emitted.text),
               .ir = settings_.dumps_ir ? print(function) : "",
               .inlined = std::move(built.inlined)};
  unit.sites = std::move(function.sites);
  if (settings_.maps_code) {
    std::vector<const CompiledSite*> sites;
    for (const auto& site : unit.sites) sites.push_back(site.get());
    unit.map = std::make_unique<profiling::UnitMap>(std::move(emitted.places), std::move(sites));
  }
  return result;
}

}  // namespace rvm::jit
