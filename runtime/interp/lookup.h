// Finding what a call reaches: first in its site, then in a global table, then in the classes. No Ruby code runs.
//
// The table keeps no class or method alive, and need not: a dead shape is never asked about again, a living one keeps
// its class, and a method leaves its class only by a change that puts its entries out of date.
#pragma once

#include "runtime/interp/sites.h"
#include "runtime/object/module.h"

namespace rvm {

// The cache of method lookups by shape, which grows with the program. A key is a name's id, and then its entries are
// out of date once a method of that name has changed. A site that may see something other than ordinary lookup does
// has a key of its own instead, which it gives up when it is reset.
struct LookupTable {
  static constexpr uint32_t kFirstOwnKey = 1U << 31;

  struct Entry {
    CallTarget target;
    uint32_t key = 0;
    uint32_t version = 0;
  };

  LookupTable() { clear(); }
  void clear();
  // The names of one class are interned together, so its entries lie near each other.
  Entry& entry_for(ShapeId shape, uint32_t key) { return entries[((shape * 0x9e3779b1 >> 12) + key) & mask]; }
  const CallTarget& add(const Entry& entry);
  const CallTarget& look_up(ShapeId shape, Symbol name);

  std::vector<Entry> entries;
  size_t mask = 0;
  size_t evictions = 0;                 // Since it last grew.
  std::vector<uint32_t> name_versions;  // By symbol id, for at least the names that have an entry.
};
extern LookupTable lookup_table;

// Ordinary lookup through that cache, valid until the next. The target's method is null if there is none.
inline const CallTarget& find_cached(ShapeId shape, Symbol name) {
  const LookupTable::Entry& entry = lookup_table.entry_for(shape, name.id);
  const bool hits =
      entry.target.shape == shape && entry.key == name.id && entry.version == lookup_table.name_versions[name.id];
  return RVM_LIKELY(hits) ? entry.target : lookup_table.look_up(shape, name);
}
void forget_cached_lookups(Symbol name);
void forget_cached_lookups();

// Lookup as `caller` sees it, with its refinements.
Method* find_method_from(const Code& caller, Module& klass, Symbol name);
// What the site reaches for this class, whatever its visibility.
Method* find_method_for(const CallSite& site, Module& klass);

// Remembers the shape. The target's method is null if it is missing, or private to this site.
CallTarget fill_cache(CallSite& site, ShapeId shape);

// Null unless the site's caches have a method for this shape.
[[gnu::always_inline]] inline const CallTarget* cached_target(const CallSite& site, ShapeId shape) {
  if (site.table_key != 0) {
    if (site.table_key >= LookupTable::kFirstOwnKey) {
      const LookupTable::Entry& entry = lookup_table.entry_for(shape, site.table_key);
      return entry.target.shape == shape && entry.key == site.table_key ? &entry.target : nullptr;
    }
    const CallTarget& target = find_cached(shape, Symbol{site.table_key});
    return target.method != nullptr && site.may_call(*target.method) ? &target : nullptr;
  }
  for (const CallTarget& target : site.targets) {
    if (target.shape == shape) return target.method != nullptr ? &target : nullptr;
  }
  return nullptr;
}

inline CallTarget find_target(CallSite& site, ShapeId shape) {
  const CallTarget* cached = cached_target(site, shape);
  return cached != nullptr ? *cached : fill_cache(site, shape);
}

}  // namespace rvm
