// The parts of an expression that an error report points at.
//
// Running code knows only lines. To find more, its text is compiled again with a Spot in place of each line.
#pragma once

#include "gen/syntax/source.h"

namespace rvm::syntax {
struct Node;
}

namespace rvm::stack {

// A part that the expression does not have is empty.
struct Spot {
  syntax::Span name;       // Of what is called, read or defined, with the dot before it.
  syntax::Span arguments;  // With the value, in an assignment.
  syntax::Span operation;  // The `+` of `+=`.
};

Spot spot_of(const syntax::Node& node, const syntax::Source& source);

}  // namespace rvm::stack
