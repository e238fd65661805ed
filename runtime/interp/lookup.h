// Finding what a call reaches: first in its site, then in a global table, then in the classes. No Ruby code runs.
#pragma once

#include "runtime/interp/sites.h"

namespace rvm {

// The global table. An entry is out of date once a method of its name has changed.
struct LookupTable {
  struct Entry {
    CallTarget target;
    Symbol name;
    uint32_t version = 0;
  };

  const CallTarget& fill(Entry& entry, ShapeId shape, Symbol name);

  std::array<Entry, 4096> entries;
  std::vector<uint32_t> name_versions;  // By symbol id, for at least the names that have an entry.
};
extern LookupTable lookup_table;

// Ordinary lookup through the global table. The target's method is null if there is none.
inline const CallTarget& find_cached(ShapeId shape, Symbol name) {
  LookupTable::Entry& entry = lookup_table.entries[(shape * 167 + name.id) % lookup_table.entries.size()];
  const bool hits =
      entry.target.shape == shape && entry.name == name && entry.version == lookup_table.name_versions[name.id];
  return RVM_LIKELY(hits) ? entry.target : lookup_table.fill(entry, shape, name);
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
  if (site.uses_global_table) {
    const CallTarget& target = find_cached(shape, site.name);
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
