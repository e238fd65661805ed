// Installing units, and cancelling them when what they rely on changes.
//
// A cancelled unit is not entered again. Its activations see the flag in its table after their current call or at their
// next poll, and exit.
#include <algorithm>

#include "jit/engine/engine.h"
#include "jit/support/memory.h"
#include "runtime/interp/execution.h"
#include "runtime/interp/invoke.h"

namespace rvm::jit {
namespace {

using Kind = Assumption::Kind;

std::string describe_change(Assumption assumption) {
  const auto name = [&] { return name_of(Symbol{assumption.subject}); };
  switch (assumption.kind) {
    case Kind::Method: return fmt::format("the method {} changed", name());
    case Kind::Constant: return fmt::format("the constant {} changed", name());
    case Kind::PlainGlobal: return fmt::format("{} is traced or aliased", name());
    case Kind::Ancestors: return "a module was mixed in";
    case Kind::StableShape: return "an object changed its shape";
    default: return "tracing began";
  }
}

uint64_t key_of(Assumption assumption) { return static_cast<uint64_t>(assumption.kind) << 32 | assumption.subject; }

}  // namespace

void Engine::track(Unit& unit) {
  units_.push_back(&unit);
  for (const auto& site : unit.sites) site->unit = &unit;
  for (const Dependency& dependency : unit.dependencies) {
    std::vector<Unit*>& dependents = dependents_[key_of(dependency.assumption)];
    if (dependents.empty() || dependents.back() != &unit) dependents.push_back(&unit);
  }
}

void Engine::install(Unit& unit) {
  Target& target = unit.target;
  if (target.installed != nullptr) cancel(*target.installed, "a new version replaces it");
  target.installed = std::exchange(target.pending, nullptr);
  target.is_outdated = false;
  unit.table[RVM_TABLE_UNIT] = Value(unit).bits();
  unit.table[RVM_TABLE_COUNTDOWN] = unit.events_between_reports();
  std::ranges::copy(std::exchange(unit.constants, {}), unit.table + RVM_TABLE_CONSTANTS);
  hold_memory_reserve([] { engine()->cancel_all("memory ran out"); });

  Code& code = *target.entry.code;
  if (target.entry.loop) {
    CodeHistory::of(code).has_compiled_loop = true;
  } else {
    // A block may have had code as a lambda, or the other way round.
    for (Target& other : target.history->targets) {
      if (&other != &target && !other.entry.loop && other.installed != nullptr)
        cancel(*other.installed, "it is now used otherwise");
    }
    CodeHistory::of(code).calls.total = CodeHistory::of(code).interpreted_calls();
    code.compiled = unit.entry;
    code.compiled_as_lambda = target.entry.is_lambda;
    if (!target.entry.is_lambda) code.direct_entry = unit.entry;
    code.countdown = 0;
  }
  unload_coldest(unit);
}

void Engine::cancel(Unit& unit, std::string_view why) {
  if (std::exchange(unit.is_cancelled, true)) return;
  if (settings_.verbosity != 0) report_.log(1, "cancelled {}: {}", unit.name(), why);
  report_.note_unit(unit);
  std::erase(units_, &unit);
  for (const Dependency& dependency : std::exchange(unit.dependencies, {})) {
    const auto dependents = dependents_.find(key_of(dependency.assumption));
    if (dependents != dependents_.end() && std::erase(dependents->second, &unit) != 0 && dependents->second.empty())
      dependents_.erase(dependents);
  }
  Target& target = unit.target;
  if (target.pending == &unit) target.pending = nullptr;
  if (target.installed != &unit) return;
  target.installed = nullptr;
  unit.table[RVM_TABLE_CANCELLED] = 1;
  request_poll(Poll::Jit);
  if (target.entry.loop) return;
  Code& code = *target.entry.code;
  code.compiled = nullptr;
  code.direct_entry = reinterpret_cast<CompiledEntry>(interpret_for_compiled_code);
  code.countdown = CodeHistory::of(code).calls.wound_to;
}

void Engine::cancel_all(const char* why) {
  report_.statistics.invalidated += units_.size();
  while (!units_.empty()) cancel(*units_.back(), why);
}

// Without counts of calls, the oldest goes.
void Engine::unload_coldest(const Unit& newest) {
  const auto is_loaded = [](const Unit* unit) { return unit->table != nullptr; };
  while (units_.size() > settings_.most_units() &&
         std::ranges::count_if(units_, is_loaded) > std::max(settings_.most_units(), 1U)) {
    const auto warmth = [&](const Unit* unit) {
      return is_loaded(unit) && unit != &newest ? unit->calls() : UINT64_MAX;
    };
    Unit& coldest = **std::ranges::min_element(units_, {}, warmth);
    ++report_.statistics.unloaded;
    report_.log(1, "unloaded {}: it is the coldest of more than {} units", coldest.name(), settings_.most_units());
    cancel(coldest, "it is to be unloaded");
  }
}

// The assumption is only in doubt: most changes of a method or a constant are in some other class.
void Engine::assumption_broken(Assumption assumption) {
  const bool concerns_all = assumption.kind == Kind::Ancestors;
  const auto dependents = dependents_.find(key_of(assumption));
  if (!concerns_all && dependents == dependents_.end()) return;
  const auto has_failed = [&](const Dependency& dependency) {
    const bool is_concerned =
        dependency.assumption.kind == assumption.kind && dependency.assumption.subject == assumption.subject;
    return (concerns_all || is_concerned) && !dependency.holds();
  };
  std::vector<Unit*> broken = concerns_all ? units_ : dependents->second;
  std::erase_if(broken, [&](const Unit* unit) { return std::ranges::none_of(unit->dependencies, has_failed); });
  if (broken.empty()) return;
  if (assumption.kind == Kind::Method || assumption.kind == Kind::Constant) ++cancellations_[assumption.subject];
  report_.statistics.invalidated += broken.size();
  for (Unit* unit : broken) cancel(*unit, describe_change(assumption));
}

// As `require "debug"; binding.break` does. By the time that it runs, it is too late for the frames of its callers.
static bool loads_debugger_and_stops(const stack::Code& source) {
  const auto calls = [&](std::string_view name) { return std::ranges::count(source.names, name) != 0; };
  const auto is_debugger = [](const stack::Literal& literal) {
    return literal.text == "debug" || literal.text == "byebug";
  };
  const auto is_within = [](const stack::Child& child) {
    return (child.may_mention("debug") || child.may_mention("byebug")) &&
           loads_debugger_and_stops(*stack::Child::Loan(child));
  };
  return (calls("require") && (calls("binding") || calls("debugger") || calls("byebug")) &&
          std::ranges::any_of(source.literals, is_debugger)) ||
         std::ranges::any_of(source.children, is_within);
}

static bool mentions(const stack::Code& source, std::string_view name) {
  const auto is_within = [&](const stack::Child& child) {
    return child.may_mention(name) && mentions(*stack::Child::Loan(child), name);
  };
  return std::ranges::count(source.names, name) != 0 || std::ranges::any_of(source.children, is_within);
}

// Tracing may begin while compiled frames are running, and then show their variables.
void Engine::script_compiled(const stack::Code& source) {
  if (!precautions_.keeps_dead_locals && mentions(source, "TracePoint") && mentions(source, "binding"))
    keep_dead_locals("a script looks into traced frames");
  if (loads_debugger_and_stops(source)) frame_readers_are(FrameReaders::InBlocks);
}

// The blocks in the code share its `$~`, so their units go too.
void Engine::first_inspection_of(Code& code) {
  CodeHistory* history = CodeHistory::existing(code);
  if (history == nullptr || history->needs_env()) return;
  const auto is_part_of_code = [&](Value object) {
    const Code* part = object.try_as<Code>();
    while (part != nullptr && part != &code) part = part->parent();
    return part != nullptr;
  };
  for (Unit* unit : std::vector(units_)) {
    if (std::ranges::none_of(unit->objects, is_part_of_code)) continue;
    ++report_.statistics.invalidated;
    cancel(*unit, "a method read its caller's variables");
  }
}

// A unit from the store may have taken them already.
void Engine::take_precautions(Precautions wanted, const char* why) {
  if (precautions_.covers(wanted)) return;
  precautions_.keeps_dead_locals = true;
  precautions_.makes_every_object = precautions_.makes_every_object || wanted.makes_every_object;
  precautions_.frame_readers = frame_readers = std::max(frame_readers, wanted.frame_readers);
  for (Unit* unit : std::vector(units_)) {
    if (unit->facts.precautions.covers(precautions_)) continue;
    ++report_.statistics.invalidated;
    cancel(*unit, why);
  }
}

void Engine::keep_dead_locals(const char* why) { take_precautions({.keeps_dead_locals = true}, why); }

void Engine::frame_readers_are(FrameReaders reach) {
  take_precautions({.frame_readers = reach},
                   "a method that reads its caller's variables can be called under another name");
}

// A walk finds even the objects that never leave their method.
void Engine::heap_will_be_walked() { take_precautions({.makes_every_object = true}, "a script walks the heap"); }

void Engine::trace(Tracer& tracer) {
  queue_.trace(tracer);
  for (const Unit* unit : units_) tracer.mark(unit);
  for (const auto& batch : batches_) {
    for (const Unit* unit : batch.second) tracer.mark(unit);
  }
}

}  // namespace rvm::jit
