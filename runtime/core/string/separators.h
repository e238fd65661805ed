// The global variables that hold separators. Each is nil or a String; `$;` may be a Regexp.
#pragma once

#include "runtime/object/string.h"

namespace rvm {

struct Separators {
  Value input_record;   // $/
  Value output_record;  // $\ (a backslash)
  Value output_field;   // $,
  Value input_field;    // $;
};

extern Separators separators;

void define_separators();

// The bytes of `text` without one final `separator`, as String#chomp counts them.
long chomped_length(String& text, String& separator);

}  // namespace rvm
