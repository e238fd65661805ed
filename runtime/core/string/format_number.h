// The numeric directives of Kernel#format.
#pragma once

#include <string>

#include "runtime/heap/value.h"

namespace rvm {

struct Directive {
  bool alternative = false;  // #
  bool left = false;         // -
  bool plus = false;
  bool space = false;
  bool zero = false;
  long width = -1;
  long precision = -1;
  char type = 0;
};

// Both include the padding with zeros, but not that with spaces.
std::string format_integer(const Directive& directive, Value argument);
std::string format_real(const Directive& directive, Value argument);

}  // namespace rvm
