#include "runtime/interp/lookup.h"

#include <algorithm>
#include <bit>

#include "runtime/interp/basic_operators.h"
#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/refinements.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/shortcuts.h"
#include "runtime/object/module_details.h"
#include "runtime/object/upcalls.h"

namespace rvm {
namespace {

constexpr size_t kFewestBuckets = 1 << 9;
constexpr size_t kMostBuckets = 1 << 15;
constexpr size_t kEvictionsPerBucket =
    4;  // Before it grows. Much of what a program looks up as it loads, it needs once.

bool any_lookup_is_cached = false;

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

void make_room_for_targets(CallSite& site) {
  site.targets = new CallTarget[CallSite::kMostTargets];
  site.targets[0] = site.first;
}

void remember(CallSite& site, const CallTarget& target) {
  site.depend_on(site.name);
  const auto seen = site.seen();
  const size_t place = std::ranges::find(seen, target.shape, &CallTarget::shape) - seen.begin();
  if (place == CallSite::kMostTargets) {
    site.megamorphic = true;
    if (site.table_key == 0)
      site.table_key = has_own_view(site) || site.owner->is_core() ? make_own_key() : site.name.id;
    return;
  }
  if (place == site.target_count) {
    if (place == 1) make_room_for_targets(site);
    ++site.target_count;
  }
  site.targets[place] = target;
  site.first = site.targets[0];
  site.owner->write_barrier(target.method);
}

const CallTarget& find_in_table(Module& klass, Symbol name) {
  const CallTarget* target = lookup_table.find_current(klass.number, name);
  return target != nullptr ? *target : lookup_table.look_up(klass, name);
}

bool can_be_linked(const CallTarget& target) {
  return target.shortcut == Shortcut::Unlinked && target.method->code->instructions != nullptr;
}

CallTarget find_for_site(const CallSite& site, Module& klass) {
  if (has_own_view(site)) {
    CallTarget target = describe_target(klass, find_method_for(site, klass));
    if (target.shortcut == Shortcut::Send) target.shortcut = Shortcut::None;
    return target;
  }
  CallTarget target = find_in_table(klass, site.name);
  if (can_be_linked(target)) {
    target = lookup_table.add({describe_target(klass, target.method), site.name.id, version_of(site.name)});
  }
  Method* meant = meant_by(site, klass, target.method);
  return meant == target.method ? target : describe_target(klass, meant);
}

void resize(LookupTable& table, size_t bucket_count) {
  table.buckets = std::vector<LookupTable::Bucket>(bucket_count);
  table.shift = std::countl_zero(bucket_count - 1);
  table.evictions = 0;
}

void grow(LookupTable& table) {
  const std::vector<LookupTable::Bucket> kept = std::move(table.buckets);
  resize(table, kept.size() * 2);
  for (const LookupTable::Bucket& bucket : kept) {
    if (bucket.older.key != 0) table.add(bucket.older);
    if (bucket.newer.key != 0) table.add(bucket.newer);
  }
}

}  // namespace

LookupTable lookup_table;

void LookupTable::clear() { resize(*this, kFewestBuckets); }

const CallTarget& LookupTable::add(const Entry& entry) {
  if (Entry* known = find(entry.target.shape, entry.key)) return (*known = entry).target;
  if (evictions > kEvictionsPerBucket * buckets.size() && buckets.size() < kMostBuckets) grow(*this);
  Bucket& bucket = bucket_for(entry.target.shape, entry.key);
  evictions += bucket.older.key != 0;
  any_lookup_is_cached = true;
  bucket.older = std::exchange(bucket.newer, entry);
  return bucket.newer.target;
}

const CallTarget& LookupTable::look_up(Module& klass, Symbol name) {
  klass.details->was_searched = true;
  return add({describe_target(klass, search_method(klass, name)), name.id, version_of(name)});
}

Method* find_method(Module& klass, Symbol name) { return find_in_table(klass, name).method; }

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
  if (std::exchange(any_lookup_is_cached, false)) lookup_table.clear();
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
  const Shape& layout = *shape_table[shape];
  CallTarget general = find_for_site(site, *layout.klass);
  if (!site.may_call(general)) general = {};
  const CallTarget target = narrow_target(general, layout, site);
  remember(site, target);
  if (site.table_key >= LookupTable::kFirstOwnKey && target.method != nullptr)
    lookup_table.add({general, site.table_key});
  return target;
}

void link_target(CallSite& site, ShapeId shape) {
  const CallTarget target = find_target(site, shape);
  if (target.shortcut != Shortcut::Unlinked) return;
  target.method->code->body();
  fill_cache(site, shape);
}

}  // namespace rvm
