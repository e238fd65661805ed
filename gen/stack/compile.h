// From source text to stack code.
//
// The primitives that the compiler emits are listed, with their operands and meaning, in gen/stack/primitives.def.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gen/stack/code.h"
#include "gen/stack/regexp_report.h"
#include "gen/syntax/group_names.h"

namespace rvm::syntax {
class Outline;
}

namespace rvm::stack {

struct CoveragePlan;
struct Spot;

struct CompileOptions {
  std::string path;
  int32_t first_line = 1;
  std::string encoding = "UTF-8";              // Unless a magic comment says otherwise.
  std::optional<bool> frozen_string_literals;  // Likewise.
  bool notes_string_origins = false;           // --debug-frozen-string-literal
  bool core = false;                           // `Primitive.name(...)` is the instruction, not a call.
  bool separates_declarations = false;         // See declarations.h.

  // An eval is compiled like a block inside these scopes, innermost first. Each lists all its locals, hidden ones too.
  bool eval = false;
  std::vector<std::vector<std::string>> enclosing_locals;
  const Parameters* enclosing_method = nullptr;  // If the outermost scope is a method: for `super` and `yield`.

  // The switches -n, -p, -a and -l, which wrap the program in a loop over `gets`.
  bool loop_over_lines = false;
  bool print_lines = false;
  bool split_lines = false;
  bool chomp_lines = false;

  // Checks a Regexp literal, or one of the texts between its interpolations. Without it, patterns are not checked.
  RegexpReport (*check_regexp)(const Literal& regexp, bool is_part) = nullptr;
  syntax::NameGroups name_groups = nullptr;

  // For tools. Each is filled in, if it is given.
  syntax::Outline* outline = nullptr;  // It takes the errors and warnings too.
  CoveragePlan* coverage = nullptr;
  std::vector<Spot>* spots = nullptr;  // Then every line number in the code is an index into these.
};

struct CompileWarning {
  int32_t line = 0;
  std::string message;
  bool verbose_only = false;
};

struct Compilation {
  std::unique_ptr<Code> code;  // Null if there is an error.
  std::string error;           // The whole message of the SyntaxError.
  std::vector<CompileWarning> warnings;
  std::string encoding;               // Of the source, and so of the names in it.
  std::optional<size_t> data_offset;  // Of the line after __END__.
};

Compilation compile(std::string_view source, const CompileOptions& options);

}  // namespace rvm::stack
