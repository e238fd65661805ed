// Finding what a call reaches: first in its site, then in a global table, then in the classes. No Ruby code runs.
#pragma once

#include "runtime/interp/sites.h"

namespace rvm {

// Ordinary lookup through the global table. The target's method is null if there is none.
const CallTarget& find_cached(ShapeId shape, Symbol name);
void forget_cached_lookups(Symbol name);
void forget_cached_lookups();

// Lookup as `caller` sees it, with its refinements.
Method* find_method_from(const Code& caller, Module& klass, Symbol name);
// What the site reaches for this class, whatever its visibility.
Method* find_method_for(const CallSite& site, Module& klass);

// Remembers the shape. The target's method is null if it is missing, or private to this site.
CallTarget fill_cache(CallSite& site, ShapeId shape);

inline CallTarget find_target(CallSite& site, ShapeId shape) {
  for (const CallTarget& target : site.seen()) {
    if (target.shape == shape && target.method != nullptr) return target;
  }
  return fill_cache(site, shape);
}

}  // namespace rvm
