// The parser's interface: Ruby source in, a syntax tree and its diagnostics out.
//
// A Tree owns a copy of the text, and all its nodes. Parsing never throws and touches no global state.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gen/syntax/arena.h"
#include "gen/syntax/ast.h"
#include "gen/syntax/diagnostics.h"
#include "gen/syntax/group_names.h"
#include "gen/syntax/source.h"

namespace rvm::syntax {

// How far brackets, blocks and the like may nest, and how deep the tree may grow through chains such as `a + b + c`.
// Together they keep the parser and every recursive walk of a tree well inside a native stack of 8 MB.
inline constexpr int kMaxNesting = 2'000;
inline constexpr int kMaxTreeDepth = 10'000;

// The loop that -n and -p wrap around a program, with -l and -a.
struct LineLoop {
  bool print = false;
  bool chomp = false;
  bool split = false;
};

struct ParseOptions {
  std::string file = "-";
  int first_line = 1;
  std::string encoding = "UTF-8";  // A magic comment overrides it.
  bool is_eval = false;
  bool inside_method = false;             // For eval: `yield` is allowed.
  std::vector<std::string> outer_locals;  // For eval: the variables of all enclosing scopes.
  std::optional<LineLoop> line_loop;
  NameGroups name_groups = nullptr;  // Without it, a match declares no variables.
  Outline* outline = nullptr;        // To be filled. It takes the diagnostics too.
};

struct Tree {
  Tree(std::string_view text, const ParseOptions& options)
      : source(options.file, arena.copy(text), options.first_line),
        diagnostics(source, options.outline),
        encoding(options.encoding) {}

  Arena arena;
  Source source;
  Diagnostics diagnostics;
  const Program* program = nullptr;  // Null if there are errors.
  std::string encoding;              // As the source spells it; whether it exists is for the caller to say.
  std::optional<bool> frozen_string_literal;
  bool checks_indentation = true;     // Until a `warn_indent: false` comment.
  std::optional<Offset> data_offset;  // Where the text after an `__END__` line starts.
};

std::unique_ptr<Tree> parse(std::string_view text, const ParseOptions& options = {});

}  // namespace rvm::syntax
