// Libraries with no code, made on the spot, that satisfy the system's loader.
//
// One with libruby's soname keeps the real one from being mapped. Others define the API functions that rvm lacks.
#pragma once

#include <string>
#include <vector>

namespace rvm::capi {

struct Definition {
  std::string name;
  void (*function)();
};

// Loads it for good, with its names visible to all. Raises LoadError if the system refuses.
void load_stand_in_library(const std::string& soname, const std::vector<Definition>& definitions);

}  // namespace rvm::capi
