// Templates evaluate the same text again and again, so the latest evals are remembered in compiled form.
#pragma once

#include <string_view>

#include "gen/stack/compile.h"
#include "runtime/interp/code.h"

namespace rvm {

// The code for an eval inside `outer`. Raises SyntaxError.
Code& code_for_eval(std::string_view text, stack::CompileOptions options, Code& outer, Scope& scope);

}  // namespace rvm
