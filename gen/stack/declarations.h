// The statements of a class body that only add methods, as a list that can be followed without running any code.
//
// With CompileOptions::separates_declarations, they go into a code of their own, of the kind Declarations, whose
// RunBody comes first and leaves the module. They are `def`, `def self.`, an `alias` of the module's own method, and
// `private`, `public` and `module_function` without arguments.
#pragma once

#include <string_view>
#include <vector>

#include "gen/stack/code.h"
#include "gen/syntax/ast.h"

namespace rvm::stack {

struct SeparatedBody {
  std::vector<syntax::Node*> declarations;
  std::vector<syntax::Node*> others;  // A change of visibility is in both.
};
SeparatedBody separate_declarations(syntax::List statements);

struct Declaration {
  std::string_view name;
  const Child* body = nullptr;  // Null for an alias of `existing`.
  std::string_view existing = {};
  bool is_private = false;
  bool is_of_singleton = false;
};
std::vector<Declaration> declarations_in(const Code& code);

}  // namespace rvm::stack
