// The checks that need a finished tree.
//
// They walk the tree by recursion, and are what holds its depth to kMaxTreeDepth for every later walk.
#pragma once

#include "gen/syntax/parse.h"

namespace rvm::syntax {

// Reports misplaced jumps, values that can never exist and a tree that is too deep, and collects warnings.
void check_tree(const Program& program, const ParseOptions& options, Tree& tree);

// Warns of what is legal but probably a mistake in this node, leaving its children aside.
void warn_about(const Node& node, Tree& tree);

}  // namespace rvm::syntax
