// Finding what a call reaches: first in its site, then in a global table, then in the classes. No Ruby code runs.
//
// The table keeps no class or method alive, and need not: a dead class's number is never asked about again, and a
// method leaves a living class only by a change that puts its entries out of date.
#pragma once

#include "runtime/interp/sites.h"
#include "runtime/object/module.h"

namespace rvm {

// The cache of method lookups by class, which grows with the program. A key is a name's id, and then its entries are
// out of date once a method of that name has changed. A site that may see something other than ordinary lookup does
// has a key of its own instead, which it gives up when it is reset.
struct LookupTable {
  static constexpr uint32_t kFirstOwnKey = 1U << 31;

  struct Entry {
    bool is_for(uint32_t class_number, uint32_t wanted) const { return target.shape == class_number && key == wanted; }

    CallTarget target;
    uint32_t key = 0;
    uint32_t version = 0;
  };
  struct alignas(CallCache::kLineBytes) Bucket {
    Entry newer;
    Entry older;
  };

  LookupTable() { clear(); }
  void clear();
  Bucket& bucket_for(uint32_t class_number, uint32_t key) {
    return buckets[(uint64_t{class_number} << 32 | key) * 0x9e3779b97f4a7c15 >> shift];
  }
  Entry* find(uint32_t class_number, uint32_t key) {
    Bucket& bucket = bucket_for(class_number, key);
    Entry& entry = bucket.newer.is_for(class_number, key) ? bucket.newer : bucket.older;
    return entry.is_for(class_number, key) ? &entry : nullptr;
  }
  CallTarget* find_current(uint32_t class_number, Symbol name) {
    Entry* entry = find(class_number, name.id);
    return RVM_LIKELY(entry != nullptr && entry->version == name_versions[name.id]) ? &entry->target : nullptr;
  }
  const CallTarget& add(const Entry& entry);
  const CallTarget& look_up(Module& klass, Symbol name);

  std::vector<Bucket> buckets;
  unsigned shift = 0;
  size_t evictions = 0;                 // Since it last grew.
  std::vector<uint32_t> name_versions;  // By symbol id, for at least the names that have an entry.
};
extern LookupTable lookup_table;

// Ordinary lookup through that cache, valid until the next. The target's method is null if there is none.
inline const CallTarget& find_cached(ShapeId shape, Symbol name) {
  const CallTarget* target = lookup_table.find_current(shape_summaries[shape].class_number, name);
  return RVM_LIKELY(target != nullptr) ? *target : lookup_table.look_up(*shape_table[shape]->klass, name);
}
void forget_cached_lookups(Symbol name);
void forget_cached_lookups();

// Lookup as `caller` sees it, with its refinements.
Method* find_method_from(const Code& caller, Module& klass, Symbol name);
// What the site reaches for this class, whatever its visibility.
Method* find_method_for(const CallSite& site, Module& klass);

// Remembers the shape. The target's method is null if it is missing, or private to this site.
CallTarget fill_cache(CallSite& site, ShapeId shape);

// Gives the target's Ruby code a body, so that the caches can enter it directly. Making one may run Ruby code.
void link_target(CallSite& site, ShapeId shape);

// Null unless the site's caches have a method for this shape.
[[gnu::always_inline]] inline const CallTarget* cached_target(const CallSite& site, ShapeId shape) {
  if (site.first.shape == shape) return site.first.method != nullptr ? &site.first : nullptr;
  if (site.table_key >= LookupTable::kFirstOwnKey) {
    const LookupTable::Entry* entry = lookup_table.find(shape_summaries[shape].class_number, site.table_key);
    return entry != nullptr ? &entry->target : nullptr;
  }
  if (site.table_key != 0) {
    const CallTarget& target = find_cached(shape, Symbol{site.table_key});
    return target.method != nullptr && site.may_call(target) ? &target : nullptr;
  }
  for (const CallTarget& target : site.seen()) {
    if (target.shape == shape) return target.method != nullptr ? &target : nullptr;
  }
  return nullptr;
}

inline CallTarget find_target(CallSite& site, ShapeId shape) {
  const CallTarget* cached = cached_target(site, shape);
  return cached != nullptr ? *cached : fill_cache(site, shape);
}

}  // namespace rvm
