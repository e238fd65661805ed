// Which Ruby code each address of compiled code stands for. The JIT keeps a map for each unit while the profiler runs.
//
// A signal handler may look up an address while it holds `sample_lock`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rvm {

class Code;
struct CompiledSite;

namespace profiling {

using Place = std::vector<Code*>;  // Innermost first: all but the last were inlined.

class UnitMap {
 public:
  struct Location {
    const UnitMap* unit = nullptr;
    const Place* place = nullptr;
  };

  UnitMap(std::vector<Place> places, std::vector<const CompiledSite*> sites);
  UnitMap(const UnitMap&) = delete;
  ~UnitMap();

  void add_code(uintptr_t start, uintptr_t end, size_t place);

  static Location at(uintptr_t address);
  static const UnitMap* owner_of(const CompiledSite* site);  // Null if there is no such site.

 private:
  std::vector<Place> places_;
  std::vector<const CompiledSite*> sites_;
  std::vector<uintptr_t> ends_;
};

}  // namespace profiling
}  // namespace rvm
