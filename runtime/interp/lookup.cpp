#include "runtime/interp/lookup.h"

#include <algorithm>

#include "runtime/interp/basic_operators.h"
#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/refinements.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/module_details.h"
#include "runtime/object/upcalls.h"

namespace rvm {
namespace {

constexpr size_t kSmallestTable = 1 << 10;
constexpr size_t kLargestTable = 1 << 16;

// Behind the table, so that the many shapes of one class share a search. A collection drops those of dead classes.
struct ClassLookup {
  Module* klass;
  Method* method;
  Symbol name;
  uint32_t version;
};
std::vector<ClassLookup>& class_lookups = *new std::vector<ClassLookup>(kSmallestTable);
std::vector<size_t>& young_class_lookups = *new std::vector<size_t>;
bool any_lookup_is_cached = false;

void drop_if_dead(ClassLookup& lookup) {
  if (!heap::is_marked(lookup.klass)) lookup = {};
}

void drop_dead_classes() {
  if (heap::is_major_collection()) std::ranges::for_each(class_lookups, drop_if_dead);
  for (const size_t index : young_class_lookups) drop_if_dead(class_lookups[index]);
  young_class_lookups.clear();
}

void reset_class_lookups(size_t size) {
  class_lookups.assign(size, {});
  young_class_lookups.clear();
}

uint32_t version_of(Symbol name) {
  std::vector<uint32_t>& versions = lookup_table.name_versions;
  if (name.id >= versions.size()) versions.resize(symbol_count() + 1);
  return versions[name.id];
}

uint32_t make_own_key() {
  static uint32_t last = LookupTable::kFirstOwnKey;
  if (last == UINT32_MAX) {
    ancestors_changed();  // Takes all keys back.
    last = LookupTable::kFirstOwnKey;
  }
  return ++last;
}

Shortcut shortcut_of_native(const Method& method) {
  const Symbol name = method.original_name;
  const Module* owner = method.original_owner != nullptr ? method.original_owner : method.owner;
  if (owner == classes.Array) {
    if (name == "size"_sym || name == "length"_sym) return Shortcut::ArrayLength;
    if (name == "[]="_sym) return Shortcut::ArrayStore;
  }
  if (owner == classes.Hash && name == "[]"_sym) return Shortcut::HashIndex;
  if (owner == classes.Kernel && (name == "is_a?"_sym || name == "kind_of?"_sym)) return Shortcut::KindOf;
  if (owner == classes.Module && name == "==="_sym) return Shortcut::HasMember;
  if (name != "=="_sym && name != "==="_sym && name != "equal?"_sym) return Shortcut::None;
  if (owner == classes.Integer) return plain_values_keep_builtin("=="_sym) ? Shortcut::IntegerEquality : Shortcut::None;
  return owner == classes.BasicObject || owner == classes.Symbol ? Shortcut::Identity : Shortcut::None;
}

CallTarget describe(const Shape& shape, Method* method) {
  CallTarget target{.shape = shape.id, .method = method};
  if (method == nullptr || method->visibility == Visibility::Protected) return target;
  if (method->kind == MethodKind::Reader || (method->kind == MethodKind::Writer && !shape.frozen)) {
    const uint32_t index = shape.index_of(method->ivar);
    if (index == Shape::kAbsent) target.shortcut = Shortcut::NoSlot;
    if (index > UINT16_MAX) return target;
    target.shortcut = index < shape.inline_capacity ? Shortcut::InlineSlot : Shortcut::OuterSlot;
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
      if (site.table_key == 0)
        site.table_key = has_own_view(site) || site.owner->is_core() ? make_own_key() : site.name.id;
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

void LookupTable::clear() {
  entries.assign(kSmallestTable, {});
  mask = entries.size() - 1;
  evictions = 0;
}

const CallTarget& LookupTable::add(const Entry& entry) {
  const Entry& earlier = entry_for(entry.target.shape, entry.key);
  evictions += earlier.key != 0 && (earlier.key != entry.key || earlier.target.shape != entry.target.shape);
  if (evictions > entries.size() / 2 && entries.size() < kLargestTable) {
    const std::vector<Entry> kept = std::exchange(entries, std::vector<Entry>(entries.size() * 4));
    mask = entries.size() - 1;
    reset_class_lookups(entries.size());
    evictions = 0;
    for (const Entry& each : kept) {
      if (each.key != 0) entry_for(each.target.shape, each.key) = each;
    }
  }
  any_lookup_is_cached = true;
  return (entry_for(entry.target.shape, entry.key) = entry).target;
}

const CallTarget& LookupTable::look_up(ShapeId shape, Symbol name) {
  const Shape& layout = *shape_table[shape];
  return add({describe(layout, find_method(*layout.klass, name)), name.id, version_of(name)});
}

Method* find_method(Module& klass, Symbol name) {
  const size_t index = ((Value(klass).bits() * 0x9e3779b97f4a7c15 >> 40) + name.id) & (class_lookups.size() - 1);
  ClassLookup& lookup = class_lookups[index];
  const uint32_t version = version_of(name);
  if (lookup.klass == &klass && lookup.name == name && lookup.version == version) return lookup.method;
  [[maybe_unused]] static const bool kCleans = (heap::add_weak_cleaner(drop_dead_classes), true);
  any_lookup_is_cached = klass.details->was_searched = true;
  const bool is_listed = !heap::is_marked(lookup.klass);
  if (!is_listed && !heap::is_marked(klass)) young_class_lookups.push_back(index);
  lookup = {&klass, search_method(klass, name), name, version};
  return lookup.method;
}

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
  if (!std::exchange(any_lookup_is_cached, false)) return;
  lookup_table.clear();
  reset_class_lookups(kSmallestTable);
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
  if (site.table_key >= LookupTable::kFirstOwnKey && target.method != nullptr)
    lookup_table.add({target, site.table_key});
  return target;
}

}  // namespace rvm
