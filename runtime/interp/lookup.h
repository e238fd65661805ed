// Finding what a call reaches: first in its site, then in a global table, then in the classes. No Ruby code runs.
//
// The table keeps no class or method alive: a collection drops the entries of dead ones.
#pragma once

#include "runtime/interp/sites.h"
#include "runtime/object/module.h"

namespace rvm {

// The one cache of method lookups, by class and name. An entry is out of date once a method of its name has changed.
// Its target describes the shape that was last asked about.
struct LookupTable {
  struct Entry {
    CallTarget target;
    Module* klass = nullptr;
    Symbol name;
    uint32_t version = 0;
  };

  Entry& entry_for(const Module& klass, Symbol name) {
    return entries[((Value(klass).bits() >> 4) * 167 + name.id) % entries.size()];
  }
  bool is_current(const Entry& entry, Symbol name) const {
    return entry.name == name && entry.version == name_versions[name.id];
  }
  Entry& look_up(Module& klass, Symbol name);
  const CallTarget& look_up(const Shape& shape, Symbol name);

  std::array<Entry, 4096> entries;
  std::vector<uint32_t> name_versions;  // By symbol id, for at least the names that have an entry.
};
extern LookupTable lookup_table;

// Ordinary lookup through that cache. The target's method is null if there is none.
inline const CallTarget& find_cached(ShapeId id, Symbol name) {
  const Shape& shape = *shape_table[id];
  const LookupTable::Entry& entry = lookup_table.entry_for(*shape.klass, name);
  const bool hits = entry.target.shape == id && lookup_table.is_current(entry, name);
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
