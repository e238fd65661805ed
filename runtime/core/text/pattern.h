// Translates Ruby's regular expressions to Oniguruma's dialect, and finds the encoding that they need.
#pragma once

#include <optional>
#include <string>

#include "runtime/object/symbol.h"

namespace rvm {

struct Pattern {
  std::string text;
  std::optional<EncodingId> needed_encoding;  // Set by a character outside ASCII, or by a property.
  std::string error;
};

// `for_ascii` leaves alone what means the same in both dialects when the subject is ASCII.
Pattern translate_pattern(std::string_view source, EncodingId encoding, bool extended, bool for_ascii);

}  // namespace rvm
