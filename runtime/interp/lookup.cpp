#include "runtime/interp/lookup.h"

#include <algorithm>

#include "runtime/interp/basic_operators.h"
#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/refinements.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/module_details.h"

namespace rvm {
namespace {

bool any_lookup_is_cached = false;
bool was_filled_since_collection = false;

void drop_dead_methods() {
  if (!std::exchange(was_filled_since_collection, false) && !heap::is_major_collection()) return;
  for (LookupTable::Entry& lookup : lookup_table.entries) {
    if (!heap::is_marked(lookup.klass) || !heap::is_marked(lookup.target.method)) lookup = {};
  }
}

Shortcut shortcut_of_native(const Method& method) {
  const Symbol name = method.original_name;
  const Module* owner = method.original_owner != nullptr ? method.original_owner : method.owner;
  if (owner == classes.Array) {
    if (name == "size"_sym || name == "length"_sym) return Shortcut::ArrayLength;
    if (name == "[]="_sym) return Shortcut::ArrayStore;
  }
  if (name != "=="_sym && name != "==="_sym && name != "equal?"_sym) return Shortcut::None;
  if (owner == classes.Integer) return plain_values_keep_builtin("=="_sym) ? Shortcut::IntegerEquality : Shortcut::None;
  return owner == classes.BasicObject || owner == classes.Symbol ? Shortcut::Identity : Shortcut::None;
}

CallTarget describe(const Shape& shape, Method* method) {
  CallTarget target{.shape = shape.id, .method = method};
  if (method == nullptr) return target;
  if (method->kind == MethodKind::Reader || (method->kind == MethodKind::Writer && !shape.frozen)) {
    const uint32_t index = shape.index_of(method->ivar);
    if (index >= shape.inline_capacity) return target;
    target.shortcut = Shortcut::InlineSlot;
    target.slot = static_cast<uint16_t>(index);
  } else if (method->kind == MethodKind::Native && method->builtin && shape.id != RVM_SHAPE_FLOAT) {
    if (method->name == "!="_sym && method->owner == classes.BasicObject) {
      target.shortcut = describe(shape, find_method(*shape.klass, "=="_sym)).shortcut;
      if (target.shortcut != Shortcut::Identity && target.shortcut != Shortcut::IntegerEquality) {
        target.shortcut = Shortcut::None;
      }
      target.negated = true;
    } else {
      target.shortcut = shortcut_of_native(*method);
    }
  }
  return target;
}

size_t position_of(const Module& klass, const Module& ancestor, unsigned occurrence) {
  size_t found = klass.ancestors.size();
  for (size_t index = 0; index < klass.ancestors.size(); ++index) {
    if (klass.ancestors[index] != &ancestor) continue;
    found = index;
    if (occurrence-- == 0) break;
  }
  return found;
}

// Whether the site may see something other than ordinary lookup does.
bool has_own_view(const CallSite& site) {
  return site.is_super || !site.owner->scope().refinements.is_nil() ||
         (site.owner->is_core() && site.instruction->operation != rtl::Operator::None);
}

// What a site in the core library calls when ordinary lookup finds a program's method.
Method* meant_by(const CallSite& site, Module& klass, Method* found) {
  if (!site.owner->is_core() || site.is_super || found == nullptr || found->builtin) return found;
  Method* own = find_unstubbed_method(klass, site.name);
  if (own == nullptr && site.has(stack::kCallFunction)) own = find_shadowed_function(klass, site.name);
  return own != nullptr ? own : found;
}

void remember(CallSite& site, const CallTarget& target) {
  const auto seen = site.seen();
  auto place = std::ranges::find(seen, target.shape, &CallTarget::shape);
  if (place == seen.end()) {
    if (site.target_count == CallSite::kMostTargets) {
      site.megamorphic = true;
      site.uses_global_table = !has_own_view(site) && !site.owner->is_core();
      site.depend_on(site.name);
      return;
    }
    ++site.target_count;
  }
  site.targets[place - seen.begin()] = target;
  site.owner->write_barrier(target.method);
  site.depend_on(site.name);
}

}  // namespace

LookupTable lookup_table;

LookupTable::Entry& LookupTable::look_up(Module& klass, Symbol name) {
  Entry& entry = entry_for(klass, name);
  if (entry.klass == &klass && is_current(entry, name)) return entry;
  [[maybe_unused]] static const bool kCleans = (heap::add_weak_cleaner(drop_dead_methods), true);
  any_lookup_is_cached = was_filled_since_collection = klass.details->was_searched = true;
  if (name.id >= name_versions.size()) name_versions.resize(symbol_count() + 1);
  return entry = {{.method = search_method(klass, name)}, &klass, name, name_versions[name.id]};
}

const CallTarget& LookupTable::look_up(const Shape& shape, Symbol name) {
  // Describing may look up another name, which could take this entry.
  const CallTarget target = describe(shape, look_up(*shape.klass, name).target.method);
  return look_up(*shape.klass, name).target = target;
}

Method* find_method(Module& klass, Symbol name) { return lookup_table.look_up(klass, name).target.method; }

Method* find_super_method(Module& receiver_class, const Method& current) {
  receiver_class.details->was_searched = true;
  if (current.owner->details->refined != nullptr) return find_super_of_refinement(current);
  const Module& owner = current.original_owner != nullptr ? *current.original_owner : *current.owner;
  const size_t position = position_of(receiver_class, owner, current.occurrence);
  // A module's method can be bound to any object.
  return search_method(receiver_class, current.original_name,
                       position == receiver_class.ancestors.size() ? 0 : position + 1);
}

void forget_cached_lookups(Symbol name) {
  if (name.id < lookup_table.name_versions.size()) ++lookup_table.name_versions[name.id];
}

void forget_cached_lookups() {
  if (std::exchange(any_lookup_is_cached, false)) lookup_table.entries.fill({});
}

Method* find_method_from(const Code& caller, Module& klass, Symbol name) {
  if (!caller.scope().refinements.is_nil()) {
    if (Method* refined = find_refined_method(caller.scope(), klass, name)) return refined;
  }
  return find_method(klass, name);
}

Method* find_method_for(const CallSite& site, Module& klass) {
  if (site.is_super) return find_super_method(klass, *site.owner->method());
  if (site.owner->is_core()) {
    if (Method* original = original_operator(klass, site.name)) return original;
  }
  return meant_by(site, klass, find_method_from(*site.owner, klass, site.name));
}

CallTarget fill_cache(CallSite& site, ShapeId shape) {
  Module& klass = *shape_table[shape]->klass;
  CallTarget target =
      has_own_view(site) ? describe(*shape_table[shape], find_method_for(site, klass)) : find_cached(shape, site.name);
  if (Method* meant = meant_by(site, klass, target.method); meant != target.method)
    target = describe(*shape_table[shape], meant);
  if (target.method != nullptr && !site.may_call(*target.method)) target.method = nullptr;
  remember(site, target);
  return target;
}

}  // namespace rvm
