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

struct PatternSettings {
  bool extended = false;
  bool ignores_case = false;
  bool for_ascii = true;          // Leaves alone what means the same in both dialects when the subject is ASCII.
  bool wraps_assertions = false;  // Oniguruma lets a quantifier follow an assertion only if that is in a group.
};

Pattern translate_pattern(std::string_view source, EncodingId encoding, PatternSettings settings);

}  // namespace rvm
