// Reading a quantifier, and applying it to what came before.
#pragma once

#include "runtime/core/regexp/pattern/reader.h"

namespace rvm::pattern {

struct Quantifier {
  int least;
  int most;
  bool greedy = true;
  bool possessive = false;

  bool operator==(const Quantifier&) const = default;
};

std::optional<Quantifier> read_quantifier(Reader& reader);
Node& repeat(Reader& reader, Node& target, Quantifier quantifier);

}  // namespace rvm::pattern
