// Sets of characters, written as `tr`, `delete` and `count` take them: "a-z", "^aeiou".
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>

#include "runtime/core/encoding/text.h"

namespace rvm {

struct CharacterList {
  struct Run {
    uint32_t first;
    uint32_t last;
  };

  CharacterList(String& text, bool may_negate);
  long last_position_of(uint32_t code) const;  // Counting every character of every run; -1 if absent.
  uint32_t at(long position) const;            // The last character, beyond the end.
  bool contains(uint32_t code) const { return (last_position_of(code) >= 0) != negated; }

  boost::container::small_vector<Run, 12> runs;
  bool negated = false;
};

// The characters that all the selectors have.
class CharacterSet {
 public:
  CharacterSet(String& subject, Values selectors);
  bool contains(uint32_t code) const { return code < low_.size() ? low_[code] != 0 : all_contain(code); }

 private:
  bool all_contain(uint32_t code) const;

  boost::container::small_vector<CharacterList, 1> lists_;
  std::array<uint8_t, 256> low_;
};

}  // namespace rvm
