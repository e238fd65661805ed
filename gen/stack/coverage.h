// Coverage: which counters the compiler has put into a text's code, and what each one counts.
//
// A counter is a number that is passed to a primitive. Code that is compiled without a plan has none.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gen/stack/code.h"
#include "gen/syntax/source.h"

namespace rvm::syntax {
struct Node;
struct Tree;
}  // namespace rvm::syntax

namespace rvm::stack {

// Columns count bytes from zero.
struct Area {
  int first_line;
  int first_column;
  int last_line;
  int last_column;
};

Area area_of(const syntax::Source& source, syntax::Span span);

struct CoveragePlan {
  struct Arm {
    std::string_view kind;
    Area area;
    uint32_t counter;
  };
  struct Branch {
    std::string_view kind;
    Area area;
    std::vector<Arm> arms;
  };
  // A method, or a block that may become one.
  struct Body {
    const Code* code;
    Area area;
  };

  bool counts_lines = false;
  bool counts_branches = false;
  bool counts_calls = false;
  uint32_t next_counter = 0;

  std::map<int32_t, uint32_t> lines{};
  std::vector<Branch> branches{};
  std::vector<Body> bodies{};
};

// From a conditional, a loop or a call with `&.` to the counter of its first arm. Those of the other arms follow it.
using BranchCounters = std::unordered_map<const syntax::Node*, uint32_t>;

BranchCounters plan_branches(const syntax::Tree& tree, CoveragePlan& plan);

}  // namespace rvm::stack
