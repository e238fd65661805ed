// Rewrites a pattern from Oniguruma's dialect into PCRE2's, if it is one that the two libraries read alike.
#pragma once

#include <optional>
#include <string>

namespace rvm {

struct PcrePattern {
  std::string text;
  bool same_groups = true;  // The groups of a match are the same too, and not only whether there is one.
  bool regular = true;      // Whether it matches does not depend on the order in which choices are tried.
};

struct PcreSettings {
  bool utf8;       // Otherwise every byte is a character, and only ASCII has letters.
  bool has_names;  // Then a group without a name does not capture.
  bool ignore_case;
  bool extended;
  bool multiline;
};

// `pattern` is one that Oniguruma accepts, with \w, \d and \s standing for their ASCII sets.
std::optional<PcrePattern> translate_for_pcre(std::string_view pattern, PcreSettings settings);

}  // namespace rvm
