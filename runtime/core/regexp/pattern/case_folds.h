// Which characters of an encoding are the same when case is ignored. Oniguruma supplies Unicode's table.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/object/symbol.h"

namespace rvm::pattern {

class CaseFolds {
 public:
  struct Pair {
    uint32_t code;
    uint32_t other;

    auto operator<=>(const Pair&) const = default;
  };
  // A character that stands for several, as ß does for "ss". Each of those is the first of its kind.
  struct Expansion {
    uint32_t code;
    std::u32string parts;
  };

  static const CaseFolds& of(EncodingId encoding);

  std::span<const Pair> pairs() const { return pairs_; }  // In both directions.
  std::span<const Pair> pairs_of(uint32_t code) const;
  std::span<const Expansion> expansions() const { return expansions_; }
  uint32_t first_of_kind(uint32_t code) const;  // The lowest code that is the same as this one.

 private:
  void add_ascii();
  void add_unicode();
  void add_through_unicode(EncodingId encoding);

  std::vector<Pair> pairs_;
  std::vector<Expansion> expansions_;
};

}  // namespace rvm::pattern
