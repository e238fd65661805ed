#include "runtime/core/profiling/machine_code.h"

#include <map>
#include <mutex>
#include <unordered_map>

#include "runtime/core/profiling/sample_lock.h"

namespace rvm::profiling {
namespace {

struct Span {
  uintptr_t start;
  UnitMap::Location location;
};

using Spans = std::map<uintptr_t, Span>;  // By their ends.
Spans& spans = *new Spans;

using Owners = std::unordered_map<const CompiledSite*, const UnitMap*>;
Owners& owners = *new Owners;

}  // namespace

UnitMap::UnitMap(std::vector<Place> places, std::vector<const CompiledSite*> sites)
    : places_(std::move(places)), sites_(std::move(sites)) {
  for (const CompiledSite* site : sites_) owners[site] = this;
}

UnitMap::~UnitMap() {
  for (const CompiledSite* site : sites_) owners.erase(site);
  const std::lock_guard lock(sample_lock);
  for (const uintptr_t end : ends_) spans.erase(end);
}

void UnitMap::add_code(uintptr_t start, uintptr_t end, size_t place) {
  if (place >= places_.size()) return;
  ends_.push_back(end);
  const std::lock_guard lock(sample_lock);
  spans[end] = {start, {this, &places_[place]}};
}

UnitMap::Location UnitMap::at(uintptr_t address) {
  const auto found = spans.upper_bound(address);
  return found != spans.end() && found->second.start <= address ? found->second.location : Location{};
}

const UnitMap* UnitMap::owner_of(const CompiledSite* site) {
  const auto found = owners.find(site);
  return found != owners.end() ? found->second : nullptr;
}

}  // namespace rvm::profiling
