// Mixing modules in. Every module keeps its whole list of ancestors, which is rebuilt when a part of it changes.
#include <algorithm>
#include <unordered_set>

#include "runtime/object/error.h"
#include "runtime/object/module_details.h"
#include "runtime/object/plans.h"

namespace rvm {
namespace {

enum class Placement : uint8_t { Include, Prepend };

size_t position_in(const std::vector<Module*>& modules, const Module& module) {
  return std::ranges::find(modules, &module) - modules.begin();
}

// Puts the ancestors of `mixin` into the segment of `host`, next to `anchor`, leaving out those that it already has.
bool insert_mixin(Module& host, Module& anchor, Module& mixin, Placement placement) {
  std::vector<Module*>& segment = host.details->segment;
  const bool prepends = placement == Placement::Prepend;
  size_t next = position_in(segment, anchor) + 1;
  if (prepends) next = &host == &anchor ? 0 : std::min(position_in(segment, *anchor.ancestors[0]), next - 1);
  bool changed = false;
  for (Module* added : std::vector(mixin.ancestors)) {
    const size_t existing = position_in(segment, *added);
    if (existing < (prepends ? position_in(segment, anchor) : segment.size())) {
      next = std::max(next, existing + 1);
    } else if (prepends || host.superclass == nullptr || !inherits(*host.superclass, *added)) {
      segment.insert(segment.begin() + static_cast<long>(next++), added);
      add_dependent(*added, host);
      changed = true;
    }
  }
  return changed;
}

// The module and all that have it among their ancestors, the oldest first.
std::vector<Module*> with_dependents(Module& module) {
  std::vector<Module*> found = {&module};
  std::unordered_set<const Module*> seen;
  for (size_t index = 0; index < found.size(); ++index) {
    const ModuleLink& head = found[index]->details->dependents;
    for (const ModuleLink* link = head.next; link != &head; link = link->next) {
      if (seen.insert(link->module).second) found.push_back(link->module);
    }
  }
  std::erase_if(found, [&](const Module* each) { return !inherits(*each, module); });
  std::ranges::sort(found, {}, &Module::number);
  return found;
}

void mix_in(Module& target, Module& mixin, Placement placement) {
  const bool prepends = placement == Placement::Prepend;
  if (inherits(mixin, target))
    raise_error(classes.ArgumentError, "cyclic {} detected", prepends ? "prepend" : "include");
  if (!insert_mixin(target, target, mixin, placement)) return;
  const heap::NoCollection while_listed;
  const std::vector<Module*> affected = with_dependents(target);
  for (Module* host : affected) {
    const std::vector<Module*>& segment = host->details->segment;
    if (host != &target && position_in(segment, target) < segment.size()) insert_mixin(*host, target, mixin, placement);
  }
  for (Module* module : affected) rebuild_ancestors(*module);
  for (Module* added : mixin.ancestors) {
    for (const auto& entry : added->details->constants) constant_changed(entry.name);
  }
  if (accepts_plans(*classes.BasicObject)) return;  // Nothing at all has been looked up.
  // Extending a new object or class is common, and nothing can have relied on its ancestors yet.
  const bool has_instances = !target.is_singleton() && !target.root_shapes.empty();
  if (target.details->has_dependents || target.details->was_searched || has_instances) {
    for (Module* added : mixin.ancestors) {
      for (const auto& entry : added->methods()) method_changed(entry.name);
    }
    mixin_was_added();
  }
}

}  // namespace

void add_dependent(Module& module, Module& dependent) {
  module.details->has_dependents = true;
  dependent.details->among_dependents.emplace_front().join(module.details->dependents, dependent);
}

void rebuild_ancestors(Module& module) {
  size_t count = 0;
  for (Module* part = &module; part != nullptr; part = part->superclass) count += part->details->segment.size();
  module.ancestors.clear();
  module.ancestors.reserve(count);
  for (Module* part = &module; part != nullptr; part = part->superclass) {
    module.ancestors.insert(module.ancestors.end(), part->details->segment.begin(), part->details->segment.end());
  }
  module.rank = static_cast<uint32_t>(count - position_in(module.ancestors, module));
  module.write_barrier_for_all();
}

void include_module(Module& target, Module& mixin) { mix_in(target, mixin, Placement::Include); }
void prepend_module(Module& target, Module& mixin) { mix_in(target, mixin, Placement::Prepend); }

bool inherits(const Module& module, const Module& ancestor) {
  // A class's ancestors end with those of its superclass.
  const size_t count = module.ancestors.size();
  if (ancestor.is_class()) return ancestor.rank <= count && module.ancestors[count - ancestor.rank] == &ancestor;
  for (const Module* candidate : module.ancestors) {
    if (candidate == &ancestor) return true;
  }
  return false;
}

bool is_kind_of(Value object, const Module& module) { return inherits(class_of(object), module); }

}  // namespace rvm
