// The first pass over a pattern. It turns the escapes that spell bytes and code points into plain characters, and
// finds the encoding that they need.
#pragma once

#include "runtime/core/regexp/pattern/tree.h"

namespace rvm::pattern {

struct Normalised {
  std::string text;
  std::optional<EncodingId> needed_encoding;  // Set by a character outside ASCII, or by a property.
};

Normalised normalise_escapes(std::string_view source, EncodingId encoding, int options);  // Throws Malformed.

}  // namespace rvm::pattern
