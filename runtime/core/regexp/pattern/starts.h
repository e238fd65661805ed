// Where in a text a match of a pattern can start, as far as that is known without trying.
#pragma once

#include "runtime/core/regexp/pattern/program.h"

namespace rvm::pattern {

struct Starts {
  explicit Starts(const Tree& tree);
  bool allows(std::string_view text, long start) const {
    if (!first_bytes) return true;
    return start < std::ssize(text) && first_bytes->answers[static_cast<uint8_t>(text[start])] != ByteTable::kNo;
  }

  std::optional<Kind> anchor;            // LineStart, TextStart or SearchStart, if every match begins with one.
  std::optional<ByteTable> first_bytes;  // Unless a match may be empty.
  // The set of a leading loop such as \w+. If an attempt fails, so does any other in the same run of its members.
  std::optional<ByteTable> leading_loop;
  std::string_view prefix;
  std::string_view needed_text;  // Something that every match contains.
  int most_bytes_before_end = kUnbounded;
};

}  // namespace rvm::pattern
