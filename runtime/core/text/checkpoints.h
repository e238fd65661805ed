// Adds checkpoints to a pattern: callouts at which a search remembers the positions from which it has failed.
//
// A search that comes back to a checkpoint at such a position would fail again, so it can turn back at once. With a
// checkpoint wherever two ways through the pattern meet, the work is at most the pattern's length times the text's.
#pragma once

#include <optional>
#include <string>

namespace rvm {

struct CheckedPattern {
  std::string text;
  size_t checkpoints = 0;  // No fewer than it has.
  // False if some choices have no checkpoint. Inside a counted repetition, an atomic group or a look-around, the
  // outcome depends on more than the position.
  bool complete = true;
};

// `pattern` is one that Oniguruma accepts, in UTF-8 or ASCII. Nothing if what it matches depends on its groups.
std::optional<CheckedPattern> add_checkpoints(std::string_view pattern, bool extended);

}  // namespace rvm
