// What the runtime, which knows the syntax of patterns, has to say about a Regexp literal.
#pragma once

#include <string>
#include <vector>

namespace rvm::stack {

struct RegexpReport {
  struct Warning {
    std::string message;
    bool verbose_only;
  };

  std::string error;  // Empty if it is valid.
  std::vector<Warning> warnings;
};

}  // namespace rvm::stack
